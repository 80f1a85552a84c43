// Runs a host function that nothing in sight calls, with parameters that are free to choose.
import type { FunctionDeclaration } from "../../syntax/ir";
import type { Gap } from "../facts";
import { invoke } from "../interpreter/calls";
import { OutOfBudget } from "../interpreter/machine";
import { membersNamed } from "../interpreter/names";
import { destroy } from "../interpreter/objects";
import { parameterType } from "../interpreter/overloads";
import { contentsOf, temporary, type Place } from "../interpreter/places";
import type { Program } from "../interpreter/program";
import { Scope } from "../interpreter/scope";
import { bindTemplate } from "../interpreter/templates";
import { namedType } from "../interpreter/type-resolution";
import type { Launch } from "../scenario";
import { typeKey } from "../values/types";
import { valueFrom } from "../values/value";
import { isBuffer } from "./buffers";
import type { HostFault } from "./faults";
import { findLoopWaste } from "./loop-waste";
import { HostMachine } from "./machine";
import { checkDestroyed, checkLeftBehind, checkLeftToReset } from "./leaks";
import { checkAdopted } from "./ownership";

export interface HostRoot {
  readonly declaration: FunctionDeclaration;
  /** The namespaces and the class that hold it. */
  readonly scope: readonly string[];
}

export interface HostRun {
  readonly faults: readonly HostFault[];
  readonly launches: readonly Launch[];
  readonly gaps: readonly Gap[];
  readonly entered: ReadonlySet<FunctionDeclaration>;
}

function runRoot(m: HostMachine, { declaration, scope: names }: HostRoot): void {
  const owner = m.program.isRecord(names.at(-1))
    ? namedType(
        m,
        names.map((text) => ({ text })),
      )
    : undefined;
  const record = owner?.kind === "record" ? owner : undefined;
  const scope = (m.scope = new Scope(record?.definition?.scope, record ? undefined : names));
  bindTemplate(m, scope, declaration.templateParameters, []);
  const args = declaration.parameters.map(({ name, type: syntax }, i): Place => {
    const type = parameterType(m, syntax);
    const value = valueFrom(m.isWholeProgram && i === 0 ? m.source("count") : m.parameters, type, name);
    if (value.kind === "pointer" && isBuffer(value.memory)) value.memory.isCommandLine = typeKey(type) === "char**";
    return syntax.kind === "reference" ? m.newHeapCell(name, type, value) : temporary(value);
  });
  const receiver = record && m.newHeapCell("", record, valueFrom(m.parameters, record));
  invoke(m, declaration, scope, { args, receiver });

  const destructor =
    record &&
    membersNamed(m, record, `~${record.name}`)?.declarations.find(
      (member) => member.kind === "function" && member.body,
    );
  if (!receiver || !destructor || destructor === declaration) return;
  const { length } = m.faults;
  destroy(m, receiver, destructor.span);
  // No caller in sight destroys the object just here, so only what the destructor leaves undone counts.
  m.faults.push(...m.faults.splice(length).filter(({ kind }) => kind === "mismatched-free"));
  checkDestroyed(m, contentsOf(m, receiver), destructor.nameSpan, record.name);
}

export function runHost(program: Program, root: HostRoot): HostRun {
  const m = new HostMachine(program, root.declaration);
  const gaps: Gap[] = [];
  try {
    runRoot(m, root);
    if (!m.isWholeProgram) checkLeftBehind(m);
    checkLeftToReset(m);
    checkAdopted(m);
    for (const span of m.uncheckedLaunches) m.report({ kind: "unchecked-launch", span });
    for (const waste of findLoopWaste(m.events)) m.report(waste);
  } catch (error) {
    // What was found up to there stands. A RangeError is the stack running out on very deep code.
    if (!(error instanceof OutOfBudget || error instanceof RangeError)) throw error;
    const { name, nameSpan: span } = root.declaration;
    gaps.push({ kind: error instanceof OutOfBudget ? "steps" : "depth", name, span });
  }
  return { faults: m.faults, launches: m.launches, gaps, entered: m.entered };
}
