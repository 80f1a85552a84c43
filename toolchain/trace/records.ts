// Reads the files that the tracer writes: JSON lines, and for each event a line of four numbers.
import * as v from "valibot";
import { amount, dim3, flag, parsedOrNothing, text, type Parsed } from "../report/schema/fields";
import {
  CALL_ROLES,
  copyFields,
  heldFields,
  kernelFields,
  MIGRATION_CAUSES,
  omittedFields,
} from "../report/schema/trace";

const operation = { id: amount, stack: amount };
const held = v.array(v.object({ stack: amount, ...heldFields }));

export const frameSchema = v.object({
  module: text,
  address: amount,
  function: v.optional(text),
  file: v.optional(text),
  line: v.optional(amount),
});

const recordSchema = v.variant("type", [
  v.object({
    type: v.literal("process"),
    version: v.literal(1),
    pid: amount,
    epochUs: amount,
    ageUs: v.optional(amount),
  }),
  v.object({ type: v.literal("cuda-start"), ns: amount }),
  v.object({ type: v.literal("refused"), detail: text }),
  v.object({
    type: v.literal("device"),
    id: amount,
    name: text,
    major: amount,
    minor: amount,
    smCount: amount,
    memoryBytes: amount,
  }),
  v.object({ type: v.literal("default-stream"), stream: amount }),
  v.object({
    type: v.literal("stack"),
    id: amount,
    frames: v.array(frameSchema),
  }),
  v.object({
    type: v.literal("script-stack"),
    id: amount,
    /** The stack that these Python frames led to. */
    native: amount,
    frames: v.array(v.object({ file: text, line: amount })),
  }),
  v.object({
    type: v.literal("paging"),
    what: v.picklist(["host-to-device", "device-to-host", "peer", "device-faults", "host-faults"]),
    cause: v.picklist(MIGRATION_CAUSES),
    device: amount,
    /** The stack that allocated the pages, and for the host's faults the one that touched them. */
    allocation: amount,
    stack: amount,
    startNs: amount,
    endNs: amount,
    busyNs: amount,
    bytes: amount,
    count: amount,
  }),
  v.object({ type: v.literal("paging-refused") }),
  v.object({
    type: v.literal("row"),
    id: amount,
    kind: v.picklist(["host", "ranges", "stream"]),
    index: amount,
    device: amount,
  }),
  v.object({ type: v.literal("kernel"), ...operation, ...kernelFields }),
  v.object({ type: v.literal("copy"), ...operation, ...copyFields }),
  v.object({ type: v.literal("memset"), ...operation, bytes: amount }),
  v.object({ type: v.literal("call"), ...operation, name: text, role: v.picklist(CALL_ROLES), bytes: amount }),
  v.object({ type: v.literal("range"), ...operation, name: text, depth: amount }),
  v.object({ type: v.literal("omitted"), ...omittedFields }),
  v.object({ type: v.literal("lost"), count: amount }),
  v.object({ type: v.literal("memory"), peakDevice: amount, peakPinned: amount, held }),
  v.object({
    type: v.literal("failure"),
    call: text,
    code: amount,
    stack: amount,
    order: amount,
    count: amount,
    kernel: v.optional(text),
    grid: v.optional(dim3),
    block: v.optional(dim3),
    sharedBytes: v.optional(amount),
    requestedBytes: v.optional(amount),
    freeBytes: v.optional(amount),
    totalBytes: v.optional(amount),
    held: v.optional(held),
    suspects: v.optional(v.array(v.object({ kernel: text, stack: amount, stream: amount }))),
    /** Kernels that finished before the fault are known to be missing from `suspects`. */
    areFinishedKnown: v.optional(flag),
  }),
  v.object({ type: v.literal("unawaited"), kernel: text, stack: amount, isFinished: v.optional(flag) }),
  v.object({ type: v.literal("crash"), stack: amount }),
  v.object({ type: v.literal("exit"), ns: amount }),
  v.object({ type: v.literal("end") }),
]);

export type AnyRecord = Parsed<typeof recordSchema>;
export type RecordOf<Type extends AnyRecord["type"]> = Extract<AnyRecord, { type: Type }>;
export type RawEvent = readonly [operation: number, row: number, startNs: number, durationNs: number];

/** What one process recorded. Its times count from `header.epochUs`. */
export interface ProcessRecords {
  readonly header: RecordOf<"process">;
  readonly records: readonly AnyRecord[];
  readonly events: readonly RawEvent[];
  readonly damagedLines: number;
}

const EVENT = /^(\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15})$/;

/** Keeps whatever can be read. Undefined if the process did not get as far as its first line. */
export function parseRecords(...files: readonly string[]): ProcessRecords | undefined {
  const records: AnyRecord[] = [];
  const events: RawEvent[] = [];
  let damagedLines = 0;
  // A last line with no line end was cut off, and a number cut short is a wrong number.
  for (const line of files.flatMap((file) => file.split("\n").slice(0, -1))) {
    const event = EVENT.exec(line);
    const record = event ? undefined : parsedOrNothing(recordSchema, line);
    if (event) events.push([Number(event[1]), Number(event[2]), Number(event[3]), Number(event[4])]);
    else if (record) records.push(record);
    else damagedLines++;
  }
  const [header] = records;
  return header?.type === "process" ? { header, records, events, damagedLines } : undefined;
}

export function recordsOf<Type extends AnyRecord["type"]>(
  { records }: ProcessRecords,
  ...types: Type[]
): RecordOf<Type>[] {
  return records.filter((record): record is RecordOf<Type> => types.includes(record.type as Type));
}
