import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { LoopWaste } from "../../analysis/checks/loops";
import { hostFaults, type Description } from "./rule";

export function loopWaste(facts: ProgramFacts, ...kinds: LoopWaste["what"][]): LoopWaste[] {
  return hostFaults(facts, "loop-waste").filter(({ what }) => kinds.includes(what));
}

export function inLoop({ span, loop }: LoopWaste, message: string): Description {
  return { at: span, message, related: [[{ ...loop, last: loop.first }, l10n.t("in this loop")]] };
}
