import * as l10n from "@vscode/l10n";
import { explainRuntimeError } from "../find/runtime-errors";
import { kernelLabel } from "./kernel-labels";
import type { Dim3, SanitizerFinding } from "./types";

function position(index: Dim3 | undefined): string {
  if (!index) return "?";
  return index[1] === 0 && index[2] === 0 ? String(index[0]) : `(${index.join(", ")})`;
}

/** A finding of compute-sanitizer in plain words; its own words where we have no better. */
export function describeFinding(finding: SanitizerFinding, isScript = false): { message: string; cure?: string } {
  const { kind, detail, access, bytes } = finding;
  const kernel = kernelLabel(finding.kernel ?? "?");
  const [thread, block] = [position(finding.thread), position(finding.block)];
  const isKnownAccess = finding.thread !== undefined && bytes !== undefined;
  if (kind === "invalid-access" && isKnownAccess)
    return {
      message:
        access === "write"
          ? l10n.t(
              "Thread {0} of block {1} in '{2}' writes {3} bytes outside its memory.",
              thread,
              block,
              kernel,
              bytes,
            )
          : l10n.t(
              "Thread {0} of block {1} in '{2}' reads {3} bytes outside its memory.",
              thread,
              block,
              kernel,
              bytes,
            ),
      cure: l10n.t("Check the index against the array's size, and that the pointer is to live GPU memory."),
    };
  if (kind === "misaligned-access" && isKnownAccess)
    return {
      message: l10n.t(
        "Thread {0} of block {1} in '{2}' accesses {3} bytes at an address that is no multiple of {3}.",
        thread,
        block,
        kernel,
        bytes,
      ),
      cure: l10n.t("Look for a cast to a wider type, such as float4 or double."),
    };
  if (kind === "uninitialised-read" && isKnownAccess)
    return {
      message: l10n.t(
        "Thread {0} of block {1} in '{2}' reads GPU memory that nothing has written.",
        thread,
        block,
        kernel,
      ),
      cure: isScript
        ? l10n.t("empty does not clear an array. Use zeros, or write every element first.")
        : l10n.t("cudaMalloc does not clear memory. Copy data in first, or use cudaMemset."),
    };
  if (kind === "race")
    return {
      message: l10n.t(
        "Threads of '{0}' use the same shared memory with no barrier between them, and at least one writes.",
        kernel,
      ),
      cure: l10n.t("Put __syncthreads() between the two accesses, or use an atomic."),
    };
  if (kind === "divergent-barrier")
    return {
      message: l10n.t("Thread {0} of block {1} in '{2}' misuses a barrier ({3}).", thread, block, kernel, detail),
      cure: l10n.t(
        "Every thread of the block must reach __syncthreads(), and a warp function's mask must name exactly the lanes that call it.",
      ),
    };
  if (kind === "failed-call")
    return { message: detail, cure: explainRuntimeError(/cudaError\w+/.exec(detail)?.[0] ?? "")?.cure };
  return { message: finding.kernel ? l10n.t("The kernel '{0}' went wrong here: {1}.", kernel, detail) : detail };
}
