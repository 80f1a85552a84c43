import * as l10n from "@vscode/l10n";
import { program } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (second: string): string =>
  program(
    "",
    "float *a, *b;",
    "cudaMalloc(&a, 4096);",
    "cudaMalloc(&b, 4096);",
    "cudaFree(a);",
    "cudaFree(b);",
    ...(second ? [second] : []),
  );

export const doubleFree = defineRule({
  id: "double-free",
  group: "memory",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Memory is freed a second time."),
    why: l10n.t("The second call fails, or frees a newer allocation that has been given the same address."),
    limits: l10n.t(
      "Both calls must be reached from one function in sight. Copies of an object that owns a buffer are not followed.",
    ),
    bad: example("cudaFree(a);"),
    good: example(""),
  }),

  check: (facts) => hostFaults(facts, "double-free"),

  describe: ({ span, name, freed }) => ({
    at: span,
    message: l10n.t(
      "The memory of {0} has already been freed. Remove one of the calls, or set the pointer to nullptr after the first.",
      bufferText(name),
    ),
    related: [[freed, l10n.t("freed here")]],
  }),
});
