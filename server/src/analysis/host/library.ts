// Host calls of functions whose bodies are out of sight, and the standard library among them.
import { asNumber, asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { assign, forget, read, type Place } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { DOUBLE, INT, UNKNOWN_TYPE, VOID } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import { isBuffer, loseContents, onlyTarget, targetsOf } from "./buffers";
import { traitsOf } from "./call-names";
import { callContainer, devicePointer, rawPointer } from "./containers";
import { overwrite } from "./copies";
import type { HostMachine } from "./machine";
import { scalarKey, touch } from "./memory";
import { release } from "./ownership";
import { callRuntime } from "./runtime";
import { clockSource, readClock } from "./timers";
import { callUnknown, type UnknownCall } from "./unknown-calls";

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

/** An argument of the program is the same number however often it is parsed. */
function parse(m: HostMachine, name: string, text: Value | undefined): Value {
  const type = /[fd]$/.test(name) ? DOUBLE : INT;
  const target = text && onlyTarget(text);
  if (!target?.buffer.isCommandLine) return valueFrom(m.source("input"), type);
  const key = `parsed ${type.name} ${identityOf(target.buffer)}+${scalarKey(target.pointer.offset)}`;
  return m.remembered(key, () => {
    const number = m.source("input").number(type, "");
    m.commandLine.add(number.scalar);
    return number;
  });
}

function callStandard(m: HostMachine, { call, args, traits }: UnknownCall): Value | undefined {
  const { name, span, argSpans } = call;
  const [first, second] = args;
  if (traits.parsesInput) return parse(m, name, first);
  if (traits.isClock) return readClock(m, span);
  if (traits.readsInput || traits.isClockByAddress) {
    const source = traits.readsInput ? m.source("input") : clockSource(m, span);
    for (const arg of args) {
      if (arg.kind === "address") forget(m, arg.place, source);
      for (const { pointer } of targetsOf(arg)) touch(m, pointer, "write", span);
    }
    return valueFrom(m.unknown, INT);
  }
  if (!first) return undefined;
  if (call.qualifiers.length === 1 && call.qualifiers[0] === "std") touchRanges(m, call, args);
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
  if (name === "exchange" && second && call.qualifiers[0] === "std") {
    assign(m, call.args[0]!, second);
    return first;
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

/** The runtime takes a variable on the device by reference, and a macro out of sight may pass it on to the runtime. */
function argumentOf(m: HostMachine, place: Place): Value {
  const isSymbol = place.kind === "memory" && isBuffer(place.pointer.memory) && place.pointer.memory.symbol;
  return isSymbol && place.type.kind !== "array" ? valueFrom(m.parameters, place.type) : read(m, place);
}

export function callHostLibrary(m: HostMachine, call: ForeignCall): Value {
  const traits = traitsOf(call.name);
  const args = call.args.map((arg) => (traits.isHarmless ? read(m, arg) : argumentOf(m, arg)));
  const unknown = { call, args, traits };
  if (call.receiver) return callContainer(m, call, args) ?? callUnknown(m, unknown);
  if (traits.isRuntime && !call.prototype) return callRuntime(m, call, args);
  return callStandard(m, unknown) ?? callUnknown(m, unknown);
}
