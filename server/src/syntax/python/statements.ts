// Follows statements. Where a test is undecided both branches are read, and then the reading goes on from one of them.
import { textAt, type Location } from "../../source/file";
import { evaluate } from "./expressions";
import { importNames } from "./imports";
import type { Machine } from "./machine";
import { opposite } from "./numbers";
import { operate, truthOf } from "./operators";
import { child, childrenIn, childText, type PythonNode } from "./parser";
import { assign } from "./scopes";
import { itemsOf, NONE, touch, unknownAt, type Quantity, type Scope, type UserClass, type Value } from "./values";

export interface Exit {
  readonly kind: "return" | "raise" | "break" | "continue";
  readonly value?: Value;
}

/** A loop that takes more is left, and what it assigns is no longer known. */
const MAX_LOOP_STEPS = 3000;
const MAX_CONDITIONS = 16;
const ENDS_PROGRAM = /^(?:sys\.exit|exit|quit|pytest\.skip)\(/;
const LAUNCH_ERROR = /\b(?:CUDA\w*|Launch|Logic)Error\b|\.Error\b/;
const ANY_ERROR = /^except\s*:|\b(?:(?:Base)?Exception|RuntimeError)\b/;

export function execute(m: Machine, node: PythonNode, scope: Scope, owner?: UserClass): Exit | undefined {
  m.step();
  const of = (inner: PythonNode | undefined): Value => (inner ? evaluate(m, inner, scope) : NONE);
  const [first] = node.children;
  switch (node.type) {
    case "block":
    case "else_clause":
    case "finally_clause":
    case "ERROR":
      for (const statement of node.children) {
        const exit = execute(m, statement, scope, owner);
        if (exit) return exit;
      }
      return undefined;
    case "expression_statement":
      // A string alone is a comment.
      if (first && !first.type.endsWith("string")) assigned(m, first, scope);
      return first?.type === "call" && ENDS_PROGRAM.test(textAt(first)) ? { kind: "raise" } : undefined;
    case "return_statement":
      return { kind: "return", value: of(first) };
    case "raise_statement":
    case "break_statement":
    case "continue_statement":
      return { kind: node.type.replace("_statement", "") as Exit["kind"] };
    case "assert_statement":
      return void assume(m, truthOf(of(first), node));
    case "if_statement":
      return branch(m, [node, ...childrenIn(node, "alternative")], scope);
    case "for_statement":
      return forEach(m, node, scope);
    case "while_statement":
      return repeat(m, node, scope, () => {
        const holds = truthOf(of(child(node, "condition")), node)?.value;
        return holds === undefined ? "perhaps" : holds !== 0;
      });
    case "try_statement":
      return attempt(m, node, scope);
    case "with_statement":
      for (const item of first?.children.flatMap(({ children }) => children) ?? []) {
        const alias = child(item, "alias");
        assign(m, alias, of(alias ? item.children[0] : item), scope);
      }
      return run(m, child(node, "body"), scope);
    case "match_statement":
      for (const each of child(node, "body")?.children ?? [])
        for (const change of m.record(() => run(m, child(each, "consequence"), scope)).changes) change.blur();
      return undefined;
    case "decorated_definition":
    case "function_definition":
    case "class_definition":
      return void define(m, node, scope, owner);
    case "import_statement":
    case "import_from_statement":
      return void importNames(m, node, scope);
    case "global_statement":
    case "nonlocal_statement": {
      let outer = scope.parent;
      while (node.type === "global_statement" && outer?.parent) outer = outer.parent;
      for (const name of outer ? node.children : []) scope.outer?.set(textAt(name), outer!);
      return undefined;
    }
    default:
      return void assigned(m, node, scope);
  }
}

function run(m: Machine, body: PythonNode | undefined, scope: Scope): Exit | undefined {
  return body && execute(m, body, scope);
}

/** A handler of any error that only reports it, around a call such as `main()`, does not expect a launch to fail. */
function handlesLaunch(clause: PythonNode, body: Location, launch: Location): boolean {
  const block = clause.children.at(-1) ?? clause;
  const caught = textAt({ ...clause, end: block.start });
  if (block.children.some((each) => each.type === "raise_statement" || ENDS_PROGRAM.test(textAt(each)))) return false;
  if (LAUNCH_ERROR.test(caught)) return true;
  const isInside = launch.file === body.file && body.start <= launch.start && launch.start < body.end;
  return ANY_ERROR.test(caught) && (isInside || /\b(?:continue|break|return|pass)\b/.test(textAt(block)));
}

function attempt(m: Machine, { children }: PythonNode, scope: Scope): Exit | undefined {
  const clauses = children.filter(({ type }) => type.startsWith("except"));
  const [body, ...rest] = children.filter((each) => !clauses.includes(each));
  if (!body) return undefined;
  m.handlers.push((launch) => clauses.some((clause) => handlesLaunch(clause, body, launch)));
  let first: Exit | undefined;
  try {
    first = execute(m, body, scope);
  } finally {
    m.handlers.pop();
  }
  return [first, ...rest.map((part) => execute(m, part, scope))].find((exit) => exit && exit.kind !== "raise");
}

function assigned(m: Machine, node: PythonNode, scope: Scope): Value {
  if (!node.type.endsWith("assignment")) return evaluate(m, node, scope);
  const [left, right] = [child(node, "left"), child(node, "right")];
  if (!left || !right) return NONE;
  let value = assigned(m, right, scope);
  if (node.type === "augmented_assignment") {
    const old = evaluate(m, left, scope);
    touch(old);
    const operator = childText(node, "operator").slice(0, -1);
    value = old.kind === "array" ? old : operate(m, operator, { value: old, at: left }, { value, at: right }, node);
  }
  assign(m, left, value, scope);
  return value;
}

function define(m: Machine, whole: PythonNode, scope: Scope, owner: UserClass | undefined): void {
  const node = child(whole, "definition") ?? whole;
  if (node.type === "function_definition") {
    const decorators = textAt({ ...whole, end: node.start });
    // A method does not see the names of its class.
    const definition = { node, scope: owner ? scope.parent! : scope, decorators, owner };
    m.functions.push(definition);
    return assign(m, child(node, "name"), { kind: "function", definition }, scope);
  }
  const bases = child(node, "superclasses")?.children.map((base) => evaluate(m, base, scope)) ?? [];
  const type: UserClass = { kind: "class", members: new Map(), bases };
  const body = child(node, "body");
  if (body) execute(m, body, { variables: type.members, parent: scope }, type);
  assign(m, child(node, "name"), type, scope);
}

function assume(m: Machine, condition: Quantity | undefined): void {
  if (condition && condition.value === undefined) m.conditions = [...m.conditions, condition].slice(-MAX_CONDITIONS);
}

/** Going on from one branch, and not from a blend of both, keeps a source in step with the sizes chosen beside it. */
function branch(m: Machine, [clause, ...rest]: readonly PythonNode[], scope: Scope): Exit | undefined {
  const test = clause && child(clause, "condition");
  if (!test) return run(m, clause, scope);
  const holds = truthOf(evaluate(m, test, scope), test);
  const taken = (): Exit | undefined => run(m, child(clause, "consequence"), scope);
  const passed = (): Exit | undefined => branch(m, rest, scope);
  if (holds?.value !== undefined) return holds.value ? taken() : passed();

  const before = m.conditions;
  const sides = [taken, passed].map((side) => {
    assume(m, side === taken ? holds : holds && opposite(holds, test));
    const { result: exit, changes } = m.record(side);
    const { conditions } = m;
    for (const change of changes.toReversed()) change.undo();
    m.conditions = before;
    return { exit, changes, conditions };
  });
  const goingOn = sides.filter(({ exit }) => !exit);
  if (goingOn.length === 2 && goingOn.every(({ changes }) => changes.length === 0)) return undefined;
  const chosen =
    goingOn.find(({ changes }) => changes.length > 0) ??
    goingOn[0] ??
    sides.find(({ exit }) => exit?.kind !== "raise") ??
    sides[0]!;
  for (const change of chosen.changes) m.make(change);
  m.conditions = chosen.conditions;
  return chosen.exit;
}

function forEach(m: Machine, node: PythonNode, scope: Scope): Exit | undefined {
  const subject = child(node, "right");
  const value = subject ? evaluate(m, subject, scope) : NONE;
  const all = itemsOf(value);
  if (!all) touch(value);
  const items = (all ?? (value.kind === "sequence" ? value.items : [])).values();
  return repeat(m, node, scope, (round) => {
    const item = items.next().value;
    if (!item && (all || round > 0)) return all ? false : "unseen";
    assign(m, child(node, "left"), item ?? unknownAt(node), scope);
    return item ? true : "perhaps";
  });
}

/** Whether there is another round. After one that `perhaps` takes place, or before an `unseen` one, the loop is left. */
type Advance = (round: number) => boolean | "perhaps" | "unseen";

function repeat(m: Machine, node: PythonNode, scope: Scope, advance: Advance): Exit | undefined {
  const [deadline, before] = [m.steps + MAX_LOOP_STEPS, m.conditions];
  const { result, changes } = m.record((): Exit | "whole" | "part" => {
    for (let round = 0; m.steps <= deadline; round++) {
      const goesOn = advance(round);
      if (!goesOn || goesOn === "unseen") return goesOn ? "part" : "whole";
      const exit = run(m, child(node, "body"), scope);
      if (exit?.kind === "return" || exit?.kind === "raise") return exit;
      // A `break` under an undecided test was passed by.
      if (goesOn === "perhaps" || m.conditions !== before) return "part";
      if (exit?.kind === "break") return "whole";
    }
    return "part";
  });
  for (const change of changes) m.make(change);
  if (result === "part") for (const change of changes) change.blur();
  m.conditions = before;
  return typeof result === "string" ? undefined : result;
}
