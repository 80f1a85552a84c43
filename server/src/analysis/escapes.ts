// What becomes of a pointer in code that is not run, judged from its text.
import type { Call, Declaration, Expression, FunctionDeclaration, Span, VariableDeclaration } from "../syntax/ir";
import { childrenOf, contains, nodesOfKind, type IrNode } from "../syntax/walk";
import type { LookUp } from "./declarations";
import { GUESS } from "./guesses";
import { onceEach } from "../source/remembering";
import { namesIn, simpleName } from "./interpreter/shapes";
import { BUILT_IN_TYPES } from "./values/types";

/**
 * - `aliased`: a local variable, a reference or a lambda has it too.
 * - `stored`: it is written to memory that outlives the function.
 * - `lent`: a function out of sight is given it.
 * - `overwritten`: all that it points to may be assigned.
 * - `untraced`: it may be stored, or goes into code that could not be read.
 */
export type Fate = "aliased" | "stored" | "returned" | "freed" | "lent" | "overwritten" | "untraced";

/** How a value holds the pointer: not at all, perhaps, or surely. */
type Hold = 0 | 1 | 2;

const MAX_CALL_DEPTH = 8;
const FREES = /^(free|cudaFree\w*)$/;
const KEEPS_NO_POINTER = /^(cuda(Mem(cpy|set|Prefetch|Advise)|Malloc|HostAlloc)\w*|mem(cpy|set|cmp)|f?printf)$/;

export function calleeName({ callee }: Call): string {
  return callee.kind === "name" ? callee.name.at(-1)!.text : callee.kind === "member" ? callee.member.text : "";
}

/** The variable that an element or a field belongs to. */
function baseOf(place: Expression): string | undefined {
  if (place.kind === "index" || place.kind === "member") return baseOf(place.base);
  return place.kind === "cast" || place.kind === "unary" ? baseOf(place.operand) : simpleName(place);
}

/** What an expression reads or writes through. */
export function pointerUsedBy(node: IrNode): Expression | undefined {
  if (node.kind === "index" || (node.kind === "member" && node.isArrow)) return node.base;
  return node.kind === "unary" && node.operator === "*" ? node.operand : undefined;
}

function isNumber(type: VariableDeclaration["type"]): boolean {
  return type.kind === "named" && BUILT_IN_TYPES.has(type.name.at(-1)!.text);
}

function isTable(variable: VariableDeclaration | undefined): boolean {
  const type = variable?.type;
  return (type?.kind === "pointer" ? type.to : type?.kind === "array" ? type.of : undefined)?.kind === "pointer";
}

const MOVES = new Set(["variable", "assign", "call", "new", "return", "delete", "lambda", "unknown", "unreadable"]);

/** The nodes that can move a pointer, and by name the positions of those among them that mention it. */
const outlineOf = onceEach((owner: IrNode) => {
  const nodes: IrNode[] = [];
  const locals = new Map<string | undefined, VariableDeclaration>();
  const mentions = new Map<string | undefined, number[]>();
  const around: number[] = [];
  const visit = (node: IrNode): void => {
    const moves = MOVES.has(node.kind);
    if (moves) around.push(nodes.push(node) - 1);
    if (node.kind === "variable") locals.set(node.name, node);
    const names = node.kind === "name" ? [simpleName(node)] : "names" in node ? node.names : [];
    for (const name of names) if (!mentions.get(name)?.push(...around)) mentions.set(name, [...around]);
    childrenOf(node).forEach(visit);
    if (moves) around.pop();
  };
  visit(owner);
  return { nodes, locals, mentions };
});

/** Follows one pointer, or the pointers in one struct, through functions and those that they call. */
class Flow {
  readonly fates = new Set<Fate>();
  private readonly followed = new Map<VariableDeclaration, Hold>();

  constructor(private readonly named: LookUp) {}

