// The failures, leaks and unfinished work in a process's records.
import { explainRuntimeError } from "../find/runtime-errors";
import { hasSucceeded, wasStopped } from "../report/outcome";
import { groupBy, siteKey, sum } from "../report/statistics";
import type { Allocations, Failure, Launch, Outcome, Trace } from "../report/types";
import type { TracedProcess } from "./process";
import { recordsOf, type RecordOf } from "./records";

export type Mishaps = Pick<Trace, "failures" | "leaks" | "unawaited" | "crashSite">;

/** Largest first; the several stacks that may lead to one line are one entry. */
function allocationsOf(process: TracedProcess, held: RecordOf<"memory">["held"]): Allocations[] {
  return groupBy(held, ({ stack, memory }) => `${memory} ${siteKey(process.siteOf(stack)) || stack}`)
    .map((group) => ({
      memory: group[0]!.memory,
      bytes: sum(group.map(({ bytes }) => bytes)),
      count: sum(group.map(({ count }) => count)),
      site: process.siteOf(group[0]!.stack),
    }))
    .sort((a, b) => b.bytes - a.bytes);
}

function suspectsOf(process: TracedProcess, { suspects = [], areFinishedKnown }: RecordOf<"failure">): Launch[] {
  // A stream runs its kernels in order, so those behind its first unfinished one never started.
  const started = areFinishedKnown
    ? groupBy(suspects, ({ stream }) => String(stream)).map((queue) => queue[0]!)
    : suspects;
  return started.map(({ kernel, stack }) => ({ kernel: process.nameOf(kernel), site: process.siteOf(stack) }));
}

function failureOf(process: TracedProcess, record: RecordOf<"failure">, outcome: Outcome): Failure | undefined {
  const {
    call,
    code,
    count,
    stack,
    kernel,
    grid,
    block,
    sharedBytes = 0,
    requestedBytes,
    freeBytes,
    totalBytes,
  } = record;
  const error = explainRuntimeError(code)?.name ?? `cudaError ${code}`;
  const failed = { call, code, error, count, site: process.siteOf(stack) };
  if (record.suspects) return { kind: "fault", ...failed, suspects: suspectsOf(process, record) };
  // A framework raises what it cannot get round. When memory is short, it first empties its pool and tries again.
  const isFrameworks = process.isInsideFramework(stack);
  if (isFrameworks && (hasSucceeded(outcome) || wasStopped(outcome))) return undefined;
  if (requestedBytes !== undefined) {
    const held = allocationsOf(process, record.held ?? []).filter(({ memory }) => memory !== "pinned");
    return { kind: "out-of-memory", ...failed, requestedBytes, freeBytes, totalBytes, held, otherProcesses: [] };
  }
  if (process.isInsideLibrary(stack) && !(isFrameworks && kernel)) return undefined;
  return kernel && grid && block
    ? { kind: "launch", ...failed, kernel: process.nameOf(kernel), grid, block, sharedBytes }
    : { kind: "call", ...failed };
}

function failuresOf(processes: readonly TracedProcess[], outcome: Outcome): Failure[] {
  const failures = processes.flatMap((process) =>
    recordsOf(process, "failure")
      .sort((a, b) => a.order - b.order)
      .flatMap((record) => failureOf(process, record, outcome) ?? []),
  );
  return groupBy(failures, ({ call, code, site }) => [call, code, siteKey(site)].join()).map((group) => ({
    ...group[0]!,
    count: sum(group.map(({ count }) => count)),
  }));
}

export function mishapsOf(processes: readonly TracedProcess[], outcome: Outcome): Mishaps {
  const failures = failuresOf(processes, outcome);
  const hasFaulted = failures.some(({ kind }) => kind === "fault");
  // A program that gives up half-way has not forgotten anything.
  const hasFinished = hasSucceeded(outcome) && !hasFaulted;
  const finished = hasFinished ? processes.filter((process) => recordsOf(process, "exit").length > 0) : [];

  const leaks = finished.flatMap((process) => {
    const held = recordsOf(process, "memory").flatMap((record) => record.held);
    return allocationsOf(
      process,
      held.filter(({ stack }) => !process.isInsideLibrary(stack)),
    );
  });
  const unawaited = (wasStopped(outcome) && !hasFaulted ? processes : finished).flatMap((process) =>
    recordsOf(process, "unawaited")
      .filter(({ isFinished }) => hasFinished || !isFinished)
      .map(({ kernel, stack }) => ({ kernel: process.nameOf(kernel), site: process.siteOf(stack) })),
  );
  const crashes = processes.flatMap((process) => recordsOf(process, "crash").map(({ stack }) => process.siteOf(stack)));
  return { failures, leaks, unawaited, crashSite: outcome.kind === "crashed" ? crashes[0] : undefined };
}
