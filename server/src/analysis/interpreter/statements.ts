import type { Assembly, Block, Expression, If, Return, Span, Statement, Switch } from "../../syntax/ir";
import { and } from "../values/scalar";
import { numberValue, valueFrom, type NumberValue } from "../values/value";
import { BOOL } from "../values/types";
import { asNumber, convert } from "./conversions";
import { declare } from "./declarations";
import { conditionOf, evaluate, forgetNames, placeOf } from "./expressions";
import { runLoop, runRangeLoop } from "./loops";
import type { JumpTarget, Machine } from "./machine";
import { needsDestruction } from "./objects";
import { arithmetic } from "./operators";
import { addressOf, read, write } from "./places";
import { Scope } from "./scope";
import { deadState, type State } from "./state";

/** PTX that may order threads or move data behind the analysis's back. */
const SYNCHRONISING_ASSEMBLY = /\bbar\b|barrier|fence|wait|arrive/;

export function execute(m: Machine, statement: Statement): void {
  m.tick();
  switch (statement.kind) {
    case "declare":
      for (const declaration of statement.declarations) declare(m, declaration);
      return;
    case "expression":
      // `(void)x;` and a call's unused result read nothing.
      return void placeOf(m, statement.expression);
    case "block":
      return inNewScope(m, executeBlock, statement);
    case "if":
      return inNewScope(m, executeIf, statement);
    case "loop":
      return inNewScope(m, runLoop, statement);
    case "range-loop":
      return inNewScope(m, runRangeLoop, statement);
    case "switch":
      return inNewScope(m, executeSwitch, statement);
    case "break":
    case "continue":
      return jump(m, statement.kind);
    case "return":
      return executeReturn(m, statement);
    case "throw":
      m.onThrow?.(m.frame!, statement.span);
      return m.stop();
    case "goto": {
      const gotos = (m.frame!.gotos ??= new Map<string, State[]>());
      if (!gotos.has(statement.label)) gotos.set(statement.label, []);
      return m.park(gotos.get(statement.label)!);
    }
    case "label":
      return m.resume(m.frame!.gotos?.get(statement.label) ?? []);
    case "try":
      return m.attempt ? m.attempt(statement) : execute(m, statement.body);
    case "asm":
      return executeAssembly(m, statement);
    case "unreadable":
      return forgetNames(m, statement.names);
  }
}

function executeAssembly(m: Machine, statement: Assembly): void {
  const inputs = statement.inputs.map((input) => evaluate(m, input));
  const isUnderstood = m.assembly?.(statement, inputs);
  for (const output of statement.outputs.map((expression) => placeOf(m, expression))) {
    write(m, output, valueFrom(m.unknown, output.type));
  }
  if (!isUnderstood && SYNCHRONISING_ASSEMBLY.test(statement.code)) m.onUnseenCode?.();
}

function executeBlock(m: Machine, { statements }: Pick<Block, "statements">): void {
  for (const statement of statements) if (m.state.isLive || statement.kind === "label") execute(m, statement);
}

export function inNewScope<Node>(m: Machine, run: (m: Machine, node: Node) => void, node: Node): void {
  const { scope, stackSize } = m;
  m.scope = new Scope(scope);
  run(m, node);
  unwind(m, scope);
  m.scope = scope;
  m.stackSize = stackSize;
}

/** Runs the destructors of every scope inside `outer`. */
function unwind(m: Machine, outer: Scope): void {
  for (let scope = m.scope; scope !== outer; scope = scope.parent!)
    scope.cleanups?.toReversed().forEach((cleanUp) => cleanUp());
}

function executeIf(m: Machine, statement: If): void {
  const { init, then, otherwise } = statement;
  if (init) execute(m, init);
  const condition = conditionOf(m, statement.condition);
  const { span } = statement.condition;
  m.structured(statement, () => {
    const { scalar } = condition;
    if (scalar !== 0 && scalar !== 1)
      return m.branch(condition, span, () => execute(m, then), otherwise && (() => execute(m, otherwise)));
    if (!m.state.isLive) return;
    m.onCondition?.(condition, span);
    const taken = scalar === 1 ? then : otherwise;
    if (taken) execute(m, taken);
  });
}

function executeSwitch(m: Machine, statement: Switch): void {
  m.structured(true, () => executeCases(m, statement));
}

function executeCases(m: Machine, { value, cases }: Switch): void {
  const chosen = asNumber(m, evaluate(m, value));
  const entries = cases.map((each) => {
    if (!each.value) return undefined;
    const compare = (operator: "==" | ">=" | "<=", bound: Expression): NumberValue =>
      arithmetic(m, operator, chosen, asNumber(m, evaluate(m, bound)), bound.span);
    const low = compare(each.last ? ">=" : "==", each.value);
    const high = each.last ? compare("<=", each.last) : undefined;
    const matches = numberValue(BOOL, high ? and(low.scalar, high.scalar) : low.scalar, low.basis | (high?.basis ?? 0));
    const rest = m.split(matches, value.span);
    const entry = m.state;
    m.state = rest;
    return entry;
  });
  const unmatched = m.state;
  const target: JumpTarget = { scope: m.scope, breaks: [] };
  const { stackSize } = m;
  m.state = deadState();
  m.frame!.targets.push(target);
  cases.forEach((each, i) => {
    m.join(entries[i] ?? unmatched);
    executeBlock(m, each);
  });
  m.frame!.targets.pop();
  m.stackSize = stackSize;
  if (!entries.includes(undefined)) m.join(unmatched);
  m.resume(target.breaks);
}

function jump(m: Machine, kind: "break" | "continue"): void {
  const target = m.frame!.targets.findLast(({ continues }) => kind === "break" || continues);
  if (!target) return m.stop();
  unwind(m, target.scope);
  m.park(kind === "break" ? target.breaks : target.continues!);
}

function executeReturn(m: Machine, { value, span }: Return): void {
  const { declaration, result } = m.frame!;
  if (value) {
    const place = placeOf(m, value);
    const returned =
      declaration.returns.kind === "reference" ? addressOf(m, place) : convert(m, read(m, place), result.type);
    if (needsDestruction(m, returned.type)) m.lose?.(returned);
    m.state.set(result, returned);
  }
  unwind(m, m.frame!.scope);
  leaveFunction(m, span);
}

export function leaveFunction(m: Machine, span?: Span): void {
  m.frame!.scope.cleanups?.forEach((destroyParameter) => destroyParameter());
  if (!m.state.isLive) return;
  m.onReturn?.(m.frame!, span);
  m.park(m.frame!.returns);
}
