// Why a launch was refused, on a GPU or in the emulator.
import * as l10n from "@vscode/l10n";
import { explainRuntimeError } from "../find/runtime-errors";
import { joinSentences } from "../system/sentences";
import type { Failure } from "./types";
import { formatBytes, formatDim3, volume } from "./units";

type FailedLaunch = Omit<Extract<Failure, { kind: "launch" }>, "kind"> & { readonly maxThreads?: number };

interface Wording {
  readonly message: string;
  readonly cure?: string;
}

const MOST_THREADS = 1024;
const MOST_THREADS_IN_Z = 64;
const MOST_BLOCKS = [2 ** 31 - 1, 65535, 65535];
const SHARED_BYTES_WITHOUT_OPT_IN = 48 * 1024;
/** cudaErrorInvalidValue and cudaErrorInvalidConfiguration: which one a bad shape gives depends on the toolkit. */
const SHAPE_ERRORS = [1, 9];

function shapeFault({ grid, block, sharedBytes, maxThreads }: FailedLaunch): Wording | undefined {
  if (volume(grid) === 0 || volume(block) === 0)
    return {
      message: l10n.t(
        "Its grid is {0} and its block {1}, and no dimension may be zero.",
        formatDim3(grid),
        formatDim3(block),
      ),
      cure: l10n.t("Round the grid up: (n + block - 1) / block."),
    };
  if (volume(block) > MOST_THREADS)
    return {
      message: l10n.t("Its block has {0} threads, and the limit is {1}.", volume(block), MOST_THREADS),
      cure: l10n.t("Use smaller blocks and more of them. The order is <<<grid, block>>>."),
    };
  if (block[2] > MOST_THREADS_IN_Z)
    return { message: l10n.t("Its block has {0} threads along z, and the limit is {1}.", block[2], MOST_THREADS_IN_Z) };
  if (grid.some((extent, axis) => extent > MOST_BLOCKS[axis]!))
    return { message: l10n.t("Its grid is {0}, and the limit is {1}.", formatDim3(grid), MOST_BLOCKS.join("×")) };
  if (maxThreads !== undefined)
    return {
      message: l10n.t("Its block has {0} threads, and its __launch_bounds__ allow {1}.", volume(block), maxThreads),
    };
  if (sharedBytes > SHARED_BYTES_WITHOUT_OPT_IN)
    return {
      message: l10n.t(
        "It asks for {0} of shared memory a block, which is more than it may have.",
        formatBytes(sharedBytes),
      ),
      cure: l10n.t(
        "Past 48 KiB, raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute, within the GPU's limit.",
      ),
    };
  return undefined;
}

export function describeLaunch(failure: FailedLaunch): Wording {
  const known = explainRuntimeError(failure.code);
  const shape = SHAPE_ERRORS.includes(failure.code) && shapeFault(failure);
  const { message, cure } = shape || { message: known?.cause, cure: known?.cure };
  const headline = l10n.t("The launch of '{0}' failed ({1}), so the kernel never ran.", failure.kernel, failure.error);
  return { message: joinSentences([headline, message]), cure };
}
