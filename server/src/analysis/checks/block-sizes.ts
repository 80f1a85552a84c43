// Blocks that grow with a side of a caller's array, or with a length that is typed, which nothing limits.
import type { Span } from "../../syntax/ir";
import { MAX_BLOCK_THREADS } from "../device/shape";
import { modelFor, restsOnOpaque, valueUnder } from "../host/evidence";
import { ingredientsOf } from "../host/launching/choices";
import type { Launch } from "../scenario";
import type { Assumption } from "../summary";
import { apply, type Scalar } from "../values/scalar";
import type { Variable } from "../values/term";
import { LONG } from "../values/types";
import type { Check } from "./check";

export interface UnboundedBlock {
  readonly kind: "unbounded-block";
  readonly span: Span;
  readonly launch: Launch;
  readonly threads: number;
  readonly isTyped: boolean;
  readonly assumptions: readonly Assumption[];
}

/** Sides that real tensors have. The larger ones are for threads that take several elements each. */
const SIDES = [64, 2048, 4096, 8192, 16384];
/** A block that has no room for a side this long was written for a short one, such as the channels of an image. */
const SHORT_SIDE = 32;

export const blockSizes: Check<UnboundedBlock> = {
  start: (m, report) => ({
    launch({ launch, block, span, args, buffers }) {
      const threads = block.reduce((product: Scalar, { scalar }) => apply("*", LONG, product, scalar), 1);
      const ingredients = ingredientsOf(threads);
      const isTypedLength = (each: Variable): boolean =>
        each.freedom === "input" &&
        launch.cases[0]?.scenario.grid.every((blocks) => blocks?.value === 1) === true &&
        args.some((arg) => arg.kind === "number" && arg.scalar === each) &&
        buffers.some(({ size }) => ingredientsOf(size?.scalar ?? 0).includes(each));
      const isSide = (each: Variable): boolean => each.sideOf !== undefined || isTypedLength(each);
      const sides = ingredients.filter((each) => isSide(each) && each.settled === undefined);
      if (sides.length === 0 || restsOnOpaque(threads)) return;
      if (valueUnder(new Map(sides.map((side) => [side, SHORT_SIDE])), threads) > MAX_BLOCK_THREADS) return;
      const isTooLarge = apply(">", LONG, threads, MAX_BLOCK_THREADS);
      // The program has thought of the limit if only a large value of some other parameter breaks it.
      if (ingredients.some((each) => !isSide(each) && each.type.size > 1)) return;
      const model = modelFor(m, [isTooLarge], (each) => (isSide(each) ? SIDES : [0, 1, ...SIDES]));
      // A product that has wrapped round slips past the program's own cap.
      if (!model || valueUnder(model, threads) >= 2 ** 31) return;
      const assumptions = sides.map((side) => ({ name: side.name, value: valueUnder(model, side) }));
      const isTyped = sides.every(isTypedLength);
      report({ kind: "unbounded-block", span, launch, isTyped, threads: valueUnder(model, threads), assumptions });
    },
  }),
};
