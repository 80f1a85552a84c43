// Puts the host's machine, the models and the checks together, for one function.
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
import { startChecks, type Suspicion } from "./checks";
import type { Gap } from "./facts";
import { isStuck } from "./host/evidence";
import { HostMachine } from "./host/machine";
import type { HostRoot } from "./host/roots";
import { runRoot } from "./host/run";
import { OutOfBudget } from "./interpreter/machine";
import type { Program } from "./interpreter/program";
import { MODELS } from "./models";
import type { Launch } from "./scenario";

export interface HostRun {
  readonly root: FunctionDeclaration;
  readonly suspicions: readonly Suspicion[];
  readonly launches: readonly Launch[];
  readonly gaps: readonly Gap[];
  /** The functions that need no run of their own. */
  readonly checked: readonly FunctionDeclaration[];
  /** Those whose bodies, and not just their signatures, the run rests on. */
  readonly read: ReadonlySet<Declaration>;
}

export function runHost(program: Program, root: HostRoot): HostRun {
  const m = new HostMachine(program, root.declaration, MODELS);
  const suspicions = startChecks(m);
  let limit: "steps" | "depth" | undefined;
  try {
    runRoot(m, root);
    m.end();
  } catch (error) {
    // What was found up to there stands. A RangeError is the stack running out on very deep code.
    if (!(error instanceof OutOfBudget || error instanceof RangeError)) throw error;
    limit = error instanceof OutOfBudget ? "steps" : "depth";
  }
  limit ??= m.passing.isShortOfSteps || isStuck(m) ? "steps" : m.isTooDeep ? "depth" : undefined;
  const gaps = [...m.sites.untried].map(([name, span]): Gap => ({ kind: "launches", name, span }));
  if (limit) gaps.push({ kind: limit, name: root.declaration.name, span: root.declaration.nameSpan });
  const checked = [...m.entered].filter((each) => !m.unfinished.has(each));
  return {
    root: root.declaration,
    suspicions,
    launches: m.sites.launches,
    gaps,
    checked,
    read: new Set([...m.entered, ...m.examined]),
  };
}
