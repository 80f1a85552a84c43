// Calls of functions that are not run, and of which no library has a model.
import { onceEach } from "../../source/remembering";
import type { Block } from "../../syntax/ir";
import { nodesOfKind } from "../../syntax/walk";
import { changesIn } from "../changes";
import { GUESS } from "../guesses";
import { buffersIn, isBuffer, targetsOf } from "../host/buffers";
import type { Terms } from "../host/effects";
import type { Host } from "../host/host";
import { expose, overwrite, touch, use } from "../host/memory";
import { contentsOf, forget, read, type Place } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { namesIn, simpleName } from "../interpreter/shapes";
import { templateKey } from "../interpreter/templates";
import { constantOf } from "../values/scalar";
import { scalarKey, Variable, type Freedom } from "../values/term";
import type { Type } from "../values/types";
import { valueFrom, type FunctionValue, type PointerValue, type Source, type Value } from "../values/value";
import { followed } from "./containers";
import { objectOf, type Call } from "./model";
import { summaryOf } from "./summaries";

/** What a well-known library promises of a call. */
interface Convention {
  readonly library: string;
  readonly terms: Terms;
  /** It does not replace a pointer that it is given by address. */
  readonly leavesPointers: boolean;
}

const PLAIN_CLASSES =
  /^(w?string|string_view|[io]?(f|string)stream|vector|array|deque|(unordered_)?(map|set)|mt19937(_64)?|default_random_engine|random_device|\w+_distribution)$/;
const RUNS_OTHER_CODE = /^(async|j?thread|system|invoke|apply|visit|call_once|make_\w+)$/;

function keyOf(value: Value): string {
  if (value.kind === "number") return scalarKey(value.scalar);
  if (value.kind === "pointer")
    return isBuffer(value.memory) ? `${identityOf(value.memory)}+${scalarKey(value.offset)}` : `@${identityOf(value)}`;
  return `@${identityOf(value.kind === "aggregate" ? value.rest : value)}`;
}

/** Every number that it makes is known to come from there. */
export function marking(source: Source, origin: Variable["origin"]): Source {
  return {
    ...source,
    number(type, name) {
      const value = source.number(type, name);
      (value.scalar as Variable).origin = origin;
      return value;
    },
  };
}

function isFreeAs(value: Value | undefined, freedom: Freedom): boolean {
  return value?.kind === "number" && value.scalar instanceof Variable && value.scalar.freedom === freedom;
}

/** Where the call's results come from. One computed from other numbers cannot be chosen apart from them. */
export function sourceOfResults(m: Host, { name, receiver, prototype, values }: Call): Source {
  const isIngredient = (arg: Value): boolean =>
    arg.kind === "number" && !isFreeAs(arg, "count") && !(receiver && constantOf(arg.scalar) !== undefined);
  return prototype?.body || values.some(isIngredient) || GUESS.changesEachTime(name) ? m.unknown : m.parameters;
}

/** The same for the same arguments. */
export function resultOf(m: Host, call: Call, object = objectOf(m, call), source = sourceOfResults(m, call)): Value {
  const { name, values, argSpans, returns } = call;
  if (GUESS.changesEachTime(name) || values.some(({ kind }) => kind === "address")) return valueFrom(source, returns);
  const spelled = values.map((arg, i) => {
    const isLiteral = arg.kind === "pointer" && arg.memory && !isBuffer(arg.memory);
    return isLiteral ? `"${identityOf(argSpans[i] ?? arg)}` : keyOf(arg);
  });
  const callee = `${object ? keyOf(object) : ""}.${name}<${templateKey(call.templateArguments)}>`;
  return m.answerTo(`${callee}(${spelled.join()})`, source, returns);
}

/** Whether the function may free the argument, or keep it to free later. */
function mayKeep(m: Host, { name, receiver, prototype, values }: Call, position: number): boolean {
  if (prototype?.body)
    return values[position]!.kind === "function" || (summaryOf(m, prototype)?.mayKeep(position) ?? true);
  const mayBeConstructor = !name || (GUESS.constructs(name) && !prototype && values.length <= 2);
  return GUESS.takesOwnership(name) || mayBeConstructor || (receiver !== undefined && name === "operator()");
}

