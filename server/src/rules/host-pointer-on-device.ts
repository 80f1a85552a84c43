import * as l10n from "@vscode/l10n";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule } from "./support/rule";
import { bufferText } from "./support/wording";

export const hostPointerOnDevice = defineRule({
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

  *check({ trials }) {
    for (const { kernel, case: each, run } of trials) {
      for (const [key, buffer] of each.buffers) {
        const use = run.costs.find(({ site }) => site.memoryKey === key)?.site;
        if (buffer.hostAllocator !== undefined && run.footprints.get(key)?.isCertain) yield { kernel, buffer, use };
      }
    }
  },

  describe: ({ kernel, buffer, use }) => ({
    at: buffer.argument,
    message: l10n.t(
      "{0} uses {1}, which is host memory that the GPU cannot reach. Copy it to memory from cudaMalloc, or allocate it with cudaMallocManaged.",
      kernel.name,
      bufferText(buffer.name),
    ),
    related: [
      [buffer.allocation, l10n.t("allocated here")],
      [use?.span, l10n.t("the kernel uses it here")],
    ],
  }),
});
