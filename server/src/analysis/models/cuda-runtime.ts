// The CUDA runtime. Each entry lists what its calls do, in order; the first that fits a name counts.
import { MAX_BLOCK_THREADS } from "../device/shape";
import { WARP_SIZE } from "../device/trace";
import { GUESS } from "../guesses";
import { onlyTarget, targetsOf, type Deallocator } from "../host/buffers";
import { directionName, type Happening } from "../host/effects";
import type { Host } from "../host/host";
import { launch } from "../host/launching/launches";
import { expose, overwrite, use } from "../host/memory";
import { release } from "../host/release";
import { handleOf, streamOf, useHandle } from "../host/streams";
import { copyPointers } from "../host/tables";
import { asNumber, asPointer, convert } from "../interpreter/conversions";
import { assign, containerOf, contentsOf, dereference, fieldOf, forget, read, write } from "../interpreter/places";
import { apply, constantOf, type Scalar } from "../values/scalar";
import { Variable } from "../values/term";
import { DIM3, INT } from "../values/types";
import { aggregateFrom, numberValue, type Value } from "../values/value";
import { CUDA_DEALLOCATORS, CUDA_FREE_ASYNC, FLAT_ALLOCATORS, PITCHED_ALLOCATOR, VOLUME_ALLOCATOR } from "./allocators";
import { allocateFlat, allocatePitched, allocateVolume } from "./cuda-allocations";
import { copy, copySymbol, DIRECTIONS, fill, FLAT, PITCHED, setConstant } from "./cuda-copies";
import {
  beginCapture,
  callBack,
  createEvent,
  createStream,
  destroyHandle,
  DISABLE_TIMING,
  endCapture,
  GRAPHS,
  instantiateGraph,
  launchGraph,
  NON_BLOCKING,
  RELAXED_CAPTURE,
} from "./cuda-streams";
import type { Call, Library, Model } from "./model";
import { marking } from "./unseen";

const MAX_DYNAMIC_SHARED = 8;
const MULTIPROCESSOR_COUNT = 16;

type Step = (m: Host, call: Call, succeeds: Scalar) => unknown;

function entry(names: string, ...steps: Step[]): Model {
  return {
    names,
    apply(m, call) {
      if (call.prototype) return undefined;
      const status = new Variable("status", "", INT);
      call.values.forEach((value, i) => useHandle(m, value, call.argSpans[i] ?? call.span));
      for (const step of steps) step(m, call, apply("==", INT, status, 0));
      return numberValue(INT, status);
    },
  };
}

function emits(happening: (call: Call) => Happening): Step {
  return (m, call) => m.emit(happening(call), call.span);
}

function writesFirst(count: number): Step {
  return (m, { values }) => values.slice(0, count).forEach((arg) => arg.kind === "address" && forget(m, arg.place));
}

function frees(by: Deallocator): Step {
  return (m, { values: [pointer], span }, succeeds) => pointer && release(m, asPointer(m, pointer), by, span, succeeds);
}

/** The limits that every GPU has, and its size. */
const givesLimits: Step = (m, { values: [properties], span }) => {
  if (properties?.kind !== "address") return;
  for (const [name, limit] of Object.entries({ maxThreadsPerBlock: MAX_BLOCK_THREADS, warpSize: WARP_SIZE }))
    write(m, fieldOf(m, properties.place, name, span), numberValue(INT, limit));
  write(m, fieldOf(m, properties.place, "multiProcessorCount", span), multiprocessors(m));
};

const happens = emits(() => ({ kind: "other" }));
const waits = emits(() => ({ kind: "wait" }));
const writesAll = writesFirst(Infinity);
const needs: Step = (m, { values, argSpans, span }) => values.forEach((arg, i) => use(m, arg, argSpans[i] ?? span));
/** For a call of which it is not known what it reads and writes. */
const uses: Step = (m, call, succeeds) => {
  needs(m, call, succeeds);
  for (const arg of call.values) expose(m, arg, call.span);
};
/** A graph or a callback can take over the freeing of a buffer. */
const takesArguments: Step = (m, { values }) => values.forEach((arg) => m.lose(arg));
const carriesPointers: Step = (m, { values: [, source], span }) => source && copyPointers(m, span, source);
const fillsFirst: Step = (m, { values: [first], span }) => first?.kind === "pointer" && overwrite(m, first, span);

const waitsUnlessOnDevice: Step = (m, call, succeeds) =>
  call.values[0] &&
  targetsOf(call.values[0]).some(({ buffer }) => ["pinned", "managed"].includes(buffer.residence)) &&
  waits(m, call, succeeds);

const queuesFree: Step = (m, { values: [pointer, stream], span }) => {
  const buffer = pointer && onlyTarget(pointer)?.buffer;
  if (buffer) m.emit({ kind: "queued-free", buffer, stream: streamOf(stream) }, span);
};

const multiprocessors = (m: Host): Value =>
  m.remembered("multiprocessors", () => marking(m.source("input"), "gpu").number(INT, ""));

