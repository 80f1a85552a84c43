import type { Location } from "../source/file";
import type { Premise, Severity } from "./severity";

export type { Severity };

export interface Edit {
  readonly location: Location;
  /** Line ends are those of the file. */
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  /** A safe fix cannot change what a correct program does, so `--fix` may apply it unasked. */
  readonly isSafe: boolean;
  readonly edits: readonly Edit[];
  /**
   * Rules whose advice the fault was hiding. Any other finding that the fix brings keeps it from being offered.
   * Code that does not compile may hide any.
   */
  readonly mayReveal?: readonly string[] | "any";
}

export interface Note {
  readonly location: Location;
  readonly message: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  /** What it takes for granted. */
  readonly assumes: readonly Premise[];
  readonly location: Location;
  readonly message: string;
  readonly related: readonly Note[];
  /** Drafts, worked out when first read. `checkedFixes` tells which of them may be offered. */
  readonly fixes: readonly Fix[];
}

/** A rule's page. The texts are Markdown, in the current language; the examples are whole programs. */
export interface RuleDoc {
  readonly summary: string;
  readonly why: string;
  readonly limits: string;
  readonly bad: string;
  readonly good: string;
}

export interface RuleInfo {
  readonly id: string;
  readonly group:
    "bounds" | "memory" | "barriers" | "access" | "host" | "loops" | "answers" | "pytorch" | "costs" | "text";
  /** The severity that its findings usually have. */
  readonly severity: Severity;
  doc(): RuleDoc;
}
