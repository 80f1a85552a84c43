// Host calls of functions about which only the name, and perhaps a declaration, is known.
import type { ForeignCall } from "../interpreter/machine";
import { forget, read, type Place } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { templateKey } from "../interpreter/templates";
import { constantOf } from "../values/scalar";
import { Variable, type Freedom } from "../values/term";
import { valueFrom, type Source, type Value } from "../values/value";
import { buffersIn, isBuffer, loseContents, targetsOf, type Loan } from "./buffers";
import type { Traits } from "./call-names";
import { overwrite } from "./copies";
import { mayKeepArgument } from "./escapes";
import { failedStatus } from "./evidence";
import { endLoans, lend } from "./loans";
import type { HostMachine } from "./machine";
import { scalarKey } from "./memory";
import { checkUse } from "./ownership";
import { synchronise } from "./pending";

export interface UnknownCall {
  readonly call: ForeignCall;
  readonly args: readonly Value[];
  readonly traits: Traits;
}

function keyOf(value: Value): string {
  if (value.kind === "number") return scalarKey(value.scalar);
  if (value.kind === "pointer")
    return isBuffer(value.memory) ? `${identityOf(value.memory)}+${scalarKey(value.offset)}` : `@${identityOf(value)}`;
  return `@${identityOf(value.kind === "aggregate" ? value.rest : value)}`;
}

/** Whether a function out of sight may assign to this argument. */
function isOutput(m: HostMachine, { prototype }: ForeignCall, place: Place, value: Value, position: number): boolean {
  if (place.kind !== "variable" || place.type.kind === "array") return false;
  const declared = prototype?.parameters[position]?.type;
  if (declared) return declared.kind === "reference" && !(declared.to.kind === "named" && declared.to.isConst);
  // With no declaration to go by, a variable that holds nothing yet is taken to be passed by reference.
  return value.kind === "pointer"
    ? !value.memory
    : value.kind === "number" && constantOf(value.scalar) === 0 && !m.round;
}

/** Whether a function that is not run may free the argument, or keep it to free later. */
function mayKeep(m: HostMachine, { call, args, traits }: UnknownCall, position: number): boolean {
  const { name, receiver, prototype } = call;
  if (prototype?.body)
    return (
      args[position]!.kind !== "pointer" || mayKeepArgument((callee) => m.program.named(callee), prototype, position)
    );
  const mayBeConstructor = !name || (/^[A-Z]/.test(name) && !prototype && args.length <= 2);
  return traits.takesOwnership || mayBeConstructor || (receiver !== undefined && name === "operator()");
}

/** On what terms a function has a pointer, where it is not sure only to use it. */
function termsOf({ call, args, traits }: UnknownCall, position: number): Loan["terms"] | undefined {
  const { receiver, prototype, returns } = call;
  if (prototype?.body) return undefined;
  if (traits.library) return traits.sets ? "keeps" : undefined;
  const declared = prototype?.parameters[position]?.type;
  if (declared?.kind === "pointer" && declared.to.kind === "named" && declared.to.isConst) return undefined;
  if (receiver || traits.sets) return "may-own";
  // A function that works on a buffer needs its length; one that frees it does not.
  const hasNoLength = args.every(({ kind }) => kind !== "number") && returns.kind !== "pointer";
  return hasNoLength && !traits.checksErrors ? "may-free" : undefined;
}

function holdsAllocation(m: HostMachine, place: Place): boolean {
  return place.type.kind === "pointer" && targetsOf(read(m, place)).some(({ buffer }) => buffer.allocation);
}

function isFreeAs(value: Value | undefined, freedom: Freedom): boolean {
  return value?.kind === "number" && value.scalar instanceof Variable && value.scalar.freedom === freedom;
}

/** Where the call's results come from. One computed from other numbers cannot be chosen apart from them. */
function sourceOfResults(m: HostMachine, { call: { receiver, prototype }, args, traits }: UnknownCall): Source {
  const isIngredient = (arg: Value): boolean =>
    arg.kind === "number" && !isFreeAs(arg, "count") && !(receiver && constantOf(arg.scalar) !== undefined);
  return traits.changesEachTime || prototype?.body || args.some(isIngredient) ? m.unknown : m.parameters;
}

