import type { SourceFlags } from "../source-options";

export interface CheckFlags extends SourceFlags {
  readonly format: "text" | "json" | "sarif";
  readonly fix?: boolean;
  readonly hints?: boolean;
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly jobs?: number;
}