  through(owner: IrNode, name: string, hold: Hold, depth: number, except?: Span): void {
    const { nodes, locals, mentions } = outlineOf(owner);
    if (!mentions.has(name)) return;
    const due = new Uint8Array(nodes.length);
    for (const position of mentions.get(name)!) due[position] = 1;
    const names = new Map<string | undefined, Hold>([[name, hold]]);
    const holdOf = (value: Expression | undefined): Hold => this.holdOf(value, names, locals);
    const meet = (fate: Fate, how: number): unknown =>
      how > 0 && (depth === 0 || (fate !== "aliased" && fate !== "returned")) && this.fates.add(fate);
    const alias = (other: string | undefined, how: Hold): void => {
      meet("aliased", other === name ? 0 : how);
      if (how <= (names.get(other) ?? 0)) return;
      names.set(other, how);
      for (const position of mentions.get(other) ?? []) due[position] = 1;
    };
    const store = (how: Hold): unknown => meet(how === 2 ? "stored" : "untraced", how);

    for (let position = 0; position < nodes.length; position++) {
      if (!due[position]) continue;
      const node = nodes[position]!;
      if (except && node.kind !== "variable" && contains(node.span, except)) continue;
      if (node.kind === "variable") {
        const how = Math.max(...[node.initialiser, ...(node.constructorArguments ?? [])].map(holdOf)) as Hold;
        const isBound = node.type.kind === "reference" && node.initialiser && names.has(baseOf(node.initialiser));
        if (node.isStatic && node.space !== "shared") store(how);
        else if (how === 2 || !isNumber(node.type)) alias(node.name, how || (isBound ? 1 : 0));
      } else if (node.kind === "assign") {
        const { target, value } = node;
        const whole = target.kind === "member" ? undefined : pointerUsedBy(target);
        const isReference = locals.get(simpleName(target))?.type.kind === "reference";
        meet("overwritten", Number(holdOf(isReference ? target : whole) === 2));
        if (isLocal(target, locals)) alias(baseOf(target), holdOf(value));
        else store(holdOf(value));
      } else if (node.kind === "call") this.intoCall(node, node.args.map(holdOf), holdOf, depth);
      else if (node.kind === "new") [...node.args, ...node.placement].map(holdOf).forEach(store);
      else if (node.kind === "return") meet("returned", holdOf(node.value));
      else if (node.kind === "delete") meet("freed", holdOf(node.operand));
      else if (node.kind === "lambda") meet("aliased", Number(namesIn(node).has(name)));
      else if (node.kind === "unknown" || node.kind === "unreadable")
        meet("untraced", Number(node.names.some((each) => names.has(each))));
    }
  }

  into(callee: FunctionDeclaration, position: number, hold: Hold, depth: number): void {
    const parameter = callee.parameters[position];
    if (!parameter || callee.isDamaged || depth > MAX_CALL_DEPTH) return void this.fates.add("untraced");
    if ((this.followed.get(parameter) ?? 0) >= hold) return;
    this.followed.set(parameter, hold);
    this.through(callee, parameter.name, hold, depth);
  }

  private intoCall(call: Call, holds: Hold[], holdOf: (value: Expression) => Hold, depth: number): void {
    const { callee } = call;
    if (callee.kind === "member" && holdOf(callee.base) === 2) this.fates.add("untraced");
    if (!holds.some(Boolean)) return;
    const name = calleeName(call);
    const bodies = this.named(name).filter(
      (each): each is FunctionDeclaration => each.kind === "function" && !!each.body,
    );
    if (bodies.length === 0 && FREES.test(name)) this.fates.add("freed");
    else if (bodies.length === 0 && (!name || GUESS.takesOwnership(name))) this.fates.add("untraced");
    else if (bodies.length === 0 && holds.includes(2))
      this.fates.add(KEEPS_NO_POINTER.test(name) ? "overwritten" : "lent");
    for (const body of bodies) holds.forEach((hold, i) => hold && this.into(body, i, hold, depth + 1));
  }