const countsMultiprocessors: Step = (m, { values: [out, attribute] }) =>
  out?.kind === "address" &&
  attribute?.kind === "number" &&
  attribute.scalar === MULTIPROCESSOR_COUNT &&
  assign(m, out.place, multiprocessors(m));

/** With no limit given, it may be any usual size. */
const suggestsBlock: Step = (m, { values: [, block, , , limit] }) =>
  block?.kind === "address" && (!limit || asNumber(m, limit).scalar === 0) && forget(m, block.place, m.source("input"));

const raisesSharedLimit: Step = (m, { values: [kernel, attribute, bytes] }) => {
  if (kernel?.kind !== "function" || attribute?.kind !== "number" || attribute.scalar !== MAX_DYNAMIC_SHARED || !bytes)
    return;
  const name = kernel.name.at(-1)!.text;
  const limit = constantOf(asNumber(m, bytes).scalar) ?? Infinity;
  m.sites.sharedLimits.set(name, Math.max(limit, m.sites.sharedLimits.get(name) ?? 0));
};

const exposesSymbol: Step = (m, { args: [, symbol] }) =>
  symbol?.kind === "memory" && symbol.pointer.memory && m.constants.expose(symbol.pointer.memory.name);

const registers: Step = (m, { values: [first] }) =>
  first && m.registered.add(first.kind === "address" ? first.place.cell : (targetsOf(first)[0]?.buffer ?? {}));

/** With unified addressing, pinned memory has the same address on the device. */
const mapsHostMemory: Step = (m, call, succeeds) => {
  const [out, host] = call.values;
  const isPinned = host && onlyTarget(host)?.buffer.residence === "pinned";
  if (isPinned && out?.kind === "address") assign(m, out.place, host);
  else for (const step of [uses, writesFirst(1)]) step(m, call, succeeds);
};

/** Whoever holds a texture object can ask it for its buffer, and free that. */
const keepsInObject: Step = (m, { values: [out, resource] }) => {
  if (out?.kind !== "address" || resource?.kind !== "address" || out.place.type.kind !== "foreign")
    return resource && m.lose(resource);
  const parts = new Map([["#resource", contentsOf(m, resource.place)]]);
  assign(m, out.place, aggregateFrom(m.unknown, out.place.type, "", parts));
};

/** `cudaLaunchKernel(kernel, grid, block, addresses, sharedBytes, stream)`. */
const launches: Step = (m, { name, span, argSpans, values: [callee, grid, block, addresses, sharedBytes, stream] }) => {
  if (!callee || !grid || !block || addresses?.kind !== "address") return addresses && expose(m, addresses, span);
  const list = contentsOf(m, containerOf(addresses.place));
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
    stream,
    isCooperative: name.includes("Cooperative"),
  });
};

/** Any call that is not listed may write to the variables that it is given, and wait. */
const ANY_CALL = [uses, happens, writesAll, waits];
const anyOther = entry("cuda*", ...ANY_CALL);

