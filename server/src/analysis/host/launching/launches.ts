// Kernel launches, written with chevrons or as a call.
import type { Expression, FunctionDeclaration, LaunchExpression, Span } from "../../../syntax/ir";
import { assumeStated } from "../../interpreter/calls";
import { Scope } from "../../interpreter/scope";
import { contains, descendants, nodesOfKind } from "../../../syntax/walk";
import { asNumber, convert } from "../../interpreter/conversions";
import { isCopiedBitwise } from "../../interpreter/copying";
import { destroy, needsDestruction } from "../../interpreter/objects";
import { evaluate } from "../../interpreter/expressions";
import type { Frame } from "../../interpreter/machine";
import { evaluateArguments } from "../../interpreter/packs";
import { read, temporary } from "../../interpreter/places";
import { namesIn } from "../../interpreter/shapes";
import { templateValues } from "../../interpreter/templates";
import type { Launch, LaunchCase } from "../../scenario";
import { DIM3, UNKNOWN_TYPE } from "../../values/types";
import { aggregateFrom, alternativesOf, LAMBDA, type FunctionValue, type Value } from "../../values/value";
import { buffersIn } from "../buffers";
import { partsOf, type LaunchValues } from "./launch-values";
import { streamOf, useHandle } from "../streams";
import type { Host } from "../host";
import { use } from "../memory";
import { casesOf } from "./scenarios";

interface Request extends Omit<LaunchValues, "templateArguments" | "when" | "constants"> {
  readonly callee: Value;
  readonly configuration: readonly Span[];
  /** Absent where none is written. */
  readonly stream?: Value;
  readonly isCooperative: boolean;
}

function isOperation(expression: Expression, operator: string): boolean {
  return expression.kind === "binary" && expression.operator === operator;
}

/** The conditions of the loops that start part of the way along, other than at an outer loop's counter. */
function tailConditionsIn(declaration: FunctionDeclaration): Expression[] {
  const loops = nodesOfKind(declaration, "loop").flatMap((node) => {
    if (!node.init || !node.condition) return [];
    const counter = descendants(node.init).find((each) => each.kind === "variable");
    return counter?.initialiser
      ? [{ counter: counter.name, start: counter.initialiser, condition: node.condition }]
      : [];
  });
  const startsLate = (start: Expression): boolean =>
    start.kind === "number" ? start.value > 1 : !loops.some(({ counter }) => namesIn(start).has(counter));
  return loops.filter(({ start }) => startsLate(start)).map(({ condition }) => condition);
}

/**
 * Whether the function computes `a % b`, `a - q * b` or `a / b * b` for a division `a / b` that sets a grid, or loops
 * over a last part of `a`.
 */
function takesRemainder(declaration: FunctionDeclaration, cases: readonly LaunchCase[]): boolean {
  const divisions = cases.flatMap(({ divisions, scenario }) =>
    divisions.filter((_, axis) => scenario.rounding[axis]?.direction === "down"),
  );
  const operations = divisions.length > 0 ? nodesOfKind(declaration, "binary") : [];
  const dividends = operations.filter(({ span }) => divisions.includes(span)).flatMap(({ left }) => [...namesIn(left)]);
  const namesDividend = (node: Expression): boolean => dividends.some((name) => namesIn(node).has(name));
  if (dividends.length > 0 && tailConditionsIn(declaration).some(namesDividend)) return true;
  return operations.some(
    ({ operator, left, right }) =>
      (operator === "%" ||
        (operator === "-" && isOperation(right, "*")) ||
        (operator === "*" && isOperation(left, "/"))) &&
      namesDividend(left),
  );
}

/** A lambda's text is part of the function that it stands in. */
function enclosingFunction(frame: Frame): FunctionDeclaration {
  let owner = frame.declaration;
  for (let outer = frame.caller; outer; outer = outer.caller)
    if (contains(outer.declaration.span, owner.span)) owner = outer.declaration;
  return owner;
}

/** A launch copies its arguments on the host, and destroys the copies when it returns. */
function destroyCopy(m: Host, kernel: string, position: number, arg: Value, span: Span): void {
  const { type } = arg;
  if (type.kind !== "record" || !needsDestruction(m, type) || !isCopiedBitwise(type)) return;
  const declarations = m.program.named(kernel).filter((each) => each.kind === "function");
  const isByValue = declarations.every(({ parameters }) => {
    const declared = parameters[position]?.type;
    return declared?.kind === "named" && declared.name.at(-1)!.text === type.name;
  });
  if (declarations.length > 0 && isByValue) destroy(m, m.newLocal("", type, arg), span);
}

