// CUDA's device functions, as far as they touch memory or order threads.
import { isCommon } from "../interpreter/common-library";
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { dereference, forget, memoryPlace, read, write, type Place } from "../interpreter/places";
import { Data, dataFrom, lanesFrom, UNTRACEABLE, type DeviceScalar } from "../values/lanes";
import { constantOf } from "../values/scalar";
import { BUILT_IN_TYPES, INT, typeName } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import { callGroupFunction } from "./groups";
import type { DeviceMachine } from "./machine";
import { touchSurface } from "./surfaces";
import { laneCount } from "./trace";
import { dataSource } from "./unknowns";
import { callViewMethod } from "./views";
import { reachOf } from "./waiting";

const SHIFTING_SHUFFLE = /^__shfl_(up|down)(_sync)?$/;
const ATOMIC = /^atomic(Add|Sub|Exch|Min|Max|Inc|Dec|CAS|And|Or|Xor)(_block|_system)?$/;
const COUNTING = /^atomic(Add|Sub)/;
const LOCKING = /^(atomicCAS|atomicExch|__threadfence)/;
const ASYNC_COPY = /^(__pipeline_)?memcpy_async$/;
const CACHED_LOAD = /^__ld(g|ca|cg|cs|lu|cv)$/;
const CACHED_STORE = /^__st(wb|cg|cs|wt)$/;
/** Their result depends on their arguments alone. */
const PURE =
  /^(__)?(a?(sin|cos|tan)h?|atan2|(sin|cos)pi|exp(2|10|m1)?|log(10|2|1p|b)?|r?(sqrt|cbrt|hypot)|erfc?(inv)?|[lt]gamma|normcdf|pow|fma|fmod|fdivide|fdim|copysign|ldexp|l?l?rint|nearbyint|saturate|is(nan|inf|finite)|signbit|min|max|abs)f?$|^__(h\w+|[fd](add|sub|mul|div|ma|rcp|r?sqrt)\w*|\w+2\w+|\w+_as_\w+|popc\w*|clz\w*|ffs\w*|brev\w*|byte_perm|dp[24]a|v\w+[24]|u?mul\w*hi|u?sad|funnelshift\w+|(low|high)s?2\w+)$|^h2?(exp|log|sqrt|rsqrt|rcp|sin|cos)|^(make_|cuC)/;
/** They may give each thread something else, but wait for no other thread. */
const INDEPENDENT =
  /^(printf|assert|static_assert|clock(64)?|tex\w+|surf\w+|curand\w*|(__)?sincos\w*|modff?|frexpf?|fill_fragment|memcpy|memset|malloc|free|__cvta\w+|lowest|infinity|epsilon|dot|length|normalize|clamp|lerp|cross)$/;

/** Whether a library function of this name certainly waits for no other thread. */
export function runsAlone(name: string): boolean {
  return (
    [PURE, INDEPENDENT, LOCKING, ATOMIC, CACHED_LOAD, CACHED_STORE].some((known) => known.test(name)) || isCommon(name)
  );
}

function scalarOf(m: DeviceMachine, value: Value): { scalar: DeviceScalar; basis: number } {
  if (value.kind !== "number" && (value.kind !== "aggregate" || value.type.kind === "record"))
    return { scalar: UNTRACEABLE, basis: 0 };
  const { scalar, basis } = asNumber(m, value);
  return { scalar: scalar as DeviceScalar, basis };
}

/** Whatever is passed by address may have been written. */
function forgetOutputs(m: DeviceMachine, { args, prototype, receiver }: ForeignCall, values: readonly Value[]): void {
  for (const value of values) if (value.kind === "address") forget(m, value.place);
  const mayBeWritten = (place: Place, i: number): boolean =>
    prototype
      ? prototype.parameters[i]?.type.kind === "reference"
      : place.type.kind !== "pointer" && values[i]!.kind !== "number";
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
  const fromObject = callGroupFunction(m, call, values) ?? callViewMethod(m, call, values);
  if (fromObject) return fromObject;

  if (reachOf(name) === "block") {
    m.barrier(span);
    return valueFrom(dataSource(NaN), INT);
  }
  if (LOCKING.test(name)) m.trace.hasCustomSynchronisation = true;
  if (first && ATOMIC.test(name)) {
    const place = target();
    if (place.kind === "memory") m.record("atomic", place);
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

  const address = first && name === "__cvta_generic_to_shared" ? m.sharedWindow.addressOf(first) : undefined;
  if (address) return address;
  if (name === "load_matrix_sync" || name === "store_matrix_sync") {
    m.order("warp");
    if (name === "load_matrix_sync") m.sharedWindow.touchMatrix("load", second, values[2], span);
    else m.sharedWindow.touchMatrix("store", first, values[2], span);
  }

  const inputs = values.map((value) => scalarOf(m, value));
  const basis = inputs.reduce((all, input) => all | input.basis, 0);
  if (PURE.test(name) && !call.receiver) {
    const isUniform = inputs.every(({ scalar }) => typeof scalar === "number");
    const scalar = isUniform ? NaN : inputs.reduce((all: DeviceScalar, input) => dataFrom(all, input.scalar), 0);
    return valueFrom(dataSource(scalar, basis));
  }
  if (reachOf(name) === "warp") {
    m.order("warp");
    // Each lane gets another lane's value, so lanes that differed still do.
    const shifted = SHIFTING_SHUFFLE.test(name) ? inputs[Number(name.endsWith("_sync"))]?.scalar : undefined;
    if (shifted instanceof Data && shifted.sources) return valueFrom(dataSource(new Data(shifted.sources), basis));
  } else if (!INDEPENDENT.test(name) && !LOCKING.test(name)) m.onUnseenCode();
  forgetOutputs(m, call, values);
  return valueFrom(dataSource(UNTRACEABLE, basis));
}
