// The saved result of a run; docs/report-format.md describes it. Data only: wording is added where it is shown.
// Times are nanoseconds.
import * as v from "valibot";
import { emulationSchema } from "./emulation";
import { amount, integer, text } from "./fields";
import { baselineSchema, benchmarkSchema, profileSchema, sanitizerSchema } from "./measures";
import { traceSchema } from "./trace";

export const REPORT_FORMAT = "warpwise-report";
export const REPORT_VERSION = 1;

export const modeSchema = v.picklist(["trace", "benchmark", "sanitize", "profile", "emulate"]);

export const outcomeSchema = v.variant("kind", [
  v.object({ kind: v.literal("exited"), code: integer }),
  // `signal` is a name such as SIGSEGV, or a Windows status such as 0xC0000005.
  v.object({ kind: v.literal("crashed"), signal: text }),
  v.object({ kind: v.literal("cancelled") }),
  v.object({ kind: v.literal("timed-out"), limitSeconds: amount }),
]);

const program = v.object({
  /** The source file that was built, the Python script, or the executable where one was run as it is. */
  path: text,
  /** For a script: what started it. */
  interpreter: v.optional(text),
  /** The CMake or Make target that was built, and its project's folder. */
  target: v.optional(v.object({ name: text, project: text })),
  args: v.array(text),
  /** The source files as they were at the run, to tell when its figures have gone stale. */
  sources: v.array(v.object({ file: text, fingerprint: text })),
});

const unavailable = v.object({
  cause: v.picklist([
    "turned-off",
    "no-toolkit",
    "no-cupti",
    "tracer-build-failed",
    "cupti-refused",
    "other-profiler",
    "no-cuda-calls",
    "driver-too-old",
    "no-trace-from-launcher",
    "no-sanitizer",
    "sanitizer-failed",
    "no-profiler",
    "no-counter-rights",
    "no-kernels",
    "profiler-failed",
  ]),
  /** The tool's own words. */
  detail: v.optional(text),
});

export const reportSchema = v.object({
  format: v.literal(REPORT_FORMAT),
  version: v.literal(REPORT_VERSION),
  /** Unique, and sorts by time. */
  id: text,
  /** ISO 8601. */
  createdAt: v.pipe(
    text,
    v.check((time) => !Number.isNaN(Date.parse(time))),
  ),
  mode: modeSchema,
  program,
  outcome: outcomeSchema,
  /** From the start of the process to its end. */
  wallNs: amount,
  trace: v.optional(traceSchema),
  /** Why the mode's own part (trace, sanitizer or profile) is absent. */
  unavailable: v.optional(unavailable),
  benchmark: v.optional(benchmarkSchema),
  sanitizer: v.optional(sanitizerSchema),
  profile: v.optional(profileSchema),
  baseline: v.optional(baselineSchema),
  emulation: v.optional(emulationSchema),
});
