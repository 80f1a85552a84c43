import * as l10n from "@vscode/l10n";
import type { WrongDirection, WrongEnd } from "../analysis/checks/transfers";
import { mendCopy, mistakeIn } from "./fixes/copies";
import { describeEnd, wrongEnds } from "./support/copy-ends";
import { withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

const example = (direction: string): string =>
  withBuffer("", 256, "float host[n] = {};", `cudaMemcpy(v, host, sizeof host, ${direction});`);

export const memcpyDirection = defineRule<WrongDirection | WrongEnd>({
  id: "memcpy-direction",
  group: "host",
  severity: "error",
  hidesContents: true,
  doc: () => ({
    summary: l10n.t("A copy's direction contradicts where its pointers are."),
    why: l10n.t(
      "`cudaMemcpy` takes the destination first. With the pointers or the direction the wrong way round, the behaviour is undefined: the copy fails, or overwrites the data it should have fetched.",
    ),
    limits: l10n.t("It must be in sight where a pointer was allocated. Managed memory goes with any direction."),
    bad: example("cudaMemcpyDeviceToHost"),
    good: example("cudaMemcpyHostToDevice"),
  }),

  check: (facts) => [...hostFaults(facts, "wrong-direction"), ...wrongEnds(facts, "direction")],

  describe(fault, facts) {
    if (fault.kind === "wrong-end") return describeEnd(fault);
    const { span, given, name, role, side, wanted, allocation } = fault;
    const buffer = bufferText(name);
    const problem =
      role === "source"
        ? side === "Host"
          ? l10n.t("The source, {0}, is host memory, but the direction is {1}.", buffer, given)
          : l10n.t("The source, {0}, is device memory, but the direction is {1}.", buffer, given)
        : side === "Host"
          ? l10n.t("The destination, {0}, is host memory, but the direction is {1}.", buffer, given)
          : l10n.t("The destination, {0}, is device memory, but the direction is {1}.", buffer, given);
    const mistake = mistakeIn(facts, fault);
    return {
      at: span,
      message:
        mistake === "order"
          ? l10n.t("{0} Swap the two pointers: the destination comes first.", problem)
          : mistake === "direction"
            ? l10n.t("{0} Use {1}.", problem, wanted)
            : l10n.t("{0} Use {1}, or check the order: the destination comes first.", problem, wanted),
      related: [[allocation, l10n.t("allocated here")]],
    };
  },

  fix: mendCopy,
});
