// Calls that the runtime must refuse.
import type { Span } from "../../syntax/ir";
import type { Effect, Handle } from "../host/effects";
import { isCertainIfCallsSucceed, isOnFailure, isPossible, restsOnOpaque } from "../host/evidence";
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
    | "untimed-event"
    | "uncreated"
    | "destroyed";
  /** Where the capture began, or the stream or event was declared, made or destroyed. */
  readonly cause?: Span;
}

export const refusals: Check<Refusal> = {
  start(m, report) {
    /** 1 while the latest capture is under way. */
    const capturing = new Ledger(m);
    let capture: Effect<"capture"> | undefined;
    const events = new Map<Handle | undefined, Effect<"new-event">>();
    const unrecorded = new Set<Handle | undefined>();

    /** Streams and events that do not exist. */
    const voided = new Map<Handle, Effect<"void-handle">>();
    /** The streams that wait for an event of the capture, and so are part of it. */
    const captured = new Set<object | undefined>();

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
      // A macro or a function out of sight may create one by reference.
      for (const [handle, { wasMade }] of voided) if (!wasMade) voided.delete(handle);
    };

    return {
      capture(effect) {
        if (effect.begins && effect.stream?.isDefault) refuse("capture-of-default", effect.span);
        capturing.set(undefined, Number(effect.begins));
        if (effect.begins) capture = effect;
        captured.clear();
        if (effect.begins && effect.stream) captured.add(effect.stream);
      },
      sync(effect) {
        if (effect.isOfDevice || captured.has(effect.stream) || (effect.handle && effect.handle === capture?.handle))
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
      "stream-wait": ({ stream, event }) => stream && captured.has(event) && captured.add(stream),
      "void-handle": (effect) => isOnFailure(effect.path) || voided.set(effect.handle, effect),
      "use-handle"({ handle, span, path }) {
        const end = voided.get(handle);
        // A checking macro may name its call again once it has failed.
        if (!end || isOnFailure(path) || !conditionsOf(end.path).every((each) => implies(path, each))) return;
        voided.delete(handle);
        refuse(end.wasMade ? "destroyed" : "uncreated", span, end.span);
      },
      "not-a-symbol": ({ span }) => refuse("not-a-symbol", span),
      "new-event"(effect) {
        events.set(effect.event, effect);
        unrecorded.add(effect.event);
      },
      timing(effect) {
        if (effect.event && captured.has(effect.stream)) captured.add(effect.event);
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
