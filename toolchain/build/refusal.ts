import * as l10n from "@vscode/l10n";
import type { Explanation } from "../find/types";

/** Ends a build before any compiler has run. The entry points turn it into a result. */
export class Refusal extends Error {
  constructor(readonly explanation: Explanation) {
    super(explanation.cause);
  }
}

/** Anything else that is thrown is the file system's doing: a full disk, or a folder that cannot be written. */
export function explainThrown(error: unknown): Explanation {
  if (error instanceof Refusal) return error.explanation;
  return {
    cause: l10n.t("The build could not go on: {0}", error instanceof Error ? error.message : String(error)),
    cure: l10n.t("Check that the disk has room, and that the output and cache folders can be written."),
  };
}
