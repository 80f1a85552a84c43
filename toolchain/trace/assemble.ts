// Merges the records of a run's processes into the report's trace.
import { computeOccupancy, findArchitecture } from "../../server/src/api";
import { groupBy, sum } from "../report/statistics";
import type { Device, Occupancy, OmittedEvents, Operation, Outcome, Row, Trace } from "../report/types";
import { volume } from "../report/units";
import { mishapsOf } from "./mishaps";
import { pagingEventsOf } from "./paging";
import type { TracedProcess } from "./process";
import { recordsOf, type RawEvent, type RecordOf } from "./records";

/** The tracer's own limit for one process, and so for all of them together. */
export const MOST_EVENTS = 250_000;
const ROW_ORDER = ["ranges", "host", "stream"];
const PAGING_ORDER = [undefined, "faults", "migrations"];

function devicesOf(processes: readonly TracedProcess[]): Device[] {
  const records = processes.flatMap((process) => recordsOf(process, "device"));
  const devices = records.map(({ id, name, major, minor, smCount, memoryBytes }): [number, Device] => [
    id,
    { id, name, arch: `sm_${major}${minor}`, smCount, memoryBytes },
  ]);
  return [...new Map(devices).values()].sort((a, b) => a.id - b.id);
}

function occupancyOf(kernel: RecordOf<"kernel">, devices: readonly Device[]): Occupancy | undefined {
  const architecture = findArchitecture(devices.find(({ id }) => id === kernel.device)?.arch ?? "");
  if (!architecture) return undefined;
  const { occupancy, blocksPerSm, limiter } = computeOccupancy(architecture, kernel, volume(kernel.block));
  return { fraction: occupancy, blocksPerSm, limiter };
}

type OperationRecord = RecordOf<Operation["kind"]>;

function operationOf(record: OperationRecord, process: TracedProcess, devices: readonly Device[]): Operation {
  const site = process.siteOf(record.stack);
  switch (record.type) {
    case "kernel": {
      const { name, device, grid, block, registers, sharedBytes } = record;
      const occupancy = occupancyOf(record, devices);
      return {
        kind: "kernel",
        name: process.nameOf(name),
        device,
        grid,
        block,
        registers,
        sharedBytes,
        occupancy,
        isLibrary: process.isInsideLibrary(record.stack) || undefined,
        site,
      };
    }
    case "copy":
      return { kind: "copy", direction: record.direction, bytes: record.bytes, hostMemory: record.hostMemory, site };
    case "memset":
      return { kind: "memset", bytes: record.bytes, site };
    case "call":
      return { kind: "call", name: record.name, role: record.role, bytes: record.bytes || undefined, site };
    case "range":
      return { kind: "range", name: record.name, depth: record.depth, site };
  }
}

function rowOf({ kind, index, device }: RecordOf<"row">, process: TracedProcess): Row {
  const { pid } = process.header;
  if (kind !== "stream") return { kind, process: pid, thread: index };
  const isDefault = recordsOf(process, "default-stream").some(({ stream }) => stream === index);
  return { kind, process: pid, device, stream: index, isDefault };
}

function compareRows(a: Row, b: Row): number {
  const keyOf = (row: Row): number[] =>
    row.kind === "stream"
      ? [1, row.device, row.process, PAGING_ORDER.indexOf(row.paging), row.stream]
      : [0, row.process, row.thread, ROW_ORDER.indexOf(row.kind)];
  const other = keyOf(b);
  return (
    keyOf(a)
      .map((part, index) => part - other[index]!)
      .find((difference) => difference !== 0) ?? 0
  );
}

function addOmitted(omitted: Map<number, OmittedEvents>, more: OmittedEvents): void {
  const { count = 0, totalNs = 0, minNs = Infinity, maxNs = 0 } = omitted.get(more.operation) ?? {};
  omitted.set(more.operation, {
    operation: more.operation,
    count: count + more.count,
    totalNs: totalNs + more.totalNs,
    minNs: Math.min(minNs, more.minNs),
    maxNs: Math.max(maxNs, more.maxNs),
  });
}

type Timeline = Pick<Trace, "rows" | "operations" | "events" | "omitted" | "lostEvents">;

