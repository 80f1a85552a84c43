// Second frees, uses after a free, and the wrong function or pointer for the job.
import type { Span } from "../../syntax/ir";
import type { Buffer, Target } from "../host/buffers";
import type { Effect } from "../host/effects";
import { isCertain, isPossible, isWitnessed, modelFor, restsOnOpaque, valueUnder } from "../host/evidence";
import type { Host } from "../host/host";
import { Ledger } from "../host/ledgers";
import { conditionsOf, implies } from "../interpreter/state";
import { UNSIZED } from "../values/basis";
import { Evaluation } from "../values/evaluation";
import { and, apply, not, select, type Scalar } from "../values/scalar";
import { variablesOf, type Operand } from "../values/term";
import { INT } from "../values/types";
import type { Check } from "./check";

export interface Misuse {
  readonly kind: "double-free" | "use-after-free";
  readonly span: Span;
  readonly name: string;
  readonly freed: Span;
  /** A smart pointer has yet to free it; `freed` is where that took it over. */
  readonly isOwned?: boolean;
  readonly because: Effect["because"];
}

export interface MismatchedFree {
  readonly kind: "mismatched-free";
  readonly span: Span;
  readonly name: string;
  /** Empty for an array or a variable. */
  readonly allocator: string;
  readonly allocation?: Span;
  readonly deallocator: string;
  /** The pointer is not the start of its buffer. */
  readonly isInterior?: boolean;
}

/** An offset that is not 0 with each of these for all its open values is taken never to be. */
const TRIAL_VALUES = [1000, 1024];

/** Whether the pointer certainly lies past the start of its buffer, on a path that nothing unknown decides. */
function isInterior(m: Host, { when, pointer: { offset, basis } }: Target): boolean {
  if (when !== 1 || basis & UNSIZED || conditionsOf(m.state.path).some(restsOnOpaque)) return false;
  if (variablesOf(offset as Operand).some(({ freedom }) => freedom !== "input" && freedom !== "parameter"))
    return false;
  const isPast = (value: number): boolean =>
    (new Evaluation(new Map(), () => value).of(offset as Operand) as number) > 0;
  return TRIAL_VALUES.every(isPast) && isPossible(m, apply(">", INT, offset, 0));
}

export const frees: Check<Misuse | MismatchedFree> = {
  holdsIfSupposed: ({ kind }) => kind === "mismatched-free",
  start(m, report) {
    /** The number of the effect that freed each buffer. */
    const freedAt = new Ledger<Buffer>(m);
    /** Where a smart pointer took it over, and where the program then freed it itself. */
    const adoptions = new Map<Buffer, { readonly span: Span; freed?: Span }>();

    function reportIfFreed(
      kind: Misuse["kind"],
      buffer: Buffer,
      when: Scalar,
      { span, because, path }: Effect,
    ): boolean {
      if (!freedAt.wasEverSet(buffer) || (!buffer.allocation && restsOnOpaque(buffer.exists))) return false;
      const number = freedAt.get(buffer);
      const isFreed = and(when, apply(">", INT, number, 0));
      const model = isWitnessed(m, isFreed) ? modelFor(m, [isFreed]) : undefined;
      const freed = model && m.history[valueUnder(model, number) - 1];
      // A macro that names its call twice repeats it only after it has failed.
      if (freed?.kind === "free" && freed.succeeds && implies(path, not(freed.succeeds))) return false;
      if (freed) report({ kind, span, name: buffer.name, freed: freed.span, because });
      return freed !== undefined;
    }

    function free(effect: Effect<"free">): void {
      const { target, by, span, isByOwner, mayBeSpared, number } = effect;
      const { buffer, when, pointer } = target;
      const { residence, allocation, name, exists } = buffer;
      const reportMismatch = (isInterior: boolean): void => {
        const made = { allocator: allocation!.allocator.name, allocation: allocation!.span };
        report({ kind: "mismatched-free", span, name, ...made, deallocator: by.name, isInterior });
      };
      if (pointer.offset !== 0)
        return allocation?.allocator.isForGpu && isInterior(m, target) ? reportMismatch(true) : undefined;
      if (reportIfFreed("double-free", buffer, when, effect)) return;
      if (residence !== "foreign" && allocation && !allocation.allocator.freedBy.includes(by) && isCertain(m, when))
        reportMismatch(false);
      const adoption = adoptions.get(buffer);
      if (adoption && when === 1 && !isByOwner && isPossible(m, 1)) adoption.freed = span;
      if (mayBeSpared) return;
      const before = freedAt.get(buffer);
      const isThere = and(allocation ? exists : 1, apply("==", INT, before, 0));
      freedAt.set(buffer, select(and(when, isThere), number, before));
    }

    return {
      free,
      "free-variable"({ name, by, span }) {
        if (isPossible(m, 1)) report({ kind: "mismatched-free", span, name, allocator: "", deallocator: by.name });
      },
      use: (effect) => reportIfFreed("use-after-free", effect.target.buffer, effect.target.when, effect),
      read: (effect) => reportIfFreed("use-after-free", effect.buffer, 1, effect),
      write: (effect) => reportIfFreed("use-after-free", effect.buffer, 1, effect),
      adopt: ({ buffer, span }) => adoptions.set(buffer, { span }),
      disown: () => adoptions.clear(),
      // Only now is it known that no smart pointer has let go of what was freed behind its back.
      end() {
        for (const [{ name }, { span, freed }] of adoptions)
          if (freed) report({ kind: "double-free", span: freed, name, freed: span, isOwned: true, because: "fact" });
      },
    };
  },
};
