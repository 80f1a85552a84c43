import * as l10n from "@vscode/l10n";
import type { Race, Touch } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import type { MemorySpace } from "../../analysis/summary";
import { deviceFaults, type Found, type Remark } from "./rule";

export function racesIn(facts: ProgramFacts, space: MemorySpace): Found<Race>[] {
  return deviceFaults(facts, "race").filter(({ fault }) => fault.first.space === space);
}

export function otherAccessRemark(other: Touch, { span }: Touch): Remark | undefined {
  if (other.span === span) return undefined;
  return [
    other.span,
    other.op === "load" ? l10n.t("the other thread reads it here") : l10n.t("the other thread writes it here"),
  ];
}
