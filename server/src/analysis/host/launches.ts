// Kernel launches, written with chevrons or as a call.
import type { Expression, FunctionDeclaration, LaunchExpression, Span } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { asNumber, convert } from "../interpreter/conversions";
import { evaluate } from "../interpreter/expressions";
import type { ForeignCall } from "../interpreter/machine";
import { evaluateArguments } from "../interpreter/packs";
import { contentsOf, dereference, read } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { namesIn } from "../interpreter/shapes";
import { templateValues } from "../interpreter/templates";
import type { Launch, LaunchCase } from "../scenario";
import { DIM3, UNKNOWN_TYPE } from "../values/types";
import { aggregateFrom, alternativesOf, LAMBDA, type FunctionValue, type Value } from "../values/value";
import { buffersIn } from "./buffers";
import { passToKernel } from "./kernel-arguments";
import type { LaunchValues } from "./launch-values";
import type { HostMachine } from "./machine";
import { checkUse } from "./ownership";
import { casesOf } from "./scenarios";
import { constantsOf } from "./symbols";

/** One place in the code may launch in every round of a loop, or for every caller. */
const MAX_LAUNCHES_PER_SITE = 8;
const FAILED_VISIT = 3;

interface Request extends Omit<LaunchValues, "templateArguments" | "when" | "constants"> {
  readonly callee: Value;
  readonly configuration: readonly Span[];
  readonly hasStream: boolean;
}

function isOperation(expression: Expression, operator: string): boolean {
  return expression.kind === "binary" && expression.operator === operator;
}

/** Whether the function computes `a % b`, `a - q * b` or `a / b * b` for a division `a / b` that sets a grid. */
function takesRemainder(declaration: FunctionDeclaration, cases: readonly LaunchCase[]): boolean {
  const divisions = cases.flatMap(({ divisions, scenario }) =>
    divisions.filter((_, axis) => scenario.rounding[axis]?.direction === "down"),
  );
  const operations = divisions.length > 0 ? descendants(declaration).filter((node) => node.kind === "binary") : [];
  const dividends = operations.filter(({ span }) => divisions.includes(span)).flatMap(({ left }) => [...namesIn(left)]);
  return operations.some(
    ({ operator, left, right }) =>
      (operator === "%" ||
        (operator === "-" && isOperation(right, "*")) ||
        (operator === "*" && isOperation(left, "/"))) &&
      dividends.some((name) => namesIn(left).has(name)),
  );
}

function casesWhileWorthIt(m: HostMachine, kernel: string, values: Omit<LaunchValues, "constants">): LaunchCase[] {
  const site = `${identityOf(values.span)} ${kernel}`;
  const visits = m.launchVisits.get(site) ?? 0;
  if (visits >= MAX_LAUNCHES_PER_SITE) return [];
  const cases = casesOf(m, { ...values, constants: constantsOf(m) });
  // Finding no values takes the longest search, and is likely to happen again.
  m.launchVisits.set(site, visits + (cases.length > 0 ? 1 : FAILED_VISIT));
  return cases;
}

function launch(m: HostMachine, request: Request): void {
  const { span, callee, configuration, grid, block, sharedBytes, args, argSpans, hasStream } = request;
  if (!m.state.isLive) return;
  args.forEach((arg, i) => checkUse(m, arg, argSpans[i] ?? span));
  m.effects++;
  m.uncheckedLaunches.add(span);
  const buffers = args.flatMap((arg) => buffersIn(arg));
  for (const buffer of buffers) buffer.reads = undefined;

  for (const { when, value: kernel } of alternativesOf(callee) ?? []) {
    if (kernel.kind !== "function") continue;
    passToKernel(m, kernel.name.at(-1)!.text, args, argSpans);
    const { templateArguments } = kernel;
    const values = { span, grid, block, sharedBytes, args, argSpans, when, templateArguments };
    const cases = casesWhileWorthIt(m, kernel.name.at(-1)!.text, values);

    const fact: Launch = {
      span,
      kernel: kernel.name.map(({ text }) => text),
      namespace: m.scope.namespace,
      configuration,
      argumentTypes: args.map(({ type }) => type),
      hasRemainder: takesRemainder(m.frame!.declaration, cases),
      cases,
    };
    if (fact.cases.length > 0) m.launches.push(fact);
    const event = m.note({ kind: "launch", launch: fact, buffers, hasStream }, span);
    m.enter(m.lastLaunch, event);
    for (const buffer of buffers)
      if (buffer.residence === "managed" || buffer.residence === "pinned") m.enter(buffer.lastUse, event);
  }
}

/** A kernel named outright is not looked up, so that editing it does not make its launches be worked out again. */
function calleeOf(m: HostMachine, { callee }: LaunchExpression): Value {
  if (callee.kind !== "name" || m.scope.find(callee.name[0]!.text)) return evaluate(m, callee);
  const templateArguments = templateValues(m, callee.name.at(-1)!.templateArguments);
  return { kind: "function", type: UNKNOWN_TYPE, name: callee.name, templateArguments } satisfies FunctionValue;
}

/** A lambda goes to the device as a struct of the variables that it uses. */
function withCaptures(m: HostMachine, value: Value): Value {
  if (value.kind !== "function" || !value.closure) return value;
  const { declaration, scope } = value.closure;
  const parts = new Map<string, Value>([[LAMBDA, value]]);
  for (const name of namesIn(declaration)) {
    const binding = scope.find(name);
    if (binding?.kind === "variable" && binding.type.kind !== "array") parts.set(name, read(m, binding));
  }
  return aggregateFrom(m.unknown, UNKNOWN_TYPE, "", parts);
}

export function launchFromSyntax(m: HostMachine, expression: LaunchExpression): void {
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
    hasStream: stream !== undefined && !(stream.kind === "number" && stream.scalar === 0),
  });
}

/** `cudaLaunchKernel(kernel, grid, block, addresses, sharedBytes, stream)`. */
export function launchFromCall(
  m: HostMachine,
  { span, argSpans }: ForeignCall,
  [callee, grid, block, addresses, sharedBytes]: readonly Value[],
): void {
  if (!callee || !grid || !block || addresses?.kind !== "address") return;
  const { cell } = addresses.place;
  const list = contentsOf(m, { kind: "variable", cell, steps: [], type: cell.type });
  const pointers = list.kind === "aggregate" ? [...list.parts.values()] : [];
  const args = pointers.map((pointer) =>
    read(m, pointer.kind === "address" ? pointer.place : dereference(m, pointer, span)),
  );
  launch(m, {
    span,
    callee,
    configuration: [1, 2, 4].flatMap((position) => argSpans[position] ?? []),
    grid: convert(m, grid, DIM3),
    block: convert(m, block, DIM3),
    sharedBytes: sharedBytes && asNumber(m, sharedBytes),
    args,
    argSpans: args.map(() => argSpans[3]!),
    hasStream: true,
  });
  // The call returns its own error.
  m.uncheckedLaunches.delete(span);
}