function termsOf({ name, receiver, prototype, returns, values }: Call, position: number): Terms {
  const declared = prototype?.parameters[position]?.type;
  const isConst = declared?.kind === "pointer" && declared.to.kind === "named" && declared.to.isConst;
  if (prototype?.body || isConst) return "uses";
  if (receiver || GUESS.keeps(name)) return "may-own";
  // A function that works on a buffer needs its length; one that frees it does not.
  const hasNoLength = values.every(({ kind }) => kind !== "number") && returns.kind !== "pointer";
  return hasNoLength && !GUESS.checksErrors(name) ? "may-free" : "uses";
}

function isStandardFunction({ name, qualifiers }: Call): boolean {
  return qualifiers.join() === "std" && !RUNS_OTHER_CODE.test(name);
}

/** The lambda calls none of the program's code, and has no object or pointer to a variable to go through. */
function reachesOnlyCaptures(m: Host, { declaration, scope }: NonNullable<FunctionValue["closure"]>): boolean {
  const isPlain = (name: string): boolean => {
    const binding = scope.find(name);
    if (binding?.kind !== "variable") return !binding && !m.program.isFunction(name);
    return binding.type.kind !== "record" && /^(number|pointer|aggregate)$/.test(contentsOf(m, binding).kind);
  };
  return !scope.find("this") && [...namesIn(declaration)].every(isPlain);
}

/** Allows for what the function may do with the pointers in an argument. */
function handOver(m: Host, call: Call, position: number, convention?: Convention): void {
  const arg = call.values[position]!;
  const buffers = buffersIn(arg, (cell) => m.state.get(cell));
  if (arg.kind === "function" && arg.closure) {
    if (isStandardFunction(call) && reachesOnlyCaptures(m, arg.closure)) m.lose(arg);
    else m.loseBuffers(m.buffers);
  }
  if (buffers.length === 0) return arg.kind === "pointer" || !mayKeep(m, call, position) ? undefined : m.lose(arg);
  if (arg.kind === "aggregate") for (const buffer of buffers) m.loseContents(buffer);
  if (mayKeep(m, call, position)) return m.lose(arg);
  if (!call.prototype?.body) use(m, arg, call.argSpans[position] ?? call.span, convention ? "fact" : "guess");
  const terms = convention?.terms ?? termsOf(call, position);
  m.emit({ kind: "lend", buffers, to: convention?.library ?? call.name, terms }, call.span, "guess");
}

/** Whether the function may assign to this argument. */
function isOutput(m: Host, { prototype }: Call, place: Place, value: Value, position: number): boolean {
  if (place.type.kind === "array") return false;
  const declared = prototype?.parameters[position]?.type;
  if (declared) return declared.kind === "reference" && !(declared.to.kind === "named" && declared.to.isConst);
  if (followed(value)) return true;
  // With no declaration to go by, a variable that holds nothing yet is taken to be passed by reference.
  return value.kind === "pointer"
    ? !value.memory
    : value.kind === "number" && constantOf(value.scalar) === 0 && !m.round;
}

function isByValue({ prototype }: Call, position: number): boolean {
  return prototype !== undefined && prototype.parameters[position]?.type.kind !== "reference";
}

function holdsAllocation(m: Host, place: Place): boolean {
  return place.type.kind === "pointer" && targetsOf(read(m, place)).some(({ buffer }) => buffer.allocation);
}

const arraysAssignedIn = onceEach(
  (body: Block) =>
    new Set(
      nodesOfKind(body, "assign").map(({ target }) => (target.kind === "index" ? simpleName(target.base) : undefined)),
    ),
);

