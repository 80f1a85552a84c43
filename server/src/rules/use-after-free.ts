import * as l10n from "@vscode/l10n";
import { program } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (...lines: string[]): string => program("", "float* v;", "cudaMalloc(&v, 4096);", ...lines);

export const useAfterFree = defineRule({
  id: "use-after-free",
  group: "memory",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Memory is used after it has been freed."),
    why: l10n.t(
      "A copy or a launch on freed memory fails, or silently works on whatever has been allocated there since.",
    ),
    limits: l10n.t(
      "The free and the use must be reached from one function in sight. Pointers stored in device memory are not followed.",
    ),
    bad: example("cudaFree(v);", "cudaMemset(v, 0, 4096);"),
    good: example("cudaMemset(v, 0, 4096);", "cudaFree(v);"),
  }),

  check: (facts) => hostFaults(facts, "use-after-free"),

  describe: ({ span, name, freed, because }) => ({
    at: span,
    assumes: [because === "guess" && "unseen-use"],
    message: l10n.t("The memory of {0} is used after it has been freed. Free it after its last use.", bufferText(name)),
    related: [[freed, l10n.t("freed here")]],
  }),
});
