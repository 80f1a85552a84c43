import * as l10n from "@vscode/l10n";
import type { Architecture, Limiter, Occupancy } from "../analysis/occupancy";

function limitedBy(limiter: Limiter): string {
  switch (limiter) {
    case "registers":
      return l10n.t("Limited by registers.");
    case "shared":
      return l10n.t("Limited by shared memory.");
    case "warps":
      return l10n.t("Limited by the number of warps that an SM holds.");
    case "blocks":
      return l10n.t("Limited by the number of blocks that an SM holds.");
  }
}

function cannotRun(architecture: Architecture, limiter: Limiter): string {
  const { name } = architecture;
  if (limiter === "registers") {
    const { maxRegistersPerThread, maxRegistersPerBlock } = architecture;
    return l10n.t(
      "This launch cannot run on {0}: a thread may have {1} registers and a block {2}, given out to four warps at a time.",
      name,
      maxRegistersPerThread,
      maxRegistersPerBlock,
    );
  }
  if (limiter === "shared") {
    const bytes = architecture.maxSharedBytesPerBlock;
    return l10n.t("This launch cannot run on {0}: a block may have {1} bytes of shared memory.", name, bytes);
  }
  const threads = architecture.maxThreadsPerBlock;
  return l10n.t("This launch cannot run on {0}: a block must have from 1 to {1} threads.", name, threads);
}

/** A few lines for a terminal or a tooltip. */
export function describeOccupancy(architecture: Architecture, result: Occupancy): string[] {
  if (result.blocksPerSm === 0) return [cannotRun(architecture, result.limiter)];
  const lines = [
    l10n.t(
      "Theoretical occupancy on {0}: {1}% ({2} of {3} warps). Blocks per SM: {4}.",
      architecture.name,
      Number((result.occupancy * 100).toFixed(1)),
      result.warpsPerSm,
      architecture.maxWarpsPerSm,
      result.blocksPerSm,
    ),
    limitedBy(result.limiter),
  ];
  if (result.needsSharedOptIn) {
    lines.push(
      l10n.t(
        "Shared memory above 48 KiB must be dynamic, and allowed first with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize.",
      ),
    );
  }
  return lines;
}
