import * as l10n from "@vscode/l10n";
import { contains } from "../syntax/walk";
import { functionAt } from "./support/code";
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
      "Both calls must be reached from one function in sight. An object that owns a buffer is followed only where its class is in sight.",
    ),
    bad: example("cudaFree(a);"),
    good: example(""),
  }),

  check: (facts) => hostFaults(facts, "double-free"),

  describe({ span, name, freed, isOwned }, facts) {
    if (isOwned) {
      const message = l10n.t(
        "The memory of {0} belongs to a smart pointer, which frees it too. Remove this call, or call reset() on the smart pointer.",
        bufferText(name),
      );
      return { at: span, message, related: [[freed, l10n.t("the smart pointer takes it over here")]] };
    }
    const owner = functionAt(facts, span);
    if (owner?.name.startsWith("~") && contains(span, freed)) {
      const message = l10n.t(
        "This destructor frees the memory of {0} twice: two objects hold the same pointer, as after a copy. Pass the object by reference, and delete or write its copy constructor and assignment. A move must set the source's pointer to nullptr.",
        bufferText(name),
      );
      return { at: span, message };
    }
    const message = l10n.t(
      "The memory of {0} has already been freed. Remove one of the calls, or set the pointer to nullptr after the first.",
      bufferText(name),
    );
    return { at: span, message, related: [[freed, l10n.t("freed here")]], subject: name };
  },
});
