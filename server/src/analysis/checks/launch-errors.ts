// Launches whose failure nothing would notice.
import type { Span } from "../../syntax/ir";
import { conditionsOf, implies, type Path } from "../interpreter/state";
import { not } from "../values/scalar";
import type { Check } from "./check";

export interface UncheckedLaunch {
  readonly kind: "unchecked-launch";
  readonly span: Span;
}

export const launchErrors: Check<UncheckedLaunch> = {
  start(_m, report) {
    const unchecked = new Map<Span, Path>();
    return {
      "silent-failure": ({ span, path }) => unchecked.set(span, path),
      // A later check shows that the author thought of it, unless it is in another arm of the same branch.
      "error-check"({ path }) {
        for (const [span, own] of unchecked)
          if (!conditionsOf(own).some((condition) => implies(path, not(condition)))) unchecked.delete(span);
      },
      end: () => unchecked.forEach((_, span) => report({ kind: "unchecked-launch", span })),
    };
  },
};
