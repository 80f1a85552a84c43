// --baseline and --write-baseline.
import * as l10n from "@vscode/l10n";
import {
  absolutePath,
  describeFileError,
  realPathOf,
  statOf,
  updateBaseline,
  type Baseline,
  type Report,
} from "../../server/src/api";
import path from "node:path";

/** Checks of several folders may write one baseline at once, so each reads and replaces it under a lock. */
export async function writeBaseline(file: string, report: Report): Promise<Baseline> {
  const target = realPathOf(absolutePath(file));
  if (!statOf(path.dirname(target))) throw new Error(`${file}: ${l10n.t("No such file or folder.")}`);
  const { nodeSystem } = await import("./system");
  const release = await nodeSystem()
    .files.lock(`${target}.warpwise-lock`)
    .catch((error: unknown) => {
      throw new Error(`${file}: ${describeFileError(error)}`, { cause: error });
    });
  try {
    const baseline = updateBaseline(file, report);
    process.stderr.write(`${l10n.t("Wrote the baseline {0}. Findings in it: {1}.", file, baseline.entries.length)}\n`);
    return baseline;
  } finally {
    await release();
  }
}
