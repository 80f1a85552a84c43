import type { Severity } from "../../server/src/api";
import type { SourceFlags } from "../source-options";

export const FORMATS = ["text", "json", "sarif", "github", "gitlab"] as const;

export interface CheckFlags extends SourceFlags {
  readonly format: (typeof FORMATS)[number];
  readonly fix?: boolean;
  readonly hints?: boolean;
  readonly changed?: string;
  readonly affected?: boolean;
  readonly failOn: Severity;
  readonly strict?: boolean;
  readonly baseline?: string;
  readonly writeBaseline?: string;
  /** False with --no-suppressed. */
  readonly suppressed: boolean;
  readonly jobs?: number;
}
