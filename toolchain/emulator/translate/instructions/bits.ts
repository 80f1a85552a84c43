import type { Coder, Handler, Handlers } from "../coder";
import { bytesOf, isFloat } from "../types";

function bitType(c: Coder): string {
  const type = c.type();
  return isFloat(type) ? c.refuse() : type;
}

/** An instruction whose result has its own type, or else `resultType`. */
function bitwise(expression: (c: Coder, type: string) => string, resultType?: string): Handler {
  return (c) => {
    const type = bitType(c);
    c.write(0, resultType ?? type, expression(c, type));
  };
}

/** One that merges the bits of operands 1 and 2. */
function merging(handler: Handler, counts: (kind: string) => boolean = () => true): Handler {
  return (c) => {
    handler(c);
    const merged = [c.operand(1), c.operand(2)].filter(({ kind }) => counts(kind));
    if (merged.length) c.shadowIfAll(merged);
  };
}

const infix = (operator: string): Handler => bitwise((c, type) => c.sources(type, 2).join(` ${operator} `));
const counted = (c: Coder, operand: number): string => {
  const count = c.read(operand, "u32");
  return c.choose({ clamp: `smaller(${count}, 32u)`, wrap: `(${count} & 31)` });
};

/** The selectors that each mode of `prmt` stands for, by the two low bits of its operand. */
const PERMUTATIONS = {
  f4e: "0x6543543243213210",
  b4e: "0x0123701267015670",
  rc8: "0x3333222211110000",
  ecl: "0x3333322232113210",
  ecr: "0x3210221011100000",
  rc16: "0x3232101032321010",
};

export const BITS: Handlers = {
  and: merging(infix("&"), (kind) => kind === "register"),
  or: merging(infix("|")),
  xor: infix("^"),
  not: bitwise((c, type) => `${type === "pred" ? "!" : "~"}${c.read(1, type)}`),
  cnot: bitwise((c, type) => `!${c.read(1, type)}`),
  lop3: merging(bitwise((c) => `lookUpBits(${c.sources("u32", 4).join(", ")})`)),
  shl: bitwise((c, type) => `shiftLeft(${c.read(1, type)}, ${c.read(2, "u32")})`),
  shr: bitwise((c, type) => `shiftRight(${c.read(1, type)}, ${c.read(2, "u32")})`),
  shf: merging(
    bitwise((c) => {
      const [both, count] = [`(u64(${c.read(2, "u32")}) << 32 | ${c.read(1, "u32")})`, counted(c, 3)];
      return c.choose({ l: `${both} << ${count} >> 32`, r: `${both} >> ${count}` });
    }),
  ),
  popc: bitwise((c, type) => `countOnes(${c.read(1, type)})`, "u32"),
  clz: bitwise((c, type) => `${bytesOf(type) * 8} - bitLength(${c.read(1, type)})`, "u32"),
  bfind: bitwise((c, type) => `findBit(${c.read(1, type)}, ${c.has("shiftamt")})`, "u32"),
  fns: bitwise((c) => `findNthBit(${c.sources("u32", 3).join(", ")})`),
  brev: bitwise((c, type) => `reverseBits(${c.read(1, type)})`),
  bfe: bitwise((c, type) => `extractField(${c.read(1, type)}, ${c.read(2, "u32")}, ${c.read(3, "u32")})`),
  bfi: merging(
    bitwise((c, type) => `insertField(${c.sources(type, 2).join(", ")}, ${c.read(3, "u32")}, ${c.read(4, "u32")})`),
  ),
  szext: bitwise((c, type) => `extendField(${c.read(1, type)}, ${counted(c, 2)})`),
  bmsk: bitwise((c) => {
    const limit = c.choose({ clamp: (n: string) => `smaller(${n}, 32u)`, wrap: (n: string) => `(${n} & 31)` });
    return `lowBits(${limit(c.read(2, "u32"))}) << ${limit(c.read(1, "u32"))}`;
  }),
  prmt: merging(
    bitwise((c) => {
      const [a, b, selector] = c.sources("u32", 3);
      const selectors = c.modifiers.length ? `u32(${c.choose(PERMUTATIONS)}ull >> (${selector} & 3) * 16)` : selector;
      return `permute(${a}, ${b}, ${selectors})`;
    }),
  ),
};