function timelineOf(processes: readonly TracedProcess[], devices: readonly Device[]): Timeline {
  const paging = groupBy(processes.flatMap(pagingEventsOf), ({ row }) => JSON.stringify(row));
  const rows = [
    ...processes.flatMap((process) =>
      recordsOf(process, "row").map((record) => ({ process, id: record.id, row: rowOf(record, process) })),
    ),
    ...paging.map((bursts) => ({ process: undefined, id: -1, row: bursts[0]!.row })),
  ].sort((a, b) => compareRows(a.row, b.row));
  const operations: Operation[] = [];
  const operationIndexes = new Map<string, number>();
  const intern = (operation: Operation): number => {
    const key = JSON.stringify(operation);
    if (!operationIndexes.has(key)) operationIndexes.set(key, operations.push(operation) - 1);
    return operationIndexes.get(key)!;
  };

  const events: RawEvent[] = [];
  const omitted = new Map<number, OmittedEvents>();
  let lostEvents = 0;
  for (const process of processes) {
    const rowIds = new Map(rows.flatMap((entry, index) => (entry.process === process ? [[entry.id, index]] : [])));
    const records = recordsOf(process, "kernel", "copy", "memset", "call", "range");
    const operationIds = new Map(records.map((record) => [record.id, intern(operationOf(record, process, devices))]));
    for (const [operationId, rowId, startNs, durationNs] of process.events) {
      const [operation, row] = [operationIds.get(operationId), rowIds.get(rowId)];
      if (operation === undefined || row === undefined) lostEvents++;
      else events.push([operation, row, startNs + process.offsetNs, durationNs]);
    }
    for (const record of recordsOf(process, "omitted")) {
      const operation = operationIds.get(record.operation);
      if (operation === undefined) lostEvents += record.count;
      else addOmitted(omitted, { ...record, operation });
    }
    lostEvents += process.damagedLines + sum(recordsOf(process, "lost").map(({ count }) => count));
  }
  for (const bursts of paging) {
    const row = rows.findIndex((entry) => entry.row === bursts[0]!.row);
    for (const { operation, startNs, durationNs } of bursts) events.push([intern(operation), row, startNs, durationNs]);
  }

  events.sort((a, b) => a[2] - b[2] || b[3] - a[3]);
  for (const [operation, , , ns] of events.splice(MOST_EVENTS))
    addOmitted(omitted, { operation, count: 1, totalNs: ns, minNs: ns, maxNs: ns });
  const column = (index: 0 | 1 | 2 | 3): number[] => events.map((event) => event[index]);
  return {
    rows: rows.map(({ row }) => row),
    operations,
    events: { operation: column(0), row: column(1), startNs: column(2), durationNs: column(3) },
    omitted: [...omitted.values()],
    lostEvents,
  };
}

export function assembleTrace(processes: readonly TracedProcess[], outcome: Outcome): Trace {
  const devices = devicesOf(processes);
  const timeline = timelineOf(processes, devices);
  const used = devices.filter(({ id }) => timeline.rows.some((row) => row.kind === "stream" && row.device === id));
  const times = (type: "cuda-start" | "exit"): number[] =>
    processes.flatMap((process) => recordsOf(process, type).map(({ ns }) => ns + process.offsetNs));
  const [starts, exits] = [times("cuda-start"), times("exit")];
  const memory = processes.flatMap((process) => recordsOf(process, "memory"));
  return {
    devices: used.length > 0 ? used : devices.slice(0, 1),
    ...timeline,
    isComplete: processes.every((process) => recordsOf(process, "end").length > 0),
    isPagingUnknown: processes.some((process) => recordsOf(process, "paging-refused").length > 0) || undefined,
    cudaStartNs: starts.length > 0 ? Math.min(...starts) : 0,
    exitStartNs: exits.length >= processes.length ? Math.max(0, ...exits) : undefined,
    // Whether the peaks of several processes fell together is not known.
    peakDeviceBytes: Math.max(0, ...memory.map(({ peakDevice }) => peakDevice)),
    peakPinnedBytes: Math.max(0, ...memory.map(({ peakPinned }) => peakPinned)),
    ...mishapsOf(processes, outcome),
  };
}
