// Pointers that go to the GPU before anything was allocated for them.
import type { Span } from "../../syntax/ir";
import { Buffer } from "../host/buffers";
import type { CopyEnd, Effect } from "../host/effects";
import { isPossible } from "../host/evidence";
import type { Launch } from "../scenario";
import type { Value } from "../values/value";
import type { Check } from "./check";
import { givenAt, seenOn, type Given } from "./given";

export interface Unallocated {
  readonly kind: "unallocated";
  /** The argument. */
  readonly span: Span;
  /** Absent for a null pointer. */
  readonly declaration?: Span;
  /** For a launch, it is a fault only if the kernel goes through the pointer. */
  readonly use?: Given | { readonly launch: Launch; readonly position: number };
}

export const unallocated: Check<Unallocated> = {
  start(m, report) {
    const unset = new Map<unknown, Span>();
    /** A macro or a function out of sight may have allocated whatever it liked. */
    let hasRunUnseenCode = false;
    const isTold = new Set<unknown>();

    function check(pointer: Value, span: Span, mayBeNull: boolean, use?: Unallocated["use"]): void {
      if (pointer.kind !== "pointer" || isTold.has(pointer.memory)) return;
      const declaration = unset.get(pointer.memory);
      const isNull = mayBeNull && !pointer.memory && !hasRunUnseenCode;
      if (!(declaration ?? isNull) || !isPossible(m, 1)) return;
      if (declaration && !use) isTold.add(pointer.memory);
      report({ kind: "unallocated", span, declaration, use });
    }
    const checkEnd = ({ pointer, span }: CopyEnd, isOnDevice: boolean, { size }: Effect<"copy" | "fill">): unknown =>
      size.size.scalar !== 0 && check(pointer, span, isOnDevice);
    const allowForUnseenCode = ({ because }: Effect): void => {
      hasRunUnseenCode ||= because === "guess";
      if (because === "guess") unset.clear();
    };

    return {
      unset: ({ storage, span }) => storage instanceof Buffer && unset.set(storage, span),
      expose: ({ buffers }) => buffers.forEach((buffer) => unset.delete(buffer)),
      wait: allowForUnseenCode,
      fill: (effect) => checkEnd(effect.end, true, effect),
      copy(effect) {
        const [from, to] = effect.stated?.direction ?? [];
        checkEnd(effect.source, from === "Device", effect);
        checkEnd(effect.destination, to === "Device", effect);
      },
      launch(effect) {
        const { launch, args, argSpans } = effect;
        args.forEach((arg, position) => {
          const buffer = arg.kind === "pointer" && unset.has(arg.memory) ? (arg.memory as Buffer) : undefined;
          check(arg, argSpans[position]!, true, buffer ? givenAt(effect, buffer) : { launch, position });
        });
      },
    };
  },
  confirm({ use }, surroundings) {
    if (!use || "id" in use) return !use || seenOn(surroundings, use)?.footprint?.isCertain === true;
    // Null for an optional argument is common, and not worth a run of each such launch.
    const isLikely = surroundings.trials.some(
      ({ launch, run }) => launch?.span === use.launch.span && run.nullUses.size,
    );
    const trial = isLikely ? surroundings.trialOf(use.launch) : undefined;
    return trial?.run.nullUses.has(trial.kernel.parameters[use.position]?.name) === true;
  },
};
