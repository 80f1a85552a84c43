// Launches whose failure nothing would notice.
import type { Span } from "../../syntax/ir";
import type { Check } from "./check";

export interface UncheckedLaunch {
  readonly kind: "unchecked-launch";
  readonly span: Span;
}

export const launchErrors: Check<UncheckedLaunch> = {
  start(_m, report) {
    // A later check on any path shows that the author thought of it.
    const unchecked = new Set<Span>();
    return {
      "silent-failure": ({ span }) => unchecked.add(span),
      "error-check": () => unchecked.clear(),
      end: () => unchecked.forEach((span) => report({ kind: "unchecked-launch", span })),
    };
  },
};
