// Reads the files that client/tracer writes: JSON lines, and for each event a line of four numbers.
import { copyFields, heldFields, kernelFields, omittedShape } from "../report/schema";
import { amount, flag, list, object, oneOf, optional, text, triple, tryShape, union } from "../report/shape";
import { CALL_ROLES } from "../report/types";

const operation = { id: amount, stack: amount };
const held = list(object({ stack: amount, ...heldFields }));

const recordShape = union("type", {
  process: object({ version: oneOf(1), pid: amount, epochUs: amount, ageUs: optional(amount) }),
  "cuda-start": object({ ns: amount }),
  refused: object({ detail: text }),
  device: object({ id: amount, name: text, major: amount, minor: amount, smCount: amount, memoryBytes: amount }),
  "default-stream": object({ stream: amount }),
  stack: object({
    id: amount,
    frames: list(
      object({ module: text, address: amount, function: optional(text), file: optional(text), line: optional(amount) }),
    ),
  }),
  row: object({ id: amount, kind: oneOf("host", "ranges", "stream"), index: amount, device: amount }),
  kernel: object({ ...operation, ...kernelFields }),
  copy: object({ ...operation, ...copyFields }),
  memset: object({ ...operation, bytes: amount }),
  call: object({ ...operation, name: text, role: oneOf(...CALL_ROLES), bytes: amount }),
  range: object({ ...operation, name: text, depth: amount }),
  omitted: omittedShape,
  lost: object({ count: amount }),
  memory: object({ peakDevice: amount, peakPinned: amount, held }),
  failure: object({
    call: text,
    code: amount,
    stack: amount,
    order: amount,
    count: amount,
    kernel: optional(text),
    grid: optional(triple),
    block: optional(triple),
    sharedBytes: optional(amount),
    requestedBytes: optional(amount),
    freeBytes: optional(amount),
    totalBytes: optional(amount),
    held: optional(held),
    suspects: optional(list(object({ kernel: text, stack: amount, stream: amount }))),
    /** Kernels that finished before the fault are known to be missing from `suspects`. */
    areFinishedKnown: optional(flag),
  }),
  unawaited: object({ kernel: text, stack: amount, isFinished: optional(flag) }),
  crash: object({ stack: amount }),
  exit: object({ ns: amount }),
  end: object({}),
});

export type AnyRecord = ReturnType<typeof recordShape>;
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
    const record = event ? undefined : tryShape(recordShape, line);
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
