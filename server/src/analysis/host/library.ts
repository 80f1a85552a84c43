// Host calls of functions whose bodies are out of sight.
import { asNumber, asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { forget, read, type Place } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { templateKey } from "../interpreter/templates";
import { constantOf } from "../values/scalar";
import { Variable } from "../values/term";
import { DOUBLE, INT, UNKNOWN_TYPE, VOID } from "../values/types";
import { valueFrom, type Source, type Value } from "../values/value";
import { targetsOf } from "./buffers";
import { callContainer } from "./containers";
import { overwrite } from "./copies";
import { mayKeepArgument, TAKES_OWNERSHIP } from "./escapes";
import { failedStatus } from "./evidence";
import { scalarKey, type HostMachine } from "./machine";
import { checkUse, release, touch } from "./ownership";
import { clockSource, readClock, synchronise } from "./pending";
import { callRuntime } from "./runtime";

const RUNTIME = /^cuda[A-Z]/;
const PARSES_INPUT = /^(ato(i|l|ll|f)|sto(i|l|ll|ul|ull|f|d)|strto(l|ll|ul|ull|f|d))$/;
const READS_INPUT = /^(f|s)?scanf(_s)?$|^operator>>$/;
const CLOCKS = /^(clock|now|omp_get_wtime|MPI_Wtime|GetTickCount(64)?)$/;
const CLOCKS_BY_ADDRESS = /^(gettimeofday|clock_gettime|QueryPerformanceCounter)$/;
/** What each does with the pointers that it is given, in order. */
const MEMORY_FUNCTIONS: ReadonlyMap<string, readonly ("read" | "write")[]> = new Map([
  ["memcpy", ["write", "read"]],
  ["memmove", ["write", "read"]],
  ["memcmp", ["read", "read"]],
  ["memset", ["write"]],
  ["fread", ["write"]],
  ["fwrite", ["read"]],
]);
/** They neither wait for the GPU nor keep a pointer. */
const HARMLESS =
  /^(f|s|sn)?printf$|^(f?puts|putchar|fflush|perror|s?rand|time|str[a-z]+|c_str|count|duration_cast|duration|setw|setprecision|f?abs|a?(sin|cos|tan)h?f?|(exp|log)\d*f?|min|max|isnan|assert|static_assert)$/;
const CHANGES_EACH_TIME =
  /rand|time|next|read|getc|getline|poll|pop|query|alloc|create|open|make|new|use_count|unique/i;
/** NVIDIA's libraries and MPI replace a pointer that they are given by address only where their name says so. */
const KEEPS_POINTERS = /^(cublas|cufft|cudnn|curand|cusparse|cusolver|nccl|MPI_)(?!\w*(Get|Create|Alloc))/;
/** Standard algorithms, and what each does with the range that it is given first. */
const ALGORITHMS: readonly (readonly [RegExp, "read" | "write"])[] = [
  [
    /^(copy(_n|_if)?|accumulate|reduce|inner_product|transform|equal|find(_if)?|count(_if)?|(min|max)_element|sort|reverse)$/,
    "read",
  ],
  [/^(fill(_n)?|generate(_n)?|iota)$/, "write"],
];
const CHECKS_ERRORS = /check|error|assert|verify|safe/i;

function keyOf(value: Value): string {
  if (value.kind === "number") return scalarKey(value.scalar);
  if (value.kind === "pointer")
    return value.memory && "residence" in value.memory
      ? `${identityOf(value.memory)}+${scalarKey(value.offset)}`
      : `@${identityOf(value)}`;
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

function callUnknown(m: HostMachine, call: ForeignCall, args: readonly Value[]): Value {
  const { name, span, argSpans, receiver, prototype, returns } = call;
  const object = receiver && receiver.kind !== "memory" ? read(m, receiver) : undefined;
  // A result computed from other numbers cannot be chosen apart from them.
  const isDerived = args.some(
    (arg) =>
      arg.kind === "number" &&
      !(arg.scalar instanceof Variable && arg.scalar.freedom === "count") &&
      !(receiver && constantOf(arg.scalar) !== undefined),
  );
  const source: Source = isDerived || CHANGES_EACH_TIME.test(name) || prototype?.body ? m.unknown : m.parameters;

  if (!HARMLESS.test(name)) {
    args.forEach((arg, i) => {
      if (mayKeep(m, call, arg, i)) m.lose(arg);
      else if (!prototype?.body) checkUse(m, arg, argSpans[i] ?? span);
      if (arg.kind === "function" && arg.closure) for (const buffer of m.buffers) buffer.isLost = true;
      const place = call.args[i]!;
      if (arg.kind === "address" && KEEPS_POINTERS.test(name) && holdsAllocation(m, arg.place)) return;
      if (arg.kind === "address") forget(m, arg.place, source);
      else if (place.kind === "variable" && isOutput(m, call, place, arg, i)) forget(m, place, source);
      else overwrite(m, arg);
    });
    if (receiver?.kind === "variable" && prototype) forget(m, receiver);
    if (CHECKS_ERRORS.test(name) && args.every((arg) => arg.kind !== "number")) m.uncheckedLaunches.clear();
    // A checking macro from a header that was not read only looks at the code it is given.
    const onlyChecks =
      args[0]?.kind === "number" && args[0].scalar instanceof Variable && args[0].scalar.freedom === "status";
    if (!onlyChecks) {
      synchronise(m);
      m.note({ kind: /time|clock|tic|toc|bench/i.test(name) ? "timing" : "other" }, span);
    }
  } else if (/print|put/.test(name) && m.round && !failedStatus(m.state.path.condition))
    m.note({ kind: "other" }, span);

  const result = (): Value => valueFrom(source, returns);
  if (CHANGES_EACH_TIME.test(name) || args.some(({ kind }) => kind === "address")) return result();
  const spelled = args.map((arg, i) =>
    arg.kind === "pointer" && arg.memory && !("residence" in arg.memory)
      ? `"${identityOf(argSpans[i] ?? arg)}`
      : keyOf(arg),
  );
  return m.remembered(
    `${object ? keyOf(object) : ""}.${name}<${templateKey(call.templateArguments)}>(${spelled.join()})`,
    result,
  );
}

function touchRanges(m: HostMachine, { name, argSpans }: ForeignCall, args: readonly Value[]): void {
  const [, kind] = ALGORITHMS.find(([names]) => names.test(name)) ?? [];
  const [first, , third] = args;
  if (kind && first?.kind === "pointer") touch(m, first, kind, argSpans[0]!);
  if (name.startsWith("copy") && third?.kind === "pointer") touch(m, third, "write", argSpans[2]!);
}

function callStandard(m: HostMachine, call: ForeignCall, args: readonly Value[]): Value | undefined {
  const { name, span, argSpans } = call;
  const [first, second] = args;
  if (PARSES_INPUT.test(name)) return valueFrom(m.source("input"), /[fd]$/.test(name) ? DOUBLE : INT);
  if (CLOCKS.test(name)) return readClock(m, span);
  if (READS_INPUT.test(name) || CLOCKS_BY_ADDRESS.test(name)) {
    const source = READS_INPUT.test(name) ? m.source("input") : clockSource(m, span);
    for (const arg of args) {
      if (arg.kind === "address") forget(m, arg.place, source);
      for (const { pointer } of targetsOf(arg)) touch(m, pointer, "write", span);
    }
    return valueFrom(m.unknown, INT);
  }
  if (!first) return undefined;
  if (call.qualifiers.join() === "std") touchRanges(m, call, args);
  if (name === "malloc" || (name === "calloc" && second)) {
    const size = second ? arithmetic(m, "*", asNumber(m, first), asNumber(m, second), span) : asNumber(m, first);
    return m.newBuffer("host", VOID, {
      allocator: name,
      span,
      frame: m.frame,
      size,
      sizeSpan: second ? undefined : argSpans[0],
    });
  }
  if (name === "raw_pointer_cast" || name === "device_pointer_cast")
    return name === "raw_pointer_cast" ? asPointer(m, first) : valueFrom(m.unknown);
  if (name === "free") release(m, asPointer(m, first), name, span);
  else if (MEMORY_FUNCTIONS.has(name)) {
    MEMORY_FUNCTIONS.get(name)!.forEach((kind, i) => {
      const arg = args[i];
      if (arg?.kind === "pointer") touch(m, arg, kind, argSpans[i] ?? span);
      if (arg && kind === "write") overwrite(m, arg);
      else if (arg?.kind === "address") m.lose(arg);
    });
  } else return undefined;
  return valueFrom(m.unknown, UNKNOWN_TYPE);
}

export function callHostLibrary(m: HostMachine, call: ForeignCall): Value {
  const args = call.args.map((arg) => read(m, arg));
  if (call.receiver) return callContainer(m, call, args) ?? callUnknown(m, call, args);
  if (
    RUNTIME.test(call.name) &&
    !call.prototype &&
    !CHECKS_ERRORS.test(call.name.replace(/^cuda(Get|PeekAt)(Last)?Error/, ""))
  )
    return callRuntime(m, call, args);
  return callStandard(m, call, args) ?? callUnknown(m, call, args);
}
