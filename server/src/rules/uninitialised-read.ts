import * as l10n from "@vscode/l10n";
import type { UnsetConstant } from "../analysis/checks/constants";
import type { Unallocated } from "../analysis/checks/unallocated";
import type { ForgottenUpload, UnwrittenInput, UnwrittenResult } from "../analysis/checks/unwritten";
import type { GarbageUse, UnsharedArray } from "../analysis/device/faults";
import { clearFirst, startAtZero } from "./fixes/values";
import { INDEX, withBuffer } from "./support/examples";
import { defineRule, deviceFaults, hostFaults, isOfKind, type Found } from "./support/rule";
import { withoutWrongCopies } from "./support/sizes";
import {
  describeConstant,
  describeInKernel,
  describeInput,
  describeResult,
  describeUnallocated,
  describeUnshared,
  describeUpload,
} from "./support/unwritten-words";

const example = (...clear: string[]): string =>
  withBuffer(
    `__global__ void count(float* v) {\n  ${INDEX}\n  atomicAdd(&v[i % 4], 1.0f);\n}`,
    4,
    ...clear,
    "count<<<4, 256>>>(v);",
    "float host[n];",
    "cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);",
    "if (host[0] != 256) abort();",
  );

export const uninitialisedRead = defineRule<
  | Found<GarbageUse>
  | Found<UnsharedArray>
  | UnwrittenInput
  | ForgottenUpload
  | UnwrittenResult
  | Unallocated
  | UnsetConstant
>({
  id: "uninitialised-read",
  group: "answers",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("A value that nothing has written is used."),
    why: l10n.t(
      "Memory from `cudaMalloc`, shared memory and local variables hold whatever was there before. That is often 0, so an input that was never copied in, a sum that was never cleared or a halo that was never loaded gives zeros, or the right answer until the day it does not. A tile that lacks `__shared__` holds only what its own thread put there.",
    ),
    limits: l10n.t(
      "Loading such a value is no fault until it reaches a result. A launch whose results nobody looks at is taken for a benchmark, and draws information only if the host has filled an array like its input and never copies it. A warm-up before the input is written is fine. A buffer that code out of sight is given, or that a kernel writes where data says, counts as written, and so does one after its first five launches. A write on any path counts for all of them.",
    ),
    bad: example(),
    good: example("cudaMemset(v, 0, n * sizeof(float));"),
  }),

  check: (facts) => [
    ...deviceFaults(facts, "garbage").filter(({ fault }) => fault.source.what !== "absent-lane"),
    ...deviceFaults(facts, "unshared-array"),
    ...withoutWrongCopies(facts, [
      ...hostFaults(facts, "unwritten-input"),
      ...hostFaults(facts, "unwritten-result"),
      ...hostFaults(facts, "forgotten-upload"),
    ]),
    ...hostFaults(facts, "unallocated"),
    ...hostFaults(facts, "unset-constant"),
  ],

  describe(witness, facts) {
    if ("trial" in witness)
      return isOfKind(witness, "unshared-array") ? describeUnshared(witness) : describeInKernel(witness);
    if (witness.kind === "unset-constant") return describeConstant(witness);
    if (witness.kind === "unallocated") return describeUnallocated(witness, facts);
    if (witness.kind === "forgotten-upload") return describeUpload(witness);
    const description = witness.kind === "unwritten-input" ? describeInput(witness) : describeResult(witness);
    return { ...description, cause: witness.allocation };
  },

  fix(witness, facts) {
    if ("trial" in witness) return isOfKind(witness, "garbage") ? startAtZero(witness.fault, facts) : undefined;
    return witness.kind === "unwritten-input" ? clearFirst(witness, facts) : undefined;
  },
});