const functions: Model[] = [
  ...FLAT_ALLOCATORS.map((by) => entry(by.name, (m, call, succeeds) => allocateFlat(m, call, by, succeeds))),
  entry(PITCHED_ALLOCATOR.name, allocatePitched),
  entry(VOLUME_ALLOCATOR.name, allocateVolume),
  entry(CUDA_FREE_ASYNC.name, queuesFree, frees(CUDA_FREE_ASYNC)),
  ...CUDA_DEALLOCATORS.map((by) => entry(by.name, frees(by), waits)),
  entry("cudaMemcpy", needs, (m, call) => copy(m, call, FLAT, false)),
  entry("cudaMemcpyAsync", needs, (m, call) => copy(m, call, FLAT, true)),
  entry("cudaMemcpy2D", needs, (m, call) => copy(m, call, PITCHED, false)),
  entry("cudaMemcpy2DAsync", needs, (m, call) => copy(m, call, PITCHED, true)),
  entry("cudaMemcpyToSymbol*", uses, carriesPointers, (m, call) => copySymbol(m, call, 0), setConstant, waits),
  entry(
    "cudaMemcpyFromSymbol*",
    uses,
    carriesPointers,
    (m, call) => copySymbol(m, call, 1),
    fillsFirst,
    writesFirst(1),
    waits,
  ),
  entry("cudaMemcpy3D*", uses, carriesPointers, happens, waits),
  entry("cudaMemcpy*", uses, carriesPointers, happens, writesFirst(1), waits),
  entry("cudaMemset", needs, fill, waitsUnlessOnDevice),
  entry("cudaMemsetAsync", needs, fill),
  entry("cudaFuncSetAttribute", happens, raisesSharedLimit),
  entry("cudaGetSymbolAddress", uses, exposesSymbol, happens, writesFirst(1), waits),
  entry("cudaLaunchKernel cudaLaunchCooperativeKernel", needs, launches),
  entry(
    "cudaGetLastError cudaPeekAtLastError",
    emits(() => ({ kind: "error-check" })),
  ),
  // Asking about a pointer is fine after it has been freed.
  entry("cudaPointerGetAttributes", happens, writesAll),
  entry("cudaGetErrorString cudaGetErrorName"),
  entry(
    "cudaDeviceSynchronize cudaThreadSynchronize",
    emits(() => ({ kind: "sync", isOfDevice: true })),
  ),
  entry(
    "cudaStreamSynchronize",
    emits(({ values }) => ({ kind: "sync", stream: streamOf(values[0]), handle: handleOf(values[0]) })),
  ),
  entry("cudaStreamCreate cudaStreamCreateWith*", happens, createStream),
  entry(
    "cudaEventRecord cudaEventRecordWithFlags",
    emits(({ values }) => ({ kind: "timing", event: handleOf(values[0]), stream: streamOf(values[1]) })),
  ),
  entry(
    "cudaEventSynchronize",
    happens,
    emits(({ values }) => ({ kind: "wait", event: handleOf(values[0]) })),
  ),
  entry("cudaStreamDestroy cudaEventDestroy", ...ANY_CALL, destroyHandle),
  entry("cudaEventCreate*", happens, createEvent),
  entry(
    "cudaStreamWaitEvent",
    happens,
    emits(({ values }) => ({ kind: "stream-wait", stream: streamOf(values[0]), event: handleOf(values[1]) })),
  ),
  entry(
    "cudaEventElapsedTime",
    emits(({ values }) => ({ kind: "elapsed", since: handleOf(values[1]), until: handleOf(values[2]) })),
    ...ANY_CALL,
  ),
  entry(
    "cudaDeviceReset cudaThreadExit",
    emits(() => ({ kind: "reset" })),
    ...ANY_CALL,
  ),
  entry("cudaHostGetDevicePointer", needs, happens, mapsHostMemory),
  entry("cudaHostRegister", uses, registers, happens, waits),
  entry("cudaStreamBeginCapture*", beginCapture, happens, writesAll, waits),
  entry("cudaStreamEndCapture", writesAll, endCapture, happens, waits),
  entry("cudaGraphInstantiate*", ...ANY_CALL, instantiateGraph),
  entry("cudaGraphLaunch", happens, waits, launchGraph),
  entry("cudaLaunchHostFunc* cudaStreamAddCallback", needs, waits, callBack, takesArguments, happens, writesAll),
  entry(
    "cudaGraphExecDestroy",
    emits(() => ({ kind: "end-loans", to: GRAPHS })),
    ...ANY_CALL,
  ),
  entry("cudaGraph*Memcpy* cudaGraph*Register*", uses, happens, takesArguments, writesFirst(1), waits),
  entry("cudaGraph* cudaGet*ResourceDesc cudaUserObject*", takesArguments, ...ANY_CALL),
  entry("cudaCreateTextureObject cudaCreateSurfaceObject", uses, happens, writesFirst(1), keepsInObject, waits),
  entry("cudaGetDeviceProperties*", needs, happens, writesAll, givesLimits),
  entry("cudaOccupancyMaxPotentialBlockSize", happens, writesAll, suggestsBlock),
  entry("cudaDeviceGetAttribute", happens, writesAll, countsMultiprocessors),
  entry(
    "cudaGetDevice* cudaSetDevice cudaMemPrefetchAsync cudaMemAdvise cudaOccupancy* cudaFunc*",
    needs,
    happens,
    writesAll,
  ),
  entry("cudaMemset*", uses, happens, writesAll),
  // Programs name their own helpers like the runtime's, above all those that check errors.
  {
    ...anyOther,
    names: "cuda[A-Z]*",
    apply: (m, call) => (GUESS.checksErrors(call.name) ? undefined : anyOther.apply(m, call)),
  },
];

export const cudaRuntime: Library = {
  functions,
  constants: {
    cudaFuncAttributeMaxDynamicSharedMemorySize: MAX_DYNAMIC_SHARED,
    cudaDevAttrMultiProcessorCount: MULTIPROCESSOR_COUNT,
    cudaStreamDefault: 0,
    cudaStreamNonBlocking: NON_BLOCKING,
    cudaEventDefault: 0,
    cudaEventBlockingSync: 1,
    cudaEventDisableTiming: DISABLE_TIMING,
    cudaStreamCaptureModeGlobal: 0,
    cudaStreamCaptureModeThreadLocal: 1,
    cudaStreamCaptureModeRelaxed: RELAXED_CAPTURE,
    cudaSuccess: 0,
    CUDA_SUCCESS: 0,
    cudaErrorInvalidValue: 1,
    cudaErrorMemoryAllocation: 2,
    cudaErrorNotReady: 600,
    cudaErrorUnknown: 999,
    ...Object.fromEntries(DIRECTIONS.map((direction, i) => [directionName(direction), i])),
  },
};
