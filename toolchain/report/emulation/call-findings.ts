// Runtime calls and launches that the emulator refused, in words.
import * as l10n from "@vscode/l10n";
import { explainRuntimeError } from "../../find/runtime-errors";
import { joinSentences } from "../../system/sentences";
import { describeLaunch } from "../launch-text";
import type { CopyDirection } from "../types";
import { formatBytes } from "../units";
import { nameOf, originOf, type FindingOf, type Verdict, type Wordings } from "./phrases";

type FailedCall = FindingOf<"failed-call">;
type Cause = Pick<Verdict, "message" | "cure">;

const KINDS: Record<CopyDirection, string> = {
  "host-to-device": "cudaMemcpyHostToDevice",
  "device-to-host": "cudaMemcpyDeviceToHost",
  "device-to-device": "cudaMemcpyDeviceToDevice",
  "host-to-host": "cudaMemcpyHostToHost",
  peer: "cudaMemcpyDefault",
};

const RELEASES: Partial<Record<string, string>> = {
  pinned: "cudaFreeHost",
  registered: "cudaHostUnregister",
  array: "cudaFreeArray",
};

export function releaseCure(object: FailedCall["object"]): string {
  return l10n.t("Release it with {0}.", RELEASES[object?.memory ?? "device"] ?? "cudaFree");
}

function wrongDirection(direction: CopyDirection = "peer"): Cause {
  return {
    message: l10n.t("Its pointers make it a {0}, which is not the kind that it was given.", KINDS[direction]),
    cure: l10n.t("The destination comes first. Correct the order of the pointers, or the kind."),
  };
}

const CAUSES: Record<NonNullable<FailedCall["problem"]>, (call: FailedCall) => Cause> = {
  freed: ({ object }) => ({ message: l10n.t("It was given {0}, which had been freed.", nameOf(object)) }),
  inside: ({ object, offset = 0 }) => ({
    message: l10n.t("Its pointer is {0} bytes from the start of {1}.", offset, nameOf(object)),
    cure: l10n.t("Pass the very pointer that the allocation gave."),
  }),
  "other-kind": ({ object }) => ({
    message: l10n.t("It cannot release {0}, which is another kind of memory.", nameOf(object)),
    cure: object?.allocatedAt ? releaseCure(object) : undefined,
  }),
  "not-allocated": () => ({ message: l10n.t("Its pointer is to ordinary host memory, which CUDA did not allocate.") }),
  overrun: ({ object, offset = 0, bytes = 0 }) => ({
    message: l10n.t(
      "It asks for {0} bytes from byte {1} of {2}, which holds {3}.",
      bytes,
      offset,
      nameOf(object),
      object?.bytes ?? 0,
    ),
    cure: l10n.t("Check the size, which is in bytes, against that of the allocation."),
  }),
  direction: ({ direction }) => wrongDirection(direction),
  null: () => ({
    message: l10n.t("It was given a null pointer."),
    cure: l10n.t("Check that the pointer was allocated, and that the allocation succeeded."),
  }),
  "not-a-symbol": () => ({
    message: l10n.t("Its symbol is no __device__ or __constant__ variable."),
    cure: l10n.t("Pass the variable itself, with no quotes and no &."),
  }),
  "memory-limit": ({ bytes = 0 }) => ({
    message: l10n.t("It asked for {0}, which would pass the emulator's memory limit.", formatBytes(bytes)),
    cure: l10n.t("Try a smaller problem, or raise the limit with --memory-limit."),
  }),
};

function failedCall(finding: FailedCall): Verdict {
  const general = explainRuntimeError(finding.code);
  const { message, cure } = finding.problem
    ? CAUSES[finding.problem](finding)
    : { ...general, message: general?.cause };
  return {
    rule: "invalid-call",
    message: joinSentences([l10n.t("{0} failed ({1}).", finding.call, finding.error), message]),
    cure,
    related: originOf(finding.object),
  };
}

export const CALL_FINDINGS: Wordings<"failed-call" | "failed-launch" | "wrong-direction"> = {
  "failed-call": failedCall,
  "failed-launch": (finding) => ({ rule: "invalid-launch", ...describeLaunch(finding) }),
  "wrong-direction": ({ call, direction }) => {
    const { message, cure } = wrongDirection(direction);
    const headline = l10n.t("{0} names the wrong direction.", call);
    return { rule: "memcpy-direction", severity: "warning", message: joinSentences([headline, message]), cure };
  },
};
