// What running one kernel, and tuning it, leave behind; docs/kernels.md describes both. Times are nanoseconds.
import * as v from "valibot";
import { amount, dim3, flag, integer, text, type Parsed } from "../report/schema/fields";
import { reportSchema } from "../report/schema/report";

export const KERNEL_RUN_FORMAT = "warpwise-kernel";
export const TUNING_FORMAT = "warpwise-tuning";

const texts = v.record(text, text);
const timing = v.object({ medianNs: amount, spreadNs: amount, samples: amount });

const subject = {
  version: v.literal(1),
  createdAt: text,
  name: text,
  file: text,
  line: amount,
  /** The files as they were, to tell when the figures have gone stale. */
  sources: v.array(v.object({ file: text, fingerprint: text })),
  /** Absent for a run on the CPU. */
  gpu: v.optional(v.object({ name: text, peakBytesPerSecond: amount })),
  /** Each number and template argument that the call was given. */
  values: v.array(v.object({ name: text, text, origin: v.picklist(["program", "assumed", "user"]), isDerived: flag })),
  buffers: v.array(v.object({ name: text, type: text, count: amount, isRead: flag, isWritten: flag })),
  /** Of every buffer, read and written once. Absent where data decides which elements are touched. */
  bytes: v.optional(amount),
  notes: v.array(text),
  caveat: v.optional(text),
};

const outputCheck = v.object({
  buffer: text,
  /** `total` compares what the elements add up to; `sorted` leaves their order out. */
  method: v.picklist(["elements", "total", "sorted"]),
  count: amount,
  wrong: amount,
  /** Relative; 0 for whole numbers. */
  tolerance: amount,
  /** Elements that are not a number on both sides, and so prove nothing. */
  undefinedOnBothSides: amount,
  first: v.optional(
    v.object({
      index: integer,
      field: text,
      /** As text, since JSON has no NaN. */
      actual: text,
      expected: text,
      position: v.optional(v.object({ row: integer, column: integer })),
      writer: v.optional(v.object({ kernel: text, block: dim3, thread: dim3 })),
    }),
  ),
  /** The table, shrunk to `columns` cells a row. Each cell is the share of its elements that are wrong. */
  map: v.optional(v.object({ width: amount, height: amount, columns: amount, cells: v.array(amount) })),
});

const check = v.object({
  against: v.picklist(["host", "kernel", "pinned"]),
  /** The function, or the time of the pinned run. */
  name: text,
  outputs: v.array(outputCheck),
  /** Why nothing could be compared. */
  problem: v.optional(text),
  /** The reference's, where it ran on the same GPU. */
  timing: v.optional(timing),
});

export const kernelRunSchema = v.object({
  format: v.literal(KERNEL_RUN_FORMAT),
  ...subject,
  launch: v.optional(v.object({ grid: dim3, block: dim3, sharedBytes: amount })),
  /** The harness as a whole, with the emulator's findings if it ran on the CPU. */
  run: reportSchema,
  /** Why there are no outputs. */
  failure: v.optional(text),
  timing: v.optional(timing),
  outputs: v.array(v.object({ buffer: text, first: v.array(text) })),
  checks: v.array(check),
});

const variant = v.object({
  choices: texts,
  /** `right` has the first variant's output, and a timing if it ran on a GPU. */
  status: v.picklist(["waiting", "dropped", "not-built", "failed", "hung", "wrong", "right"]),
  reason: v.optional(text),
  launch: v.optional(v.object({ grid: dim3, block: dim3, sharedBytes: amount })),
  timing: v.optional(timing),
});

export const tuningSchema = v.object({
  format: v.literal(TUNING_FORMAT),
  ...subject,
  /** The first is the code as it stands. */
  variants: v.pipe(v.array(variant), v.minLength(1)),
  /** The index of the fastest that is right. */
  best: v.optional(amount),
  /** Of the best over the first. */
  speedup: v.optional(amount),
  elapsedNs: amount,
});

export type Timing = Parsed<typeof timing>;
export type OutputCheck = Parsed<typeof outputCheck>;
export type KernelCheck = Parsed<typeof check>;
export type KernelRun = Parsed<typeof kernelRunSchema>;
export type TunedVariant = Parsed<typeof variant>;
export type Tuning = Parsed<typeof tuningSchema>;
