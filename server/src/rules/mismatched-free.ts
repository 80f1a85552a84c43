import * as l10n from "@vscode/l10n";
import { deallocatorFor } from "./support/allocators";
import { expressionAt, fixOf, replace, sourceOf } from "./support/editing";
import { program } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (free: string): string => program("", "float* pinned;", "cudaMallocHost(&pinned, 4096);", free);

export const mismatchedFree = defineRule({
  id: "mismatched-free",
  group: "memory",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Memory is freed by a function that does not go with the one that allocated it."),
    why: l10n.t(
      "`free` or `delete` on memory from CUDA corrupts the heap or crashes. `cudaFree` on host memory fails, and the memory stays taken.",
    ),
    limits: l10n.t("The allocation must be in sight. Mixing `new` with `free` is left to C++ tools."),
    bad: example("delete[] pinned;"),
    good: example("cudaFreeHost(pinned);"),
  }),

  check: (facts) => hostFaults(facts, "mismatched-free"),

  describe: ({ span, name, allocator, allocation, deallocator }) => ({
    at: span,
    message:
      allocator === "" || allocator === "std::vector"
        ? l10n.t(
            "{0} cannot free {1}, which is host memory that frees itself. Pass it the device pointer.",
            deallocator,
            bufferText(name),
          )
        : l10n.t(
            "The memory of {0} comes from {1}, so {2} cannot free it. Use {3}.",
            bufferText(name),
            allocator,
            deallocator,
            deallocatorFor(allocator),
          ),
    related: [[allocation, l10n.t("allocated here")]],
  }),

  fix({ span, allocator }, facts) {
    const node = allocator.startsWith("cuda") ? expressionAt(facts, span) : undefined;
    const pointer = sourceOf(
      facts,
      node?.kind === "delete" ? node.operand.span : node?.kind === "call" ? node.args[0]?.span : undefined,
    );
    const free = deallocatorFor(allocator);
    return fixOf(l10n.t("Use {0}", free), true, replace(facts, span, pointer && `${free}(${pointer})`));
  },
});
