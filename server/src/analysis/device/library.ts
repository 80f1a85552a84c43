// CUDA's device functions, as far as they touch memory or order threads.
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { dereference, forget, memoryPlace, read, write, type Place } from "../interpreter/places";
import type { DeviceMemory } from "../scenario";
import { garbageIn, mixed } from "../values/garbage";
import { Data, dataFrom, lanesFrom, Shifted, UNTRACEABLE, type DeviceScalar } from "../values/lanes";
import { constantOf } from "../values/scalar";
import { BUILT_IN_TYPES, INT, typeName, UNKNOWN_TYPE } from "../values/types";
import { partOf, valueFrom, type Value } from "../values/value";
import {
  ASYNC_COPY,
  ATOMIC,
  CACHED_LOAD,
  CACHED_STORE,
  changesNothing,
  COUNTING,
  INDEPENDENT,
  isAccumulating,
  LOCKING,
  isPure,
  runsAlone,
  SHIFTING_SHUFFLE,
} from "./functions";
import { callGroupFunction } from "./groups";
import type { DeviceMachine } from "./machine";
import { touchSurface } from "./surfaces";
import { laneCount } from "./trace";
import { dataSource } from "./unknowns";
import { callViewMethod } from "./views";
import { reachOf } from "./waiting";
import { callInWarp } from "./warps";

function scalarOf(m: DeviceMachine, value: Value): { scalar: DeviceScalar; basis: number } {
  if (value.kind !== "number" && (value.kind !== "aggregate" || value.type.kind === "record"))
    return { scalar: UNTRACEABLE, basis: 0 };
  const { scalar, basis } = asNumber(m, value);
  return { scalar: scalar as DeviceScalar, basis };
}

/** The result of a function out of sight has no type until it is used as a number. */
function asNumberOf(value: Value): Value {
  return value.kind === "aggregate" && value.type === UNKNOWN_TYPE ? partOf(value, "#number", INT) : value;
}

/** Whatever is passed by address may have been written. */
function forgetOutputs(m: DeviceMachine, call: ForeignCall, values: readonly Value[]): void {
  const { name, args, prototype, receiver } = call;
  for (const value of values) if (value.kind === "address") forget(m, value.place);
  // With no declaration to go by, a variable that still holds a plain 0 is taken to be passed by reference.
  const isBlank = (value: Value): boolean =>
    value.kind === "number" && value.scalar === 0 && !value.basis && !m.round && !runsAlone(name) && !reachOf(name);
  const mayBeWritten = (place: Place, i: number): boolean =>
    prototype
      ? prototype.parameters[i]?.type.kind === "reference"
      : place.type.kind !== "pointer" && (values[i]!.kind !== "number" || isBlank(values[i]!));
  for (const place of [...args.filter(mayBeWritten), receiver]) if (place?.kind === "variable") forget(m, place);
}

/** One thread's asynchronous copy reads its source as a plain load of that size would. */
function loadForCopy(m: DeviceMachine, { argSpans }: ForeignCall, [, source, bytes]: readonly Value[]): void {
  const type = bytes?.kind === "number" ? BUILT_IN_TYPES.get(`int${constantOf(bytes.scalar)! / 4}`) : undefined;
  if (type && source?.kind === "pointer") m.record("load", memoryPlace(source, type, argSpans[1]!));
}

/** cuRAND's functions write the state that they are given. */
function advanceGenerator(m: DeviceMachine, { argSpans }: ForeignCall, values: readonly Value[]): void {
  values.forEach((value, i) => {
    if (value.kind !== "pointer" || !typeName(value.type.to).startsWith("curandState")) return;
    m.record("store", memoryPlace(value, value.type.to, argSpans[i]!), undefined, true);
  });
}

