import * as l10n from "@vscode/l10n";
import { WARP_SIZE } from "../analysis/device/trace";
import type { Trial } from "../analysis/facts";
import { volume } from "../analysis/scenario";
import { GUESSED } from "../analysis/values/basis";
import { CLEAR, withBuffer } from "./support/examples";
import { mostBlocks } from "./support/gains";
import { defineRule } from "./support/rule";
import { extentsText } from "./support/wording";

const LEAST_BLOCKS = 4096;

function isWorthIt(trial: Trial): boolean {
  const { block, blockBasis, gridBasis } = trial.run.shape;
  const isKnown = trial.launch !== undefined && blockBasis === 0 && !gridBasis.some((basis) => basis & GUESSED);
  return isKnown && volume(block) <= WARP_SIZE / 2 && mostBlocks(trial) >= LEAST_BLOCKS;
}

export const smallBlock = defineRule<Trial>({
  id: "small-block",
  group: "costs",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A launch has many blocks, each of which fills half a warp or less."),
    why: l10n.t(
      "A block takes at least one whole warp of 32 lanes, and a multiprocessor holds only 16 to 32 blocks. With a few threads in each, most of the GPU stands idle.\n\nOn an H200, blocks of 256 made a light kernel over 4 million elements 10 times as fast as blocks of 16, and 165 times as fast as blocks of 1. With 4096 small blocks the gain was 1.4 to 1.7 times, and with fewer it was about a microsecond.",
    ),
    limits: l10n.t(
      "The program must fix the block's size, and the grid must be large or grow with the input. Blocks of 32 or 64 threads can be slow too, but are often chosen so that a warp takes a row, and are not reported.",
    ),
    bad: withBuffer(CLEAR, "1 << 22", "clear<<<n, 1>>>(v, n);"),
    good: withBuffer(CLEAR, "1 << 22", "clear<<<n / 256, 256>>>(v, n);"),
  }),

  check: (facts) => facts.trials.filter(isWorthIt),

  describe: ({ launch, run: { shape } }) => ({
    at: launch!.configuration[1]!,
    message: l10n.t(
      "A block of {0} leaves {1} of its warp's 32 lanes idle. Use fewer blocks, of 128 or 256 threads.",
      extentsText(shape.block),
      WARP_SIZE - volume(shape.block),
    ),
  }),
});
