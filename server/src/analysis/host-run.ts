// Puts the host's machine, the models and the checks together, for one function.
import type { FunctionDeclaration } from "../syntax/ir";
import { startChecks, type Suspicion } from "./checks";
import type { Gap } from "./facts";
import { HostMachine } from "./host/machine";
import type { HostRoot } from "./host/roots";
import { runRoot } from "./host/run";
import { OutOfBudget } from "./interpreter/machine";
import type { Program } from "./interpreter/program";
import { MODELS } from "./models";
import type { Launch } from "./scenario";

export interface HostRun {
  readonly suspicions: readonly Suspicion[];
  readonly launches: readonly Launch[];
  readonly gaps: readonly Gap[];
  readonly entered: ReadonlySet<FunctionDeclaration>;
}

export function runHost(program: Program, root: HostRoot): HostRun {
  const m = new HostMachine(program, root.declaration, MODELS);
  const suspicions = startChecks(m);
  const gaps: Gap[] = [];
  try {
    runRoot(m, root);
    m.end();
  } catch (error) {
    // What was found up to there stands. A RangeError is the stack running out on very deep code.
    if (!(error instanceof OutOfBudget || error instanceof RangeError)) throw error;
    const { name, nameSpan: span } = root.declaration;
    gaps.push({ kind: error instanceof OutOfBudget ? "steps" : "depth", name, span });
  }
  return { suspicions, launches: m.sites.launches, gaps, entered: m.entered };
}
