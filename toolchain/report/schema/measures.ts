// What a benchmark, the sanitizer, the profiler and a CPU baseline add to a report.
import * as v from "valibot";
import { amount, amounts, dim3, flag, site, text } from "./fields";

export const SANITIZER_TOOLS = ["memcheck", "racecheck", "synccheck", "initcheck"] as const;
export const SANITIZER_KINDS = [
  "invalid-access",
  "misaligned-access",
  "race",
  "divergent-barrier",
  "uninitialised-read",
  "failed-call",
  "other",
] as const;

/** One value for each repeat of the program. The report's trace is that of the first. */
export const benchmarkSchema = v.object({
  wallNs: amounts,
  kernelsNs: amounts,
  copiesNs: amounts,
  /** `medianNs` is the kernel's median launch in each repeat. */
  kernels: v.array(v.object({ name: text, medianNs: amounts })),
});

/** Records of one tool about one line, merged; the thread and address are those of the first. */
const sanitizerFinding = v.object({
  tool: v.picklist(SANITIZER_TOOLS),
  kind: v.picklist(SANITIZER_KINDS),
  severity: v.picklist(["error", "warning"]),
  count: amount,
  /** The sanitizer's own words. */
  detail: text,
  kernel: v.optional(text),
  access: v.optional(v.picklist(["read", "write"])),
  bytes: v.optional(amount),
  thread: v.optional(dim3),
  block: v.optional(dim3),
  site,
  /** The other access of a race. */
  otherSite: site,
  launchSite: site,
});

export const sanitizerSchema = v.object({
  /** The tools that ran to their end. */
  tools: v.array(v.picklist(SANITIZER_TOOLS)),
  findings: v.array(sanitizerFinding),
  /** A tool found more than it was allowed to list. */
  isTruncated: flag,
});

const traffic = v.object({
  sectors: amount,
  requests: amount,
  /** The analyser's prediction of sectors per request: the least and greatest over the kernel's accesses. */
  predicted: v.optional(v.object({ min: amount, max: amount })),
});

/** Counts and times are sums over the measured launches of one kernel. */
const kernelProfile = v.object({
  name: text,
  launches: amount,
  durationNs: amount,
  dramBytes: v.optional(amount),
  peakBytesPerSecond: v.optional(amount),
  /** From 0 to 1. */
  achievedOccupancy: v.optional(amount),
  theoreticalOccupancy: v.optional(amount),
  loads: v.optional(traffic),
  stores: v.optional(traffic),
  /** In whichever precision the kernel uses most. Tensor cores are not counted. */
  arithmetic: v.optional(
    v.object({ precision: v.picklist(["fp32", "fp64"]), flops: amount, peakFlopsPerSecond: amount }),
  ),
});

export const profileSchema = v.object({
  kernels: v.array(kernelProfile),
  /** Only the first so many launches of each kernel were measured. Absent where none reached the limit. */
  launchLimit: v.optional(amount),
});

/** The CPU time that the GPU's is set against: `totalNs` over `calls`, or else a `problem`. */
export const baselineSchema = v.object({
  kind: v.picklist(["function", "range", "command"]),
  /** The function's or range's name, or the command line. */
  name: text,
  totalNs: v.optional(amount),
  calls: v.optional(amount),
  problem: v.optional(v.picklist(["not-found", "never-ran", "unsupported", "failed"])),
});
