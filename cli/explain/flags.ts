import type { SourceFlags } from "../source-options";

export interface ExplainFlags extends SourceFlags {
  readonly format: "text" | "json";
  readonly line?: number;
  readonly block?: string;
  readonly warp?: number;
  readonly arg?: readonly string[];
}