/** What the function does with the host's own array of numbers, where its text tells. */
function useOfArray(m: Host, { prototype }: Call, array: PointerValue, position: number): "read" | "write" | undefined {
  const parameter = prototype?.parameters[position];
  const isOnHost = isBuffer(array.memory) && array.memory.residence === "host" && array.type.to.kind === "number";
  if (!isOnHost || (parameter?.type.kind !== "pointer" && parameter?.type.kind !== "reference")) return undefined;
  if (parameter.type.to.kind === "named" && parameter.type.to.isConst) return "read";
  if (!prototype?.body || !summaryOf(m, prototype)) return undefined;
  if (arraysAssignedIn(prototype.body).has(parameter.name)) return "write";
  const { set, updated, copied } = changesIn(prototype.body);
  return [set, updated, copied].some((names) => names.has(parameter.name)) ? undefined : "read";
}

/** The standard library knows nothing of the GPU, unless it is given the program's code or memory, or waits for a thread. */
function isPlainStandard(call: Call): boolean {
  const { receiver, prototype, values } = call;
  const type = receiver?.type;
  const isStandard = type
    ? type.kind === "foreign" && (type.qualifier ?? "std") === "std" && PLAIN_CLASSES.test(type.name)
    : isStandardFunction(call);
  const isPlain = (arg: Value): boolean =>
    arg.kind !== "function" &&
    arg.type.kind !== "record" &&
    buffersIn(arg).every(({ residence, allocation }) => residence !== "foreign" && !allocation?.allocator.waits);
  return isStandard && !prototype && values.every(isPlain);
}

function allowForEffects(m: Host, call: Call, source: Source, convention?: Convention): void {
  const { name, span, receiver, prototype, qualifiers, values } = call;
  values.forEach((arg, i) => {
    const place = call.args[i]!;
    const array = arg.kind === "aggregate" ? arg.parts.get("#pointer") : arg;
    const kind = array?.kind === "pointer" && useOfArray(m, call, array, i);
    if (kind) touch(m, array, kind, call.argSpans[i] ?? span);
    if (kind === "read") return;
    // An element may be passed by reference.
    if (place.kind === "memory" && !isByValue(call, i)) expose(m, place.pointer, span);
    if (arg.kind !== "number") handOver(m, call, i, convention);
    const output = arg.kind === "address" ? arg.place : isOutput(m, call, place, arg, i) ? place : undefined;
    if (output?.kind === "variable") {
      const summary = prototype?.body && summaryOf(m, prototype);
      if (summary) summary.forgetChanges(i, output, source);
      else if (arg.kind !== "address" || !convention?.leavesPointers || !holdsAllocation(m, output))
        forget(m, output, source);
    } else if (arg.kind !== "number") overwrite(m, arg, span);
  });
  if (receiver?.kind === "variable" && prototype) forget(m, receiver);
  if (receiver?.kind === "memory") overwrite(m, receiver.pointer, span);
  if (GUESS.checksErrors(name) && values.every((arg) => arg.kind !== "number"))
    m.emit({ kind: "error-check" }, span, "guess");
  // A checking macro from a header that was not read only looks at the code it is given.
  if (isFreeAs(values[0], "status")) return;
  if (isPlainStandard(call)) return void m.emit({ kind: "other" }, span);
  // With no declaration, it may come from a header of the program that was not found.
  if (prototype ? !prototype.body : !receiver && qualifiers.length === 0 && !convention)
    m.variables.allowForOtherFile();
  m.emit({ kind: "wait" }, span, "guess");
  m.emit({ kind: GUESS.times(name) ? "timing" : "other" }, span, "guess");
}

export function callUnseen(m: Host, call: Call, convention?: Convention): Value {
  const object = objectOf(m, call);
  const source = sourceOfResults(m, call);
  allowForEffects(m, call, source, convention);
  const [first] = call.values;
  const isVerdict = first?.kind === "number" && isFreeAs(first, "status");
  return resultOf(m, call, object, isVerdict ? marking(source, first.scalar as Variable) : source);
}

export function constructUnseen(m: Host, type: Type, args: readonly Value[]): Value {
  for (const arg of args) m.lose(arg);
  // A typedef of a number from a header that was not read.
  return args.length === 1 && args[0]!.kind === "number" ? args[0]! : valueFrom(m.unknown, type);
}
