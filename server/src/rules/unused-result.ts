import * as l10n from "@vscode/l10n";
import { copyBack } from "./fixes/values";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { withoutWrongCopies } from "./support/sizes";
import { bufferText } from "./support/wording";

const example = (...copy: string[]): string =>
  withBuffer(CLEAR, 1000, "float host[n];", "clear<<<4, 256>>>(v, n);", ...copy, "if (host[0] != 0) abort();");

export const unusedResult = defineRule({
  id: "unused-result",
  group: "answers",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("A kernel's result stays on the GPU, while the host reads its own old array."),
    why: l10n.t(
      "The host and the GPU each have their own memory. Until a result is copied back, the host's array holds what it held before the launch, and the program prints its input or zeros.",
    ),
    limits: l10n.t(
      "The host must go on to read an array of the same type and size, or a variable that never gets a value. A benchmark that ignores its output is fine, and so is a buffer that code out of sight is given. It is only information where the host may have other reasons to read the array: the program times something, the kernel prints, or another kernel's result came back before. It is also reported where the kernel's input is copied back in place of its only output.",
    ),
    bad: example(),
    good: example("cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);"),
  }),

  check: (facts) => withoutWrongCopies(facts, hostFaults(facts, "unused-result")),

  describe: ({ span, given: { name, launch }, twins: [twin], overwrite }) => ({
    at: span,
    assumes: [twin!.isSure ? "intent" : "meant-to-copy"],
    message: twin!.inputs
      ? l10n.t(
          "{0} writes {1}, and nothing reads it afterwards. The program goes on with {2}, which that kernel does not write. Check which buffer holds the result.",
          launch.kernel.at(-1)!,
          bufferText(name),
          bufferText(twin!.name),
        )
      : l10n.t(
          "{0} writes {1}, and nothing reads it afterwards. The host goes on to read {2}, which still holds its old values. Copy the result back first.",
          launch.kernel.at(-1)!,
          bufferText(name),
          bufferText(twin!.name),
        ),
    related: [
      [twin!.read, l10n.t("read here")],
      [overwrite, l10n.t("this copy overwrites the result")],
    ],
  }),

  fix: (witness, facts) => (witness.twins[0]!.isSure ? copyBack(witness, facts) : undefined),
});
