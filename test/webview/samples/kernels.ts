import type { KernelState } from "../../../client/src/harness/state";
import { recordedKernelReport } from "../../harness/recorded";
import type { Scene } from "../harness/panel";

const IDLE: KernelState = {
  ...{ isTrusted: true, hasNoGpu: false, isRunStale: false, isTuningStale: false },
  ...{ tab: "run", activity: { kind: "idle" }, wishes: { values: {} }, references: ["transposeOnHost"], printed: "" },
};
const KNOBS = [
  { name: "block", kind: "block", current: "8x8", suggested: ["8x8", "16x16", "32x8"], isUsual: false },
  { name: "TILE", kind: "constant", current: "8", suggested: ["4", "8", "16", "32"], isUsual: true },
] as const;

const scene = (state: Partial<KernelState>): Scene => ({
  page: "kernel",
  messages: [{ type: "kernel", state: { ...IDLE, ...state } }],
});

function ran(name: string) {
  const run = recordedKernelReport(name);
  return scene({ kernel: run, call: run, run });
}

function tuned(name: string) {
  const tuning = recordedKernelReport(name);
  return scene({ kernel: tuning, tab: "tune", tuning, tunable: { call: tuning, knobs: KNOBS } });
}

export const KERNEL_SCENES: Record<string, Scene> = {
  "kernel-none": scene({}),
  "kernel-wrong": ran("kernel-wrong"),
  "kernel-faster": ran("kernel-faster"),
  "kernel-tuned": tuned("tuning-transpose"),
  "kernel-planted": tuned("tuning-planted"),
};
