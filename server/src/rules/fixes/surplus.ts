// Lets the threads past the end of the data go through a kernel with barriers: they touch no global memory, and give
// the other threads only values that change nothing.
import type { ProgramFacts } from "../../analysis/facts";
import type { Assignment, Expression, Statement } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { isNull } from "../support/code";
import type { Edits } from "./editing";
import { addendsOf, calledName, isAtomic, rootOf, subscriptsOf, variablesIn } from "./expressions";
import type { Fold } from "./folds";
import { guardStatement, guardValue } from "./guarding";
import { foldOf, startsNeutral } from "./identity";
import { Needs, type Passage } from "./needs";
import { Reach } from "./reach";
import { variableNamed } from "./scope";
import { blockNames, mayWait, mentions, varyingNames } from "./threads";

/** An assignment or an initialisation. */
interface Store {
  readonly name: string;
  readonly value: Expression;
  /** The element, in shared memory. */
  readonly place?: Expression;
  readonly statement: Statement;
}

class Escort {
  readonly edits: Edits = [];
  private readonly reach: Reach;
  private readonly needs: Needs;

  constructor(
    private readonly facts: ProgramFacts,
    private readonly passage: Passage,
  ) {
    this.reach = new Reach(facts, passage.kernel, passage.bounds);
    this.needs = new Needs(facts, passage, this.reach, () => this.refuse());
  }

  visit(statement: Statement): void {
    const { skipped } = this.passage;
    if (skipped && statement.span.first > skipped.last) return;
    const isOpen = !skipped || contains(skipped, statement.span);
    switch (statement.kind) {
      case "block":
        return statement.statements.forEach((each) => this.visit(each));
      case "declare":
        for (const each of statement.declarations)
          if (each.kind === "variable" && each.initialiser)
            this.store({ name: each.name, value: each.initialiser, statement }, isOpen);
          else if (isOpen && this.needs.neededBy(each).length > 0) this.refuse();
        return;
      case "expression":
        return this.act(statement.expression, statement, isOpen);
      case "if":
      case "loop":
        return this.branch(statement, isOpen);
      case "break":
      case "continue":
        return;
      default:
        if (isOpen && (skipped || this.reach.boundsOf(statement).length > 0)) this.refuse();
    }
  }

  private refuse(): void {
    this.edits.push(undefined);
  }

  /** A thread that leaves out a change to its contribution gives the others what it started with. */
  private mayBeLeftOut(node: IrNode): boolean {
    if (node.kind !== "assign" && node.kind !== "update") return true;
    const { reach, passage } = this;
    const name = rootOf(node.target) ?? "";
    const contributes =
      reach.exchanged.has(name) || (reach.isShared(node.target) && !mentions(node.target, reach.loaded));
    return !contributes || startsNeutral(this.facts, passage.kernel, name, node.span);
  }

  private skip(statement: Statement, condition: readonly string[]): void {
    if (!descendants(statement).every((node) => this.mayBeLeftOut(node))) this.refuse();
    this.edits.push(...guardStatement(this.facts, statement, condition.join(" && ")));
  }

  private pad({ name, value }: Store, condition: readonly string[], fold: Fold | "none" | undefined): void {
    const { kernel } = this.passage;
    // A neighbour of the last element is loaded by a thread past the end, and is still needed.
    const isShifted = (node: IrNode): boolean =>
      node.kind === "index" &&
      addendsOf(node.index).some((part) => part.sign < 0 && !mentions(part.value, varyingNames(kernel))) &&
      this.reach.boundsOf(addendsOf(node.index)[0]!.value).length > 0;
    if (!fold || this.reach.accessesIn(value).some(isShifted)) return this.refuse();
    this.edits.push(...guardValue(this.facts, name, value, condition.join(" && "), fold));
  }

  /** A value that other threads will use. */
  private contribute(store: Store): void {
    const { name, value } = store;
    const condition = this.needs.conditionFor(value);
    const fold = (): Fold | "none" | undefined => foldOf(this.facts, this.passage.kernel, name, value.span);
    if (this.reach.isPooled(value) && variablesIn(value).has(name))
      return condition.length > 0 ? this.skip(store.statement, condition) : undefined;
    if (condition.length > 0) return this.pad(store, condition, fold());
    // As when each thread counts 1. A table that the block loads together needs every thread's part.
    const isAlike =
      !isNull(value) && !this.reach.isPooled(value) && !mentions(value, varyingNames(this.passage.kernel));
    const isEach = store.place === undefined || mentions(store.place, varyingNames(this.passage.kernel));
    if (this.passage.skipped && isAlike && isEach && fold() !== "none") this.pad(store, this.needs.allBounds(), fold());
  }

  private store(store: Store, isOpen: boolean): void {
    const { reach } = this;
    const { name, value, statement } = store;
    if (mayWait(this.facts, value)) return this.exchange(value, name, isOpen);
    if (reach.exchanged.has(name)) {
      if (isOpen) this.contribute(store);
      else if (!isNull(value)) reach.depend(name, this.passage.bounds);
      if (reach.isPooled(value)) reach.pooled.add(name);
      return;
    }
    const isAddress = /pointer|reference/.test(variableNamed(this.facts, name, value.span)?.type.kind ?? "");
    const needed = isAddress || !isOpen ? [] : this.needs.neededBy(value);
    if (isOpen && descendants(value).some(isAtomic)) this.pad(store, this.needs.effectCondition(value), "none");
    else if (needed.length > 0 && statement.kind !== "declare" && variablesIn(value).has(name))
      this.skip(statement, needed);
    else if (needed.length > 0) this.pad(store, needed, "none");
    this.flow(name, value, needed.length > 0);
  }

