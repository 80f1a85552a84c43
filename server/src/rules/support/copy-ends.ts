// An end of a copy that is not the memory that its author had in mind. Either its direction or its size shows that.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { WrongEnd } from "../../analysis/checks/transfers";
import { hostFaults, type Description } from "./rule";

export function wrongEnds(facts: ProgramFacts, shownBy: WrongEnd["shownBy"]): WrongEnd[] {
  return hostFaults(facts, "wrong-end").filter((fault) => fault.shownBy === shownBy);
}

function messageFor({ what, name }: WrongEnd): string {
  switch (what) {
    case "pointer":
      return l10n.t("This is the address of the pointer {0}, not the memory that it points to. Drop the &.", name);
    case "vector":
      return l10n.t("This is the address of the vector {0}, not of its elements. Use {0}.data().", name);
    case "symbol":
      return l10n.t(
        "In host code, {0} names a stand-in in host memory, so this copy fails. Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol.",
        name,
      );
  }
}

export function describeEnd(fault: WrongEnd): Description {
  return { at: fault.span, message: messageFor(fault) };
}