  private holdOf(
    value: Expression | undefined,
    names: ReadonlyMap<string | undefined, Hold>,
    locals: ReadonlyMap<string | undefined, VariableDeclaration>,
  ): Hold {
    const most = (...parts: Expression[]): Hold =>
      parts.reduce((hold: Hold, part) => Math.max(hold, this.holdOf(part, names, locals)) as Hold, 0);
    switch (value?.kind) {
      case "name":
        return names.get(simpleName(value)) ?? 0;
      case "cast":
        return most(value.operand);
      case "update":
        return most(value.target);
      case "assign":
        return most(value.value);
      case "unary": {
        const hold = value.operator === "&" ? (names.get(baseOf(value.operand)) ?? 0) : 0;
        return value.operand.kind === "member" ? (Math.min(hold, 1) as Hold) : hold;
      }
      case "binary":
        if (value.operator === "-") return most(value.left);
        return value.operator === "+" || value.operator === "," ? most(value.left, value.right) : 0;
      case "conditional":
        return most(value.then, value.otherwise);
      case "list":
        return most(...value.items.map((item) => item.value));
      case "index":
        return value.base.kind === "member" || isTable(locals.get(simpleName(value.base))) ? most(value.base) : 0;
      case "member": {
        const hold = names.get(baseOf(value)) ?? 0;
        const fields = hold ? this.named(value.member.text).filter((each) => each.kind === "variable") : [];
        if (fields.some(({ type }) => type.kind === "pointer" || type.kind === "array")) return hold;
        return hold && !fields.some(({ type }) => isNumber(type)) ? 1 : 0;
      }
      case "call": {
        const hold = most(...value.args);
        const meanings: readonly Declaration[] = hold ? this.named(calleeName(value)) : [];
        if (meanings.some(({ kind }) => kind === "record")) return hold;
        return hold &&
          !KEEPS_NO_POINTER.test(calleeName(value)) &&
          !FREES.test(calleeName(value)) &&
          !meanings.some((each) => each.kind === "function" && isNumber(each.returns))
          ? 1
          : 0;
      }
      default:
        return 0;
    }
  }
}

/** Whether the place is a variable of the function, or a part of one. */
function isLocal(place: Expression, locals: ReadonlyMap<string | undefined, VariableDeclaration>): boolean {
  const { type, isStatic, space } = locals.get(baseOf(place)) ?? {};
  if (!type || type.kind === "reference" || (isStatic && space !== "shared")) return false;
  const isField = place.kind === "member" && place.base.kind === "name" && !place.isArrow;
  return place.kind === "name" || type.kind === "array" || isField;
}

/** @param except Code to leave out, such as the allocation itself. */
export function fatesOf(named: LookUp, owner: IrNode, name: string, except?: Span): ReadonlySet<Fate> {
  const flow = new Flow(named);
  flow.through(owner, name, 2, 0, except);
  return flow.fates;
}

export function fatesOfArgument(named: LookUp, callee: FunctionDeclaration, position: number): ReadonlySet<Fate> {
  const flow = new Flow(named);
  flow.into(callee, position, 2, 0);
  return flow.fates;
}

/** Whether it may be freed, or outlive the call in other hands. */
export function escapes(fates: ReadonlySet<Fate>): boolean {
  return fates.has("stored") || fates.has("returned") || fates.has("freed") || fates.has("untraced");
}

/** The variable or field that holds an argument: `b` in `a->b[i]`. */
export function holdersOf(expression: Expression): readonly string[] {
  if (expression.kind === "member") return [expression.member.text];
  if (expression.kind === "index") return holdersOf(expression.base);
  return expression.kind === "cast" ? holdersOf(expression.operand) : [...namesIn(expression)];
}

/** The variables and fields that a function frees, or hands to something that may. */
export const namesReleasedBy: (declaration: FunctionDeclaration) => ReadonlySet<string> = onceEach(
  (declaration) =>
    new Set(
      nodesOfKind(declaration, "call").flatMap((node) => {
        if (!GUESS.takesOwnership(calleeName(node))) return [];
        return [...namesIn(node.callee), ...node.args.flatMap(holdersOf)];
      }),
    ),
);