  private flow(name: string, value: IrNode, isLoaded: boolean): void {
    const { reach } = this;
    if (isLoaded || mentions(value, reach.loaded)) reach.loaded.add(name);
    if (reach.isPooled(value)) reach.pooled.add(name);
    if (!reach.exchanged.has(name)) reach.depend(name, reach.boundsOf(value));
    else reach.loaded.delete(name);
  }

  /** All threads must take part, so the code may use nothing that a thread past the end lacks. */
  private exchange(code: Expression, result: string | undefined, isOpen: boolean): void {
    const isPosition = (name: string): boolean =>
      !this.reach.loaded.has(name) && !this.reach.exchanged.has(name) && !blockNames(this.passage.kernel).has(name);
    const lacks = descendants(code).some(
      (node) => node.kind === "name" && this.needs.untested(node).length > 0 && !isPosition(rootOf(node) ?? ""),
    );
    if (isOpen && (lacks || this.needs.neededBy(code).length > 0)) this.refuse();
    if (result) this.reach.pooled.add(result);
  }

  /** Whether a thread that used to skip this store might now overwrite another's element with it. */
  private mayClobber({ target, value }: Assignment): boolean {
    const { reach, passage } = this;
    const isStep = mentions(value, reach.exchanged) || variablesIn(value).has(rootOf(target)!);
    const isComputed = subscriptsOf(target).some(({ kind }) => kind === "binary");
    return passage.skipped !== undefined && isComputed && reach.isPooled(value) && !isStep;
  }

  private act(code: Expression, statement: Statement, isOpen: boolean): void {
    const { reach } = this;
    const target = code.kind === "assign" || code.kind === "update" ? code.target : undefined;
    const name = (target && rootOf(target)) ?? "";
    const isPlainStore = (node: Expression): node is Assignment => node.kind === "assign" && !node.operator;
    if (target?.kind === "name" && reach.isPrivate(target) && isPlainStore(code) && !variablesIn(code.value).has(name))
      return this.store({ name, value: code.value, statement }, isOpen);
    if (mayWait(this.facts, code)) return this.exchange(code, name, isOpen);
    let condition: string[];
    if (target && reach.isPrivate(target)) {
      condition = reach.exchanged.has(name) ? this.needs.conditionFor(code) : this.needs.neededBy(code);
      this.flow(name, code, condition.length > 0);
    } else if (target && reach.isShared(target)) {
      const isOwnPlace = !mentions(target, reach.loaded);
      if (isOpen && isPlainStore(code) && isOwnPlace && this.mayClobber(code)) return this.refuse();
      if (isOpen && isPlainStore(code) && isOwnPlace)
        return this.contribute({ name, value: code.value, place: target, statement });
      condition = this.needs.conditionFor(code);
    } else {
      // A helper that is handed shared memory may be what fills it.
      const mayFill =
        code.kind === "call" && !/^atomic|^printf$/.test(calledName(code)) && mentions(code, reach.shared);
      condition = mayFill ? this.needs.neededBy(code) : this.needs.effectCondition(code);
      if (isOpen && mayFill && condition.length > 0) return this.refuse();
    }
    if (isOpen && condition.length > 0) this.skip(statement, condition);
  }

  private branch(statement: Extract<Statement, { kind: "if" | "loop" }>, isOpen: boolean): void {
    const { reach } = this;
    const { init, condition } = statement;
    const heads = [init, condition].filter((each) => each !== undefined);
    const turnsOnData = heads.some((head) => mentions(head, reach.loaded) || this.needs.neededBy(head).length > 0);
    if (isOpen && turnsOnData) return this.skipWhole(statement, heads);
    if (init) this.visit(init);
    const arms = statement.kind === "if" ? [statement.then, statement.otherwise] : [statement.body];
    this.needs.within(statement, () => arms.forEach((arm) => arm && this.visit(arm)));
  }

  /** Their data would decide what they do here, so they do none of it. */
  private skipWhole(statement: Statement, heads: readonly IrNode[]): void {
    const { reach } = this;
    const writes = descendants(statement).filter((node) => node.kind === "assign" || node.kind === "update");
    const fills = writes.some(
      (node) =>
        node.kind === "assign" && !node.operator && reach.isShared(node.target) && !mentions(node.target, reach.loaded),
    );
    const leaves = descendants(statement).some(({ kind }) => kind === "return" || kind === "goto");
    const condition = [...new Set(heads.flatMap((head) => this.needs.conditionFor(head)))];
    const inside = this.passage.skipped
      ? this.needs.allBounds()
      : this.needs.untested(statement).map(({ text }) => text);
    if (fills || leaves) this.refuse();
    if (condition.length > 0) this.skip(statement, [...new Set([...inside, ...condition])]);
    for (const { target } of writes) if (reach.isPrivate(target)) this.flow(rootOf(target)!, statement, true);
  }
}

/** Holds an undefined edit where that cannot be done with certainty. */
export function escortSurplus(facts: ProgramFacts, passage: Passage): Edits {
  const escort = new Escort(facts, passage);
  escort.visit(passage.kernel.body!);
  return escort.edits;
}
