// Host calls of functions about which only the name, and perhaps a declaration, is known.
import type { ForeignCall } from "../interpreter/machine";
import { forget, read, type Place } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { templateKey } from "../interpreter/templates";
import { constantOf } from "../values/scalar";
import { Variable, type Freedom } from "../values/term";
import { valueFrom, type Source, type Value } from "../values/value";
import { buffersIn, isBuffer, loseContents, targetsOf } from "./buffers";
import { overwrite } from "./copies";
import { mayKeepArgument, TAKES_OWNERSHIP } from "./escapes";
import { failedStatus } from "./evidence";
import { scalarKey, type HostMachine } from "./machine";
import { checkUse } from "./ownership";
import { synchronise } from "./pending";

/** They neither wait for the GPU nor keep a pointer. */
const HARMLESS =
  /^(f|s|sn)?printf$|^(f?puts|putchar|fflush|perror|s?rand|time|str[a-z]+|c_str|count|duration_cast|duration|setw|setprecision|f?abs|a?(sin|cos|tan)h?f?|(exp|log)\d*f?|min|max|isnan|assert|static_assert)$/;
const CHANGES_EACH_TIME =
  /rand|time|next|read|getc|getline|poll|pop|query|alloc|create|open|make|new|use_count|unique/i;
/** NVIDIA's libraries and MPI replace a pointer that they are given by address only where their name says so. */
const KEEPS_POINTERS = /^(cublas|cufft|cudnn|curand|cusparse|cusolver|nccl|MPI_)(?!\w*(Get|Create|Alloc))/;
export const CHECKS_ERRORS = /check|error|assert|verify|safe/i;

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
function mayKeep(
  m: HostMachine,
  { name, receiver, prototype, args }: ForeignCall,
  arg: Value,
  position: number,
): boolean {
  if (prototype?.body) return arg.kind !== "pointer" || mayKeepArgument(m.program, prototype, position);
  const mayBeConstructor = /^[A-Z]/.test(name) && !prototype && args.length <= 2;
  return TAKES_OWNERSHIP.test(name) || mayBeConstructor || (receiver !== undefined && name === "operator()");
}

function holdsAllocation(m: HostMachine, place: Place): boolean {
  return place.type.kind === "pointer" && targetsOf(read(m, place)).some(({ buffer }) => buffer.allocation);
}

function isFreeAs(value: Value | undefined, freedom: Freedom): boolean {
  return value?.kind === "number" && value.scalar instanceof Variable && value.scalar.freedom === freedom;
}

/** Where the call's results come from. One computed from other numbers cannot be chosen apart from them. */
function sourceOfResults(m: HostMachine, { name, receiver, prototype }: ForeignCall, args: readonly Value[]): Source {
  const isIngredient = (arg: Value): boolean =>
    arg.kind === "number" && !isFreeAs(arg, "count") && !(receiver && constantOf(arg.scalar) !== undefined);
  return args.some(isIngredient) || CHANGES_EACH_TIME.test(name) || prototype?.body ? m.unknown : m.parameters;
}

function passArgument(m: HostMachine, call: ForeignCall, arg: Value, position: number, source: Source): void {
  const place = call.args[position]!;
  if (mayKeep(m, call, arg, position)) m.lose(arg);
  else if (!call.prototype?.body) checkUse(m, arg, call.argSpans[position] ?? call.span);
  if (arg.kind === "aggregate") for (const buffer of buffersIn(arg)) loseContents(buffer);
  if (arg.kind === "function" && arg.closure) for (const buffer of m.buffers) buffer.isLost = true;

  if (arg.kind === "address") {
    if (!KEEPS_POINTERS.test(call.name) || !holdsAllocation(m, arg.place)) forget(m, arg.place, source);
  } else if (place.kind === "variable" && isOutput(m, call, place, arg, position)) forget(m, place, source);
  else overwrite(m, arg);
}

function allowForEffects(m: HostMachine, call: ForeignCall, args: readonly Value[], source: Source): void {
  const { name, span, receiver, prototype } = call;
  args.forEach((arg, i) => passArgument(m, call, arg, i, source));
  if (receiver?.kind === "variable" && prototype) forget(m, receiver);
  if (receiver?.kind === "memory") overwrite(m, receiver.pointer);
  if (CHECKS_ERRORS.test(name) && args.every((arg) => arg.kind !== "number")) m.uncheckedLaunches.clear();
  // A checking macro from a header that was not read only looks at the code it is given.
  if (isFreeAs(args[0], "status")) return;
  synchronise(m);
  m.note({ kind: /time|clock|tic|toc|bench/i.test(name) ? "timing" : "other" }, span);
}

export function callUnknown(m: HostMachine, call: ForeignCall, args: readonly Value[]): Value {
  const { name, span, argSpans, receiver, returns } = call;
  const object = receiver && receiver.kind !== "memory" ? read(m, receiver) : undefined;
  const source = sourceOfResults(m, call, args);
  if (!HARMLESS.test(name)) allowForEffects(m, call, args, source);
  else if (/print|put/.test(name) && m.round && !failedStatus(m.state.path.condition)) m.note({ kind: "other" }, span);

  const result = (): Value => valueFrom(source, returns);
  if (CHANGES_EACH_TIME.test(name) || args.some(({ kind }) => kind === "address")) return result();
  const spelled = args.map((arg, i) => {
    const isLiteral = arg.kind === "pointer" && arg.memory && !isBuffer(arg.memory);
    return isLiteral ? `"${identityOf(argSpans[i] ?? arg)}` : keyOf(arg);
  });
  const callee = `${object ? keyOf(object) : ""}.${name}<${templateKey(call.templateArguments)}>`;
  return m.remembered(`${callee}(${spelled.join()})`, result);
}
