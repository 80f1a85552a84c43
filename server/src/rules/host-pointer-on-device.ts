import * as l10n from "@vscode/l10n";
import { definitionsOf } from "../analysis/declarations";
import type { ProgramFacts } from "../analysis/facts";
import type { InnerHostPointer } from "../analysis/checks/residence";
import { SYMBOL } from "../analysis/host/launching/arguments";
import { useOfInnerPointer } from "../analysis/checks/residence";
import { TENSOR_ALLOCATOR } from "../analysis/models/allocators";
import type { PassedBuffer } from "../analysis/scenario";
import type { Span } from "../syntax/ir";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule, hostFaults, type Description } from "./support/rule";
import { bufferText } from "./support/wording";

/** A launch's argument that is itself a pointer to host memory. */
interface HostArgument {
  readonly kind: "host-argument";
  readonly kernel: string;
  readonly buffer: PassedBuffer;
  readonly use?: Span;
}

function argumentMessage({ kernel, buffer }: HostArgument): string {
  const name = bufferText(buffer.name);
  switch (buffer.hostAllocator) {
    case SYMBOL:
      return l10n.t(
        "In host code, {1} names a stand-in in host memory, which {0} cannot reach. Let the kernel name the variable itself, or pass what cudaGetSymbolAddress gives.",
        kernel,
        name,
      );
    case TENSOR_ALLOCATOR.name:
      return l10n.t(
        "{0} uses {1}, a tensor on the CPU, which the GPU cannot reach. Make it with the options() of a tensor on the GPU, or move it there first.",
        kernel,
        name,
      );
    default:
      return l10n.t(
        "{0} uses {1}, which is host memory that the GPU cannot reach. Copy it to memory from cudaMalloc, or allocate it with cudaMallocManaged.",
        kernel,
        name,
      );
  }
}

function describeArgument(witness: HostArgument): Description {
  const { buffer, use } = witness;
  return {
    at: buffer.argument,
    message: argumentMessage(witness),
    related: [
      [buffer.allocation, l10n.t("allocated here")],
      [use, l10n.t("the kernel uses it here")],
    ],
  };
}

function describeInner(fault: InnerHostPointer, { unit }: ProgramFacts): Description {
  const { span, kernel, position, name, field, allocation } = fault;
  return {
    at: span,
    message: field
      ? l10n.t(
          "{0} uses the field {1} of {2}, which still points to host memory: copying a struct does not copy what it points to. Set the field to memory from cudaMalloc before the copy.",
          kernel,
          field,
          bufferText(name),
        )
      : l10n.t(
          "{0} uses the pointers in {1}, which still point to host memory: copying a table does not copy its rows. Allocate each row with cudaMalloc, or use one flat array.",
          kernel,
          bufferText(name),
        ),
    related: [
      [allocation, l10n.t("allocated here")],
      [
        useOfInnerPointer(definitionsOf(unit, fault.kernel)[0]!, position, field)?.span,
        l10n.t("the kernel uses it here"),
      ],
    ],
  };
}

export const hostPointerOnDevice = defineRule<HostArgument | InnerHostPointer>({
  id: "host-pointer-on-device",
  group: "host",
  severity: "error",
  doc: () => ({
    summary: l10n.t("A kernel uses a pointer to ordinary host memory."),
    why: l10n.t(
      "Most GPUs cannot reach memory from `malloc`, `new`, a `std::vector` or the stack. The kernel dies of an illegal address, which a later call reports.",
    ),
    limits: l10n.t(
      "The kernel must be in sight and use the pointer. It is wrong on systems with HMM or ATS, where the GPU can reach all host memory; turn it off there.",
    ),
    bad: withBuffer(CLEAR, 256, "float host[n];", "clear<<<1, n>>>(host, n);"),
    good: withBuffer(CLEAR, 256, "clear<<<1, n>>>(v, n);"),
  }),

  *check(facts) {
    for (const { kernel, case: each, run } of facts.trials) {
      for (const [key, buffer] of each.buffers) {
        if (buffer.hostAllocator === undefined || !run.footprints.get(key)?.isCertain) continue;
        const use = run.costs.find(({ site }) => site.memoryKey === key)?.site.span;
        yield { kind: "host-argument", kernel: kernel.name, buffer, use };
      }
    }
    yield* hostFaults(facts, "inner-host-pointer");
  },

  describe: (witness, facts) =>
    witness.kind === "host-argument" ? describeArgument(witness) : describeInner(witness, facts),
});
