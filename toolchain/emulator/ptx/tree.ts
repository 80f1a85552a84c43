/** PTX as it is written. Names are not resolved, and no instruction is judged. Words lose their leading dot. */

export interface PtxModule {
  version?: string;
  targets: string[];
  files: Map<number, string>;
  variables: Declaration[];
  functions: PtxFunction[];
}

export type Linkage = "visible" | "extern" | "weak" | "common";
export type StateSpace = "reg" | "param" | "local" | "shared" | "global" | "const" | "tex";

export interface Declaration {
  kind: "declaration";
  linkage?: Linkage;
  space: StateSpace;
  type: string;
  /** 1, or the length of `.v2`, `.v4` or `.v8`. */
  lanes: number;
  align?: number;
  isManaged: boolean;
  name: string;
  /** `%r<8>` declares `%r0` to `%r7`. */
  range?: number;
  /** 0 stands for `[]`. */
  extents: number[];
  initial?: Operand;
}

export interface PtxFunction {
  kind: "entry" | "func";
  linkage?: Linkage;
  name: string;
  results: Declaration[];
  parameters: Declaration[];
  /** Such as `maxntid`, with their numbers. */
  directives: Map<string, number[]>;
  body?: Statement[];
  /** The function that an `.alias` makes this one. */
  aliasOf?: string;
}

export interface Position {
  file: number;
  line: number;
  column: number;
}

export interface Instruction {
  kind: "instruction";
  guard?: { name: string; isNegated: boolean };
  opcode: string;
  modifiers: string[];
  operands: Operand[];
}

export type Statement =
  | Instruction
  | Declaration
  | { kind: "label"; name: string }
  | { kind: "block"; body: Statement[] }
  | { kind: "location"; at: Position; inlinedAt?: Position }
  | { kind: "prototype"; name: string; results: Declaration[]; parameters: Declaration[] }
  | { kind: "targets"; name: string; targets: string[] };

export type Operand =
  | { kind: "name"; name: string; offset: bigint; isNegated: boolean }
  | { kind: "integer"; value: bigint }
  | { kind: "float"; width: 32 | 64; bits: bigint }
  /** `{a, b}`, `(a, b)` and `a|b`. */
  | { kind: "vector" | "list" | "pair"; items: Operand[] }
  /** `[base+offset]`; a texture's has its coordinates as `rest`. */
  | { kind: "address"; base?: string; offset: bigint; rest: Operand[] }
  /** In a first value: `generic(x)`, and one byte of an address, `0xFF00(x)`. */
  | { kind: "generic"; of: Operand }
  | { kind: "masked"; mask: bigint; of: Operand };
