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

const LOCK_WAIT_MILLISECONDS = 60_000;

/** Checks of several folders may write one baseline at once, so each reads and replaces it under a lock. */
export async function writeBaseline(file: string, report: Report): Promise<Baseline> {
  const target = realPathOf(absolutePath(file));
  if (!statOf(path.dirname(target))) throw new Error(`${file}: ${l10n.t("No such file or folder.")}`);
  const { nodeSystem } = await import("./system");
  const patience = AbortSignal.timeout(LOCK_WAIT_MILLISECONDS);
  const lock = `${target}.warpwise-lock`;
  const release = await nodeSystem()
    .files.lock(lock, patience)
    .catch((error: unknown) => {
      throw new Error(`${file}: ${describeFileError(error)}`, { cause: error });
    });
  try {
    if (patience.aborted)
      throw new Error(l10n.t("Another check is writing the baseline. If none is, delete {0}.", lock));
    const baseline = updateBaseline(file, report);
    process.stderr.write(`${l10n.t("Wrote the baseline {0}. Findings in it: {1}.", file, baseline.entries.length)}\n`);
    return baseline;
  } finally {
    await release();
  }
}