/** Allows for what the function may do with the pointers in an argument. */
function handOver(m: HostMachine, unknown: UnknownCall, position: number): void {
  const { call, args, traits } = unknown;
  const arg = args[position]!;
  const buffers = buffersIn(arg, (cell) => m.state.get(cell));
  for (const buffer of buffers) {
    buffer.isExposed = true;
    if (arg.kind === "aggregate") loseContents(buffer);
  }
  if (arg.kind === "function" && arg.closure) for (const buffer of m.buffers) buffer.isLost = true;
  if (mayKeep(m, unknown, position)) return m.lose(arg);
  if (!call.prototype?.body) checkUse(m, arg, call.argSpans[position] ?? call.span);
  const terms = buffers.length > 0 ? termsOf(unknown, position) : undefined;
  if (terms) lend(m, buffers, traits.library ?? call.name, terms);
}

function allowForOutput(m: HostMachine, { call, args, traits }: UnknownCall, position: number, source: Source): void {
  const [place, arg] = [call.args[position]!, args[position]!];
  if (arg.kind === "address") {
    if (!traits.keepsPointers || !holdsAllocation(m, arg.place)) forget(m, arg.place, source);
  } else if (place.kind === "variable" && isOutput(m, call, place, arg, position)) forget(m, place, source);
  else if (arg.kind !== "number") overwrite(m, arg);
}

/** With no declaration, it may come from a header of the program that was not found. */
function mayBeInOtherFile({ call: { prototype, receiver, qualifiers }, traits }: UnknownCall): boolean {
  return prototype ? !prototype.body : !receiver && qualifiers.length === 0 && !traits.library;
}

function allowForEffects(m: HostMachine, unknown: UnknownCall, source: Source): void {
  const { call, args, traits } = unknown;
  const { span, receiver, prototype } = call;
  args.forEach((arg, i) => {
    if (arg.kind !== "number") handOver(m, unknown, i);
    allowForOutput(m, unknown, i, source);
  });
  if (receiver?.kind === "variable" && prototype) forget(m, receiver);
  if (receiver?.kind === "memory") overwrite(m, receiver.pointer);
  if (traits.library && traits.destroys) endLoans(m, traits.library);
  if (traits.checksErrors && args.every((arg) => arg.kind !== "number")) m.uncheckedLaunches.clear();
  // A checking macro from a header that was not read only looks at the code it is given.
  if (isFreeAs(args[0], "status")) return;
  if (mayBeInOtherFile(unknown)) m.variables.allowForOtherFile();
  synchronise(m);
  m.note({ kind: traits.times ? "timing" : "other" }, span);
}

export function callUnknown(m: HostMachine, unknown: UnknownCall): Value {
  const { call, args, traits } = unknown;
  const { name, span, argSpans, receiver, returns } = call;
  const object = receiver && receiver.kind !== "memory" ? read(m, receiver) : undefined;
  const source = sourceOfResults(m, unknown);
  if (!traits.isHarmless) allowForEffects(m, unknown, source);
  else if (traits.prints && m.round && !failedStatus(m.state.path.condition)) m.note({ kind: "other" }, span);

  const result = (): Value => valueFrom(source, returns);
  const isOutputOnly = traits.isHarmless && traits.prints;
  if (traits.changesEachTime || isOutputOnly || args.some(({ kind }) => kind === "address")) return result();
  const spelled = args.map((arg, i) => {
    const isLiteral = arg.kind === "pointer" && arg.memory && !isBuffer(arg.memory);
    return isLiteral ? `"${identityOf(argSpans[i] ?? arg)}` : keyOf(arg);
  });
  const callee = `${object ? keyOf(object) : ""}.${name}<${templateKey(call.templateArguments)}>`;
  return m.remembered(`${callee}(${spelled.join()})`, result);
}
