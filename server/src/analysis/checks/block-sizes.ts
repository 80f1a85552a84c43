// Blocks that grow with a side of a caller's array, which nothing limits.
import type { Span } from "../../syntax/ir";
import { MAX_BLOCK_THREADS } from "../device/shape";
import { modelFor, restsOnOpaque, valueUnder } from "../host/evidence";
import { ingredientsOf } from "../host/launching/choices";
import type { Launch } from "../scenario";
import type { Assumption } from "../summary";
import { apply, type Scalar } from "../values/scalar";
import { LONG } from "../values/types";
import type { Check } from "./check";

export interface UnboundedBlock {
  readonly kind: "unbounded-block";
  readonly span: Span;
  readonly launch: Launch;
  readonly threads: number;
  readonly assumptions: readonly Assumption[];
}

/** Sides that real tensors have. The larger ones are for threads that take several elements each. */
const SIDES = [64, 2048, 4096, 8192, 16384];
/** A block that has no room for a side this long was written for a short one, such as the channels of an image. */
const SHORT_SIDE = 32;

export const blockSizes: Check<UnboundedBlock> = {
  start: (m, report) => ({
    launch({ launch, block, span }) {
      const threads = block.reduce((product: Scalar, { scalar }) => apply("*", LONG, product, scalar), 1);
      const ingredients = ingredientsOf(threads);
      const sides = ingredients.filter(({ sideOf, settled }) => sideOf && settled === undefined);
      if (sides.length === 0 || restsOnOpaque(threads)) return;
      if (valueUnder(new Map(sides.map((side) => [side, SHORT_SIDE])), threads) > MAX_BLOCK_THREADS) return;
      const isTooLarge = apply(">", LONG, threads, MAX_BLOCK_THREADS);
      // The program has thought of the limit if only a large value of some other parameter breaks it.
      if (ingredients.some(({ sideOf, type }) => !sideOf && type.size > 1)) return;
      const model = modelFor(m, [isTooLarge], ({ sideOf }) => (sideOf ? SIDES : [0, 1, ...SIDES]));
      // A product that has wrapped round slips past the program's own cap.
      if (!model || valueUnder(model, threads) >= 2 ** 31) return;
      const assumptions = sides.map((side) => ({ name: side.name, value: valueUnder(model, side) }));
      report({ kind: "unbounded-block", span, launch, threads: valueUnder(model, threads), assumptions });
    },
  }),
};
