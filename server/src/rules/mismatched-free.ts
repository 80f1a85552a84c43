import * as l10n from "@vscode/l10n";
import { useMatchingFree } from "./fixes/deallocators";
import { deallocatorFor } from "../analysis/models/allocators";
import { program } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (free: string): string => program("", "float* pinned;", "cudaMallocHost(&pinned, 4096);", free);

export const mismatchedFree = defineRule({
  id: "mismatched-free",
  group: "memory",
  severity: "error",
  doc: () => ({
    summary: l10n.t(
      "Memory is freed by a function that does not go with the one that allocated it, or through a pointer into its middle.",
    ),
    why: l10n.t(
      "`free` or `delete` on memory from CUDA corrupts the heap or crashes. `cudaFree` on host memory fails, and the memory stays taken.",
    ),
    limits: l10n.t("The allocation must be in sight. Mixing `new` with `free` is left to C++ tools."),
    bad: example("delete[] pinned;"),
    good: example("cudaFreeHost(pinned);"),
  }),

  check: (facts) => hostFaults(facts, "mismatched-free"),

  describe: ({ span, name, allocator, allocation, deallocator, isInterior }) => ({
    at: span,
    subject: name,
    message: isInterior
      ? l10n.t(
          "This points into the middle of {0}, so {1} fails. Free only the pointer that {2} gave, once.",
          bufferText(name),
          deallocator,
          allocator,
        )
      : allocator === "" || allocator === "std::vector"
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

  fix: useMatchingFree,
});
