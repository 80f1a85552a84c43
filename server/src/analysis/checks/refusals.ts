// Calls that the runtime must refuse.
import type { Span } from "../../syntax/ir";
import type { Effect, Handle } from "../host/effects";
import { isCertainIfCallsSucceed, isPossible, restsOnOpaque } from "../host/evidence";
import { Ledger } from "../host/ledgers";
import { conditionsOf, implies } from "../interpreter/state";
import { apply } from "../values/scalar";
import { INT } from "../values/types";
import type { Check } from "./check";

export interface Refusal {
  readonly kind: "refusal";
  readonly span: Span;
  readonly reason:
    | "wait-in-capture"
    | "allocation-in-capture"
    | "capture-of-default"
    | "not-a-symbol"
    | "unrecorded-event"
    | "untimed-event";
  /** Where the capture began, or the event was made. */
  readonly cause?: Span;
}

export const refusals: Check<Refusal> = {
  start(m, report) {
    /** 1 while the latest capture is under way. */
    const capturing = new Ledger(m);
    let capture: Effect<"capture"> | undefined;
    const events = new Map<Handle | undefined, Effect<"new-event">>();
    const unrecorded = new Set<Handle | undefined>();

    const refuse = (reason: Refusal["reason"], span: Span, cause?: Span): unknown =>
      isPossible(m, 1) && report({ kind: "refusal", reason, span, cause });
    function refuseInCapture(reason: Refusal["reason"], { span, path }: Effect): void {
      // The program may have asked whether it is capturing.
      const isAsked = conditionsOf(path).some((each) => restsOnOpaque(each) && !implies(capture?.path ?? path, each));
      if (capture && !isAsked && isCertainIfCallsSucceed(m, apply("==", INT, capturing.get(), 1)))
        refuse(reason, span, capture.span);
    }
    const allowForUnseenCode = ({ because }: Effect): void => {
      if (because !== "guess") return;
      capturing.clear();
      unrecorded.clear();
    };

    return {
      capture(effect) {
        if (effect.begins && effect.stream?.isDefault) refuse("capture-of-default", effect.span);
        capturing.set(undefined, Number(effect.begins));
        if (effect.begins) capture = effect;
      },
      sync(effect) {
        if (effect.isOfDevice || (effect.handle && effect.handle === capture?.handle))
          refuseInCapture("wait-in-capture", effect);
      },
      copy(effect) {
        // It runs in the default stream, which would have to wait for the captured one.
        if (!effect.isAsync && effect.route && capture?.stream?.isBlocking) refuseInCapture("wait-in-capture", effect);
      },
      allocate(effect) {
        const { isForGpu, isPooled } = effect.buffer.allocation!.allocator;
        if (isForGpu && !isPooled && capture?.isStrict) refuseInCapture("allocation-in-capture", effect);
      },
      "not-a-symbol": ({ span }) => refuse("not-a-symbol", span),
      "new-event"(effect) {
        events.set(effect.event, effect);
        unrecorded.add(effect.event);
      },
      timing(effect) {
        // An event that is not known may be any of them.
        if (events.has(effect.event)) unrecorded.delete(effect.event);
        else if (effect.event) unrecorded.clear();
        allowForUnseenCode(effect);
      },
      elapsed({ since, until, span }) {
        for (const made of [since, until].flatMap((event) => events.get(event) ?? [])) {
          if (!made.isTimed) refuse("untimed-event", span, made.span);
          else if (unrecorded.has(made.event)) refuse("unrecorded-event", span, made.span);
        }
      },
      skip: ({ hasCall }) => hasCall && unrecorded.clear(),
      catch: () => capturing.clear(),
      other: allowForUnseenCode,
    };
  },
  // Of two symbols that a condition chooses between, either is one.
  confirm: ({ reason, span }, { unit }) => reason !== "not-a-symbol" || !unit.tokens(span).includes("?"),
};
