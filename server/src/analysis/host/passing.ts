// Which calls a long run does not enter, so that it stays quick and still reaches its own end.
import type { FunctionDeclaration } from "../../syntax/ir";
import { namesReleasedBy } from "../escapes";
import { nodesOfKind } from "../../syntax/walk";
import { isOpenLookUp } from "../interpreter/tables";
import { onceEach } from "../../source/remembering";
import { namesIn } from "../interpreter/shapes";
import { Extremes } from "../extremes";
import type { CallSite } from "../interpreter/calls";
import { containerOf, forget, read, type Place } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { templateKey } from "../interpreter/templates";
import { constantOf } from "../values/scalar";
import type { VariablePlace } from "../values/value";
import { isStuck } from "./evidence";
import type { Host } from "./host";

const LONG_RUN_STEPS = 6_000;
/** Up to here, a run enters even what has nothing to do with the GPU. */
const PLAIN_RUN_STEPS = 3_000;
const COSTLY_CALL_STEPS = 100;
/** A function that has brought nothing new gets this many more runs, under other templates or extreme values. */
const IDLE_RUNS = 4;

const mayUseGpu = onceEach(
  (declaration: FunctionDeclaration) =>
    [...namesIn(declaration)].some((name) => /^(cu|nccl)/.test(name)) || nodesOfKind(declaration, "launch").length > 0,
);

/** It returns nothing and has a loop: it reads a file, say. */
const isChore = onceEach(
  (declaration: FunctionDeclaration) =>
    declaration.returns.kind === "named" &&
    declaration.returns.name.at(-1)!.text === "void" &&
    nodesOfKind(declaration, "loop").length > 0,
);

interface Record {
  /** Since it last brought news. */
  idleRuns: number;
  idleSteps: number;
  readonly extremes: Extremes;
  readonly instances: Set<string>;
  /** What it wrote that outlives calls. */
  readonly writes: Map<string, VariablePlace>;
}

export class Passing {
  /** Some code that might have told something was passed over. */
  isShortOfSteps = false;
  private readonly records = new Map<FunctionDeclaration, Record>();
  private readonly writes: VariablePlace[] = [];

  constructor(private readonly m: Host) {}

  noteWrite(place: VariablePlace): void {
    if (place.cell.initial && place.cell.name) this.writes.push(place);
  }

  passesOver(declaration: FunctionDeclaration, call: CallSite): boolean {
    const { m } = this;
    const record = this.records.get(declaration);
    // Where nothing can be shown any more, a function is better checked on its own.
    if (isStuck(m)) return (this.isShortOfSteps = true);
    if (record && this.isRoutine(record, call)) {
      for (const place of record.writes.values()) forget(m, place);
      return true;
    }
    if (m.steps > PLAIN_RUN_STEPS && isChore(declaration) && this.leavesGpuAlone(declaration)) return true;
    if (isOpenLookUp(m, declaration, call) && this.leavesGpuAlone(declaration)) return true;
    if (m.steps <= m.budget / 2) return false;
    // Past half its budget it enters only what frees memory.
    m.examined.add(declaration);
    const isLeftOut = namesReleasedBy(declaration).size === 0;
    this.isShortOfSteps ||= isLeftOut;
    return isLeftOut;
  }

  enter(declaration: FunctionDeclaration, run: () => Place): Place {
    const { m } = this;
    const { steps, news } = m;
    const { length } = this.writes;
    const result = run();
    if (isStuck(m)) m.unfinished.add(declaration);
    const cost = m.steps - steps;
    let record = this.records.get(declaration);
    if (!record && cost <= COSTLY_CALL_STEPS) return result;
    record ??= { idleRuns: 0, idleSteps: 0, extremes: new Extremes(), instances: new Set(), writes: new Map() };
    this.records.set(declaration, record);
    for (const place of this.writes.slice(length).map(containerOf)) {
      const path = place.steps.map(({ key }) => (typeof key === "string" ? key : "[]"));
      if (!m.variables.statics.has(place.cell)) record.writes.set(`${identityOf(place.cell)} ${path.join()}`, place);
    }
    if (m.news !== news) record.idleRuns = record.idleSteps = 0;
    else if (cost > COSTLY_CALL_STEPS)
      [record.idleRuns, record.idleSteps] = [record.idleRuns + 1, record.idleSteps + cost];
    return result;
  }

  /** It never comes to the GPU, nor to a variable outside it. */
  private leavesGpuAlone(declaration: FunctionDeclaration): boolean {
    const { m } = this;
    if (declaration.scope.length > 0 || !m.program.named(declaration.name).includes(declaration)) return false;
    const reached = new Set([declaration]);
    for (const each of reached) {
      m.examined.add(each);
      if (mayUseGpu(each)) return false;
      for (const named of [...namesIn(each)].flatMap((name) => m.program.everyNamed(name))) {
        if (named.kind === "variable" && !named.isConstant && m.program.variablesNamed(named.name).length > 0)
          return false;
        if (named.kind === "function" && named.body) reached.add(named);
      }
    }
    return true;
  }

  private isRoutine(record: Record, { args, templateArguments }: CallSite): boolean {
    const { m } = this;
    const values = args.map((arg) => (arg.kind === "memory" ? undefined : read(m, arg)));
    const numbers = values.map((value) => (value?.kind === "number" ? constantOf(value.scalar) : undefined) ?? NaN);
    const functions = values.flatMap((value) => (value?.kind === "function" ? { kind: "value" as const, value } : []));
    const instance = templateKey([...templateArguments, ...functions]);
    const isNovel = record.extremes.widen(numbers) || !record.instances.has(instance);
    record.instances.add(instance);
    if (m.steps <= LONG_RUN_STEPS || record.idleRuns === 0) return false;
    return !isNovel || record.idleRuns >= IDLE_RUNS || record.idleSteps > LONG_RUN_STEPS;
  }
}