export function callDeviceLibrary(m: DeviceMachine, call: ForeignCall): Value {
  const { name, span } = call;
  const values = call.args.map((arg) => read(m, arg));
  const [first, second] = values;
  const target = (): Place => dereference(m, first!, call.argSpans[0] ?? span);
  if (first && !isPure(name) && !CACHED_LOAD.test(name) && !ATOMIC.test(name))
    m.trace.lastExchange = m.trace.accesses.length;
  const fromObject = callGroupFunction(m, call, values) ?? callViewMethod(m, call);
  if (fromObject) return fromObject;

  if (reachOf(name) === "block") {
    m.barrier(span);
    return valueFrom(dataSource(NaN), INT);
  }
  if (LOCKING.test(name)) m.trace.hasCustomSynchronisation = true;
  if (first && ATOMIC.test(name)) {
    const place = target();
    if (place.kind === "memory") m.record("atomic", place, undefined, false, isAccumulating(name));
    if (place.kind === "memory" && (place.pointer.memory as DeviceMemory | undefined)?.space === "global")
      m.contents.use(garbageIn(second), span);
    if (place.kind === "variable") forget(m, place);
    const isCounter = place.kind === "memory" && constantOf(place.pointer.offset) !== undefined && COUNTING.test(name);
    const isTicket = isCounter && second?.kind === "number" && constantOf(second.scalar)! > 0;
    const tickets = (): Data => new Data([lanesFrom(laneCount(m.trace), (lane) => lane)], "ticket");
    return valueFrom(isTicket ? dataSource(tickets()) : m.unknown, place.type);
  }
  if (first && CACHED_LOAD.test(name)) return read(m, target());
  if (second && CACHED_STORE.test(name)) {
    write(m, target(), second);
    return second;
  }

  if (name === "surf2Dwrite" || name === "surf2Dread") touchSurface(m, call, values);
  if (name.startsWith("curand")) advanceGenerator(m, call, values);
  if (name === "aligned_size_t" && first) return first;
  if (ASYNC_COPY.test(name) && first?.kind === "pointer") loadForCopy(m, call, values);

  if (m.sharedWindow.callPipeline(call, values)) return valueFrom(m.unknown);
  if (name === "printf") for (const value of values) m.contents.use(garbageIn(value), span);
  if (!changesNothing(name)) m.contents.exposeArguments(call);
  // What it makes of a pointer is a view, through which anything may be written.
  else if (name.startsWith("make_")) for (const value of values) m.contents.expose(value);
  const address = first && name === "__cvta_generic_to_shared" ? m.sharedWindow.addressOf(first) : undefined;
  if (address) return address;
  if (name === "load_matrix_sync" || name === "store_matrix_sync") {
    m.order("warp");
    if (name === "load_matrix_sync") m.sharedWindow.touchMatrix("load", second, values[2], span);
    else m.sharedWindow.touchMatrix("store", first, values[2], span);
  }

  const inputs = values.map((value) => scalarOf(m, value));
  const basis = inputs.reduce((all, input) => all | input.basis, 0);
  if (isPure(name) && !call.receiver) {
    const isUniform = inputs.every(({ scalar }) => typeof scalar === "number");
    const scalar = isUniform ? NaN : inputs.reduce((all: DeviceScalar, input) => dataFrom(all, input.scalar), 0);
    return valueFrom(
      dataSource(scalar, basis, values.map((value) => garbageIn(asNumberOf(value))).reduce(mixed, undefined)),
    );
  }
  const garbage = callInWarp(m, call, values.map(asNumberOf));
  if (reachOf(name) === "warp") {
    m.order("warp");
    // Each lane gets another lane's value, so lanes that differed still do.
    const shifted = SHIFTING_SHUFFLE.test(name) ? inputs[Number(name.endsWith("_sync"))]?.scalar : undefined;
    if (shifted instanceof Data) {
      const lanes = (): Data => new Shifted([lanesFrom(laneCount(m.trace), (lane) => lane)]);
      const isTraced = shifted.sources && !(shifted instanceof Shifted);
      return valueFrom(dataSource(isTraced ? new Data(shifted.sources) : lanes(), basis, garbage));
    }
  } else if (m.collectives.call(call)) m.order("block");
  else if (!INDEPENDENT.test(name) && !LOCKING.test(name)) m.onUnseenCode();
  forgetOutputs(m, call, values);
  return valueFrom(dataSource(UNTRACEABLE, basis, garbage));
}
