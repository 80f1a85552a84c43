// How a run ended, and what its report lacks, in words.
import * as l10n from "@vscode/l10n";
import type { Baseline, Outcome, Trace, Unavailable } from "./types";
import { formatCount } from "./units";

export function describeOutcome(outcome: Outcome): string {
  switch (outcome.kind) {
    case "exited":
      return outcome.code === 0
        ? l10n.t("The program finished.")
        : l10n.t("The program exited with status {0}.", outcome.code);
    case "cancelled":
      return l10n.t("The program was stopped.");
    case "timed-out":
      return l10n.t(
        "The program was stopped at its time limit of {0} s. Look for an endless loop, or raise the limit.",
        outcome.limitSeconds,
      );
    case "crashed":
      return describeCrash(outcome.signal);
  }
}

function describeCrash(signal: string): string {
  switch (signal) {
    case "SIGSEGV":
    case "SIGBUS":
    case "0xC0000005":
      return l10n.t(
        "The program crashed on a bad memory access in host code ({0}). Look for a device pointer used on the host, an index past an array's end, or a very large local array.",
        signal,
      );
    case "0xC00000FD":
      return l10n.t("The program overflowed its stack ({0}). Move large local arrays to the heap.", signal);
    case "0xC0000135":
      return l10n.t(
        "The program could not start because a DLL is missing ({0}). Put the toolkit's bin folder on PATH.",
        signal,
      );
    case "SIGABRT":
    case "0xC0000409":
      return l10n.t(
        "The program aborted ({0}), as it does on a failed assertion, an uncaught exception or a damaged heap. Its last output may say which.",
        signal,
      );
    case "SIGFPE":
    case "0xC0000094":
      return l10n.t("The program crashed on an integer division by zero in host code ({0}).", signal);
    case "SIGKILL":
      return l10n.t(
        "The program was killed from outside ({0}). The system does that when host memory runs out.",
        signal,
      );
    default:
      return l10n.t("The program crashed ({0}).", signal);
  }
}

/** Why there is no more than the wall time, and how to get more. `detail` is shown beside it. */
export function describeUnavailable({ cause }: Unavailable): string {
  switch (cause) {
    case "turned-off":
      return l10n.t("Tracing is turned off, so there is only the wall time.");
    case "no-toolkit":
      return l10n.t(
        "No CUDA toolkit was found, so there is only the wall time. Install one to time kernels and copies.",
      );
    case "no-cupti":
      return l10n.t(
        "This toolkit has no CUPTI library, so there is only the wall time. Install the toolkit's CUPTI component (cuda-cupti-dev) to time kernels and copies.",
      );
    case "tracer-build-failed":
      return l10n.t(
        "The tracer could not be compiled, so there is only the wall time. It needs CUDA 12.0 or later and a C++17 compiler.",
      );
    case "cupti-refused":
      return l10n.t(
        "CUPTI refused to trace this run, so there is only the wall time. Check that the toolkit is no newer than the driver and supports this GPU, and that no other profiler is attached.",
      );
    case "other-profiler":
      return l10n.t(
        "Another profiler is attached to this run, and CUDA allows one at a time, so there is only the wall time.",
      );
    case "no-cuda-calls":
      return l10n.t(
        "CUDA did not start in this run, so there is nothing on the GPU to time. If the program does use CUDA, let the doctor check the environment.",
      );
    case "driver-too-old":
      return l10n.t(
        "CUDA cannot start: the driver is too old for the toolkit that built this program (error 35). Install a newer driver, or build with an older toolkit.",
      );
    case "no-trace-from-launcher":
      return l10n.t(
        "No trace came back through the launcher. Choose a trace folder that both machines see under the same path.",
      );
    case "no-sanitizer":
      return l10n.t("compute-sanitizer was not found. Install the toolkit's sanitizer component (cuda-sanitizer-api).");
    case "sanitizer-failed":
      return l10n.t("compute-sanitizer could not check this program.");
    case "no-profiler":
      return l10n.t("Nsight Compute (ncu) was not found. Install it with the toolkit, or put it on PATH.");
    case "no-counter-rights":
      return l10n.t(
        "You lack the rights to read the GPU's counters (ERR_NVGPUCTRPERM). On Linux, put 'options nvidia NVreg_RestrictProfilingToAdminUsers=0' in /etc/modprobe.d/nvidia-profiling.conf and reboot; a container needs --cap-add=SYS_ADMIN. On Windows and WSL, open NVIDIA Control Panel, enable Desktop > Developer Settings, and allow all users under Manage GPU Performance Counters.",
      );
    case "no-kernels":
      return l10n.t("The program ran no kernel, so there is nothing to profile.");
    case "profiler-failed":
      return l10n.t("Nsight Compute could not profile this program.");
  }
}

/** What the trace does not hold; empty if it is whole. */
export function describeGaps({ omitted, lostEvents, isComplete, isPagingUnknown, events }: Trace): string[] {
  const gaps: string[] = [];
  const count = omitted.reduce((total, entry) => total + entry.count, 0);
  if (count > 0)
    gaps.push(
      l10n.t(
        "The timeline holds the first {0} events. {1} more are in the counts and totals only.",
        formatCount(events.startNs.length),
        formatCount(count),
      ),
    );
  if (lostEvents > 0) gaps.push(l10n.t("Events that could not be recorded: {0}.", formatCount(lostEvents)));
  if (isPagingUnknown)
    gaps.push(l10n.t("This system does not report managed memory's page faults, so a kernel's time may include them."));
  if (!isComplete) gaps.push(l10n.t("The program ended abruptly, so its last moments may be missing from the trace."));
  return gaps;
}

export function describeBaselineProblem({ kind, name, problem }: Baseline): string | undefined {
  switch (problem) {
    case undefined:
      return undefined;
    case "not-found":
      return kind === "function"
        ? l10n.t("No speed-up: the program has no host function named '{0}'.", name)
        : l10n.t("No speed-up: the program recorded no NVTX range named '{0}'.", name);
    case "never-ran":
      return l10n.t("No speed-up: '{0}' was never called.", name);
    case "unsupported":
      return l10n.t(
        "No speed-up: timing the function '{0}' needs a program that Warpwise builds with gcc. Name an NVTX range or a command instead.",
        name,
      );
    case "failed":
      return l10n.t("No speed-up: the baseline '{0}' failed.", name);
  }
}
