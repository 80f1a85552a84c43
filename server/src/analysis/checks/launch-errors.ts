// Launches whose failure nothing would notice.
import type { Span } from "../../syntax/ir";
import { conditionsOf } from "../interpreter/state";
import { not, type Scalar } from "../values/scalar";
import type { Check } from "./check";

export interface UncheckedLaunch {
  readonly kind: "unchecked-launch";
  readonly span: Span;
}

export const launchErrors: Check<UncheckedLaunch> = {
  start(_m, report) {
    /** With the conditions of the other arms of the branches round each. */
    const unchecked = new Map<Span, readonly Scalar[]>();
    return {
      "silent-failure": ({ span, path }) => unchecked.set(span, conditionsOf(path).map(not)),
      // A later check shows that the author thought of it, unless it is in another arm of the same branch.
      "error-check"({ path }) {
        const holding = new Set(unchecked.size > 0 ? conditionsOf(path) : []);
        for (const [span, otherArms] of unchecked)
          if (!otherArms.some((condition) => holding.has(condition))) unchecked.delete(span);
      },
      end: () => unchecked.forEach((_, span) => report({ kind: "unchecked-launch", span })),
    };
  },
};
