// Kernels that are given the memory of a framework's arrays, and ignore their strides or the framework's stream.
import type { Span } from "../../syntax/ir";
import type { Buffer } from "../host/buffers";
import type { Effect, Listener, Strides } from "../host/effects";
import { isPossible } from "../host/evidence";
import type { Host } from "../host/host";
import { strideOf } from "../interpreter/places";
import type { Launch } from "../scenario";
import type { Check, Report, Surroundings } from "./check";

export interface IgnoredStrides {
  readonly kind: "ignored-strides";
  /** Where the pointer is taken. */
  readonly span: Span;
  readonly name: string;
  readonly strides: Strides;
  readonly launch: Launch;
  readonly buffer: number;
  readonly elementBytes: number;
}

export interface IgnoredStream {
  readonly kind: "ignored-stream";
  readonly span: Span;
  readonly launch: Launch;
  readonly name: string;
  /** Where the program itself asks for the current stream, or sets it. */
  readonly current?: Span;
}

type Ignored = IgnoredStrides | IgnoredStream;

function start(m: Host, report: Report<Ignored>): Listener {
  const borrowed = new Map<Buffer, Effect<"borrow">>();
  const read = new Set<Strides>();
  const strided = new Map<Strides, IgnoredStrides>();
  const unordered: IgnoredStream[] = [];
  let current: Effect<"current-stream"> | undefined;

  function launch({ launch, buffers, hasStream, span }: Effect<"launch">): void {
    const loans = buffers.flatMap((buffer) => borrowed.get(buffer) ?? []);
    const open = loans.filter(({ strides }) => strides && !strided.has(strides));
    // A program of its own has no stream but the default one, until it sets another.
    const isUnordered = !hasStream && loans.length > 0 && (!m.isWholeProgram || current?.isSet);
    if ((open.length === 0 && !isUnordered) || !isPossible(m, 1)) return;
    if (isUnordered) unordered.push({ kind: "ignored-stream", span, launch, name: loans[0]!.name });
    for (const { strides, buffer, name, span: taken } of open) {
      // An input speaks for the outputs that were made like it.
      if (strided.has(strides!) && name !== strides!.name) continue;
      const about = { name, strides: strides!, buffer: buffer.id, elementBytes: strideOf(buffer.element) };
      strided.set(strides!, { kind: "ignored-strides", span: taken, launch, ...about });
    }
  }

  return {
    borrow: (effect) => borrowed.set(effect.buffer, effect),
    "strides-read": ({ strides }) => read.add(strides),
    "current-stream": (effect) => (current = current?.isSet ? current : effect),
    launch,
    end() {
      for (const fault of unordered) report({ ...fault, current: current?.span });
      for (const fault of strided.values()) if (!read.has(fault.strides)) report(fault);
    },
  };
}

/** Strides do not matter to a kernel that uses only the first element. */
function usesSeveralElements({ launch, buffer, elementBytes }: IgnoredStrides, { trialOf }: Surroundings): boolean {
  const trial = trialOf(launch);
  const [key] = [...(trial?.case.buffers ?? [])].find(([, { id }]) => id === buffer) ?? [];
  const touched = key === undefined ? undefined : trial?.run.footprints.get(key)?.touched;
  return !touched || touched[1] > elementBytes;
}

export const borrowed: Check<Ignored> = {
  start,
  confirm(fault, surroundings) {
    if (fault.kind === "ignored-stream") return true;
    // The usual extension has its checks in a C++ file, which then calls the function that launches.
    const mayBeChecked = !fault.strides.view && surroundings.isCalled(fault.launch.root);
    return !mayBeChecked && usesSeveralElements(fault, surroundings);
  },
};