/** What the user states of a kernel's parameters holds for what the host passes. */
function assumeStatedOf(m: Host, name: string, args: readonly Value[]): void {
  for (const kernel of m.program.named(name)) {
    if (kernel.kind !== "function" || !kernel.stated || kernel.parameters.length !== args.length) continue;
    const scope = new Scope(undefined, kernel.scope);
    kernel.parameters.forEach((parameter, i) => scope.bind(parameter.name, temporary(args[i]!)));
    m.within(scope, () => assumeStated(m, kernel.stated));
  }
}

export function launch(m: Host, request: Request): void {
  const { span, callee, configuration, grid, block, sharedBytes, args, argSpans, isCooperative } = request;
  const stream = streamOf(request.stream);
  const hasStream = !stream?.isDefault;
  if (!m.state.isLive) return;
  args.forEach((arg, i) => use(m, arg, argSpans[i] ?? span));
  useHandle(m, request.stream, configuration[3] ?? span);
  const buffers = args.flatMap((arg) => buffersIn(arg));
  for (const buffer of buffers) buffer.reads = undefined;

  for (const { when, value: kernel } of alternativesOf(callee) ?? []) {
    if (kernel.kind !== "function") continue;
    const name = kernel.name.at(-1)!.text;
    args.forEach((arg, position) => destroyCopy(m, name, position, arg, argSpans[position]!));
    assumeStatedOf(m, name, args);
    const { templateArguments } = kernel;
    const constants = m.constants.known();
    const values = { span, grid, block, sharedBytes, args, argSpans, when, templateArguments, constants };
    const parts = partsOf(m, values);
    const cases = m.sites.casesFor(name, values, parts, () => {
      const found = casesOf(m, values, parts);
      m.news += found.length;
      return found;
    });

    const fact: Launch = {
      root: m.root,
      isCooperative,
      span,
      kernel: kernel.name.map(({ text }) => text),
      namespace: m.scope.namespace,
      configuration,
      argumentTypes: args.map(({ type }) => type),
      hasRemainder: takesRemainder(enclosingFunction(m.frame!), cases),
      sharedLimit: m.sites.sharedLimits.get(name),
      cases,
    };
    if (fact.cases.length > 0) m.sites.launches.push(fact);
    m.emit({ kind: "launch", launch: fact, block: parts.block, args, argSpans, buffers, hasStream, stream }, span);
  }
}

/** A kernel named outright is not looked up, so that editing it does not make its launches be worked out again. */
function calleeOf(m: Host, { callee }: LaunchExpression): Value {
  if (callee.kind !== "name" || m.scope.find(callee.name[0]!.text)) return evaluate(m, callee);
  const templateArguments = templateValues(m, callee.name.at(-1)!.templateArguments);
  return { kind: "function", type: UNKNOWN_TYPE, name: callee.name, templateArguments } satisfies FunctionValue;
}

/** A lambda goes to the device as a struct of the variables that it uses. */
function withCaptures(m: Host, value: Value): Value {
  if (value.kind !== "function" || !value.closure) return value;
  const { declaration, scope } = value.closure;
  const parts = new Map<string, Value>([[LAMBDA, value]]);
  for (const name of namesIn(declaration)) {
    const binding = scope.find(name);
    if (binding?.kind === "variable" && binding.type.kind !== "array") parts.set(name, read(m, binding));
  }
  return aggregateFrom(m.unknown, UNKNOWN_TYPE, "", parts);
}

export function launchFromSyntax(m: Host, expression: LaunchExpression): void {
  const [grid, block, sharedBytes, stream] = expression.configuration.map((part) => evaluate(m, part));
  const { args: places, argSpans } = evaluateArguments(m, expression.args);
  const args = places.map((place) => withCaptures(m, read(m, place)));
  if (!grid || !block) return;
  launch(m, {
    span: expression.span,
    callee: calleeOf(m, expression),
    configuration: expression.configuration.map(({ span }) => span),
    grid: convert(m, grid, DIM3),
    block: convert(m, block, DIM3),
    sharedBytes: sharedBytes && asNumber(m, sharedBytes),
    args,
    argSpans,
    stream,
    isCooperative: false,
  });
  m.emit({ kind: "silent-failure" }, expression.span);
}
