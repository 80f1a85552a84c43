/** How one test in the extension host ended. */
export interface Outcome {
  title: string;
  state: "passed" | "failed" | "skipped";
  /** The error, or the reason to skip. */
  detail?: string;
}
