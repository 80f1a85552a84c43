import type { BuildFlags } from "../build-options";
import type { SourceFlags } from "../source-options";

export interface SharedFlags extends Omit<SourceFlags, "includePath" | "define">, BuildFlags {
  readonly kernel?: string;
  readonly set?: readonly string[];
  readonly tolerance?: string;
  readonly only?: readonly string[];
  readonly format: "text" | "json";
  readonly report?: string;
  readonly timeLimit?: string;
  readonly launcher?: string;
  readonly emulate?: boolean;
}

export interface HarnessFlags extends SharedFlags {
  readonly force?: boolean;
  readonly block?: string;
  readonly large?: boolean;
  readonly run?: boolean;
  readonly reference?: string;
  readonly pin?: boolean;
  readonly unpin?: boolean;
}

export interface TuneFlags extends SharedFlags {
  readonly sweep?: readonly string[];
  readonly list?: boolean;
  readonly apply?: boolean;
}
