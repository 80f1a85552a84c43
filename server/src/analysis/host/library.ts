// Host calls of functions whose bodies are out of sight, and the standard library among them.
import { asNumber, asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { forget, read } from "../interpreter/places";
import { DOUBLE, INT, UNKNOWN_TYPE, VOID } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import { loseContents, targetsOf } from "./buffers";
import { callContainer, devicePointer, rawPointer } from "./containers";
import { overwrite } from "./copies";
import type { HostMachine } from "./machine";
import { release, touch } from "./ownership";
import { clockSource, readClock } from "./pending";
import { callRuntime } from "./runtime";
import { callUnknown, CHECKS_ERRORS } from "./unknown-calls";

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
/** Standard algorithms, and what each does with the range that it is given first. */
const ALGORITHMS: readonly (readonly [RegExp, "read" | "write"])[] = [
  [
    /^(copy(_n|_if)?|accumulate|reduce|inner_product|transform|equal|find(_if)?|count(_if)?|(min|max)_element|sort|reverse)$/,
    "read",
  ],
  [/^(fill(_n)?|generate(_n)?|iota)$/, "write"],
];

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
  if (name === "raw_pointer_cast") return rawPointer(first) ?? asPointer(m, first);
  if (name === "device_pointer_cast") return devicePointer(m, first);
  if (name === "free") release(m, asPointer(m, first), name, span);
  else if (MEMORY_FUNCTIONS.has(name)) {
    MEMORY_FUNCTIONS.get(name)!.forEach((kind, i) => {
      const arg = args[i];
      if (arg?.kind === "pointer") touch(m, arg, kind, argSpans[i] ?? span);
      if (arg && kind === "write") overwrite(m, arg);
      else if (arg?.kind === "address") m.lose(arg);
      else if (arg) for (const { buffer } of targetsOf(arg)) loseContents(buffer);
    });
  } else return undefined;
  return valueFrom(m.unknown, UNKNOWN_TYPE);
}

/** Programs name their own helpers like the runtime's, above all those that check errors. */
function isRuntimeCall({ name, prototype }: ForeignCall): boolean {
  return RUNTIME.test(name) && !prototype && (/^cuda(Get|PeekAt)(Last)?Error/.test(name) || !CHECKS_ERRORS.test(name));
}

export function callHostLibrary(m: HostMachine, call: ForeignCall): Value {
  const args = call.args.map((arg) => read(m, arg));
  if (call.receiver) return callContainer(m, call, args) ?? callUnknown(m, call, args);
  if (isRuntimeCall(call)) return callRuntime(m, call, args);
  return callStandard(m, call, args) ?? callUnknown(m, call, args);
}
