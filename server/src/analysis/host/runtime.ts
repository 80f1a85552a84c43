// The CUDA runtime, as far as it allocates, frees, waits and launches.
import { asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { assign, contentsOf, forget } from "../interpreter/places";
import { Variable } from "../values/term";
import { INT } from "../values/types";
import { aggregateFrom, numberValue, type Value } from "../values/value";
import { allocate, allocateVolume, ALLOCATORS } from "./allocations";
import { Buffer, targetsOf } from "./buffers";
import { checkSymbolCopy, copy, directionName, DIRECTIONS, fill, overwrite } from "./copies";
import type { HostEvent } from "./events";
import { launchFromCall } from "./launches";
import { resetDevice } from "./leaks";
import { endLoans, lend } from "./loans";
import type { HostMachine } from "./machine";
import { checkUse, release } from "./ownership";
import { synchronise } from "./pending";
import { exposeConstant, setConstant } from "./symbols";
import { copyPointers } from "./tables";
import { checkElapsed } from "./timers";

export const RUNTIME_CONSTANTS: ReadonlyMap<string, number> = new Map([
  ["cudaSuccess", 0],
  ["CUDA_SUCCESS", 0],
  ["EXIT_SUCCESS", 0],
  ["EXIT_FAILURE", 1],
  ["cudaErrorInvalidValue", 1],
  ["cudaErrorMemoryAllocation", 2],
  ["cudaErrorNotReady", 600],
  ["cudaErrorUnknown", 999],
  ["INT_MAX", 2 ** 31 - 1],
  ...DIRECTIONS.map((direction, i): [string, number] => [directionName(direction), i]),
]);

/** Calls that return at once and wait for nothing. Any other may have waited for the GPU. */
const RETURNS_AT_ONCE =
  /^cuda(Get(Last)?Error\w*|PeekAtLastError|EventRecord|EventCreate\w*|StreamCreate\w*|StreamWaitEvent|GetDevice\w*|DeviceGetAttribute|SetDevice|Memset\w*|MemPrefetchAsync|MemAdvise|Occupancy\w+|Func\w+)$/;
/** Any other call may write to every variable whose address it is given. */
const WRITES_NO_ARGUMENT = /ToSymbol|Register|Memcpy3D/;
const WRITES_FIRST_ARGUMENT = /Symbol|Memcpy|Create(Texture|Surface)Object/;
/** A graph or a callback can take over the freeing of a buffer. */
const TAKES_ARGUMENTS = /^cuda(Graph|Get\w+ResourceDesc|LaunchHostFunc|StreamAddCallback|UserObject)/;
const GRAPHS = "cudaGraph";

/** Whoever holds a texture object can ask it for its buffer, and free that. */
function keepInObject(m: HostMachine, [out, resource]: readonly Value[]): void {
  if (out?.kind !== "address" || resource?.kind !== "address" || out.place.type.kind !== "foreign")
    return resource && m.lose(resource);
  const parts = new Map([["#resource", contentsOf(m, resource.place)]]);
  assign(m, out.place, aggregateFrom(m.unknown, out.place.type, "", parts));
}

function buffersUsedBy(event: HostEvent): readonly Buffer[] {
  if (event.kind === "launch") return event.buffers;
  const ends = "host" in event ? [event.host, event.device] : "storage" in event ? [event] : [];
  return ends.flatMap(({ storage }) => (storage instanceof Buffer ? storage : []));
}

/** A graph goes on using the buffers of the work that was captured in it. */
function endCapture(m: HostMachine): void {
  const begin = m.events.findLastIndex((event) => event.kind === "other" && event.beginsCapture);
  lend(m, new Set(m.events.slice(begin + 1).flatMap(buffersUsedBy)), GRAPHS, "keeps");
}

/** A call that allocates, frees, copies and launches nothing. */
function callOther(m: HostMachine, { name, span }: ForeignCall, args: readonly Value[]): void {
  const [first] = args;
  const stream = name === "cudaStreamSynchronize" ? m.streams.streamOf(first) : undefined;
  switch (name) {
    case "cudaGetLastError":
    case "cudaPeekAtLastError":
      return m.uncheckedLaunches.clear();
    case "cudaGetErrorString":
    case "cudaGetErrorName":
      return;
    case "cudaDeviceSynchronize":
    case "cudaThreadSynchronize":
    case "cudaStreamSynchronize":
      m.note({ kind: "sync", stream }, span);
      return synchronise(m, stream);
    case "cudaEventRecord":
      return m.streams.record(first, m.note({ kind: "timing" }, span));
    case "cudaStreamCreate":
    case "cudaStreamCreateWithFlags":
    case "cudaStreamCreateWithPriority":
      m.note({ kind: "other" }, span);
      return m.streams.create(first);
    case "cudaEventElapsedTime":
      checkElapsed(m, args[2], span);
      break;
    case "cudaDeviceReset":
    case "cudaThreadExit":
      resetDevice(m, span);
      break;
    case "cudaHostRegister":
      if (first) m.registered.add(first.kind === "address" ? first.place.cell : (targetsOf(first)[0]?.buffer ?? {}));
      break;
    case "cudaStreamEndCapture":
      endCapture(m);
      break;
    case "cudaGraphExecDestroy":
      endLoans(m, GRAPHS);
  }
  m.note({ kind: "other", beginsCapture: name.startsWith("cudaStreamBeginCapture") }, span);
  if (TAKES_ARGUMENTS.test(name)) for (const arg of args) m.lose(arg);
  const outputs = WRITES_NO_ARGUMENT.test(name) ? [] : WRITES_FIRST_ARGUMENT.test(name) ? args.slice(0, 1) : args;
  for (const arg of outputs) if (arg.kind === "address") forget(m, arg.place);
  if (/^cudaCreate(Texture|Surface)Object$/.test(name)) keepInObject(m, args);
  if (!RETURNS_AT_ONCE.test(name)) synchronise(m);
}

/** A call that uses the buffers that it is given. */
function callOnBuffers(m: HostMachine, call: ForeignCall, args: readonly Value[]): void {
  const { name, span, argSpans } = call;
  args.forEach((arg, i) => checkUse(m, arg, argSpans[i] ?? span));
  if (/^cudaMemcpy(2D)?(Async)?$/.test(name)) return copy(m, call, args);
  if (/^cudaLaunch(Cooperative)?Kernel$/.test(name)) return launchFromCall(m, call, args);
  if (/^cudaMemset(Async)?$/.test(name)) return fill(m, call, args);
  if (name.startsWith("cudaMemcpy") && args[1]) copyPointers(m, args[1]);
  if (/^cudaMemcpy(To|From)Symbol/.test(name)) checkSymbolCopy(m, call, args);
  if (name.startsWith("cudaMemcpyToSymbol")) setConstant(m, call, args);
  if (name === "cudaGetSymbolAddress") exposeConstant(m, call);
  if (name.startsWith("cudaMemcpyFromSymbol") && args[0]?.kind === "pointer") overwrite(m, args[0]);
  callOther(m, call, args);
}

export function callRuntime(m: HostMachine, call: ForeignCall, args: readonly Value[]): Value {
  m.effects++;
  const { name, span } = call;
  const [first] = args;
  const status = new Variable("status", "", INT);
  const residence = ALLOCATORS.get(name);
  if (residence) allocate(m, call, args, residence, status);
  else if (name === "cudaMalloc3D" && first?.kind === "address") allocateVolume(m, call, first, status);
  else if (/^cudaFree(Async|Host)?$/.test(name) && first) {
    release(m, asPointer(m, first), name, span);
    synchronise(m);
  } else callOnBuffers(m, call, args);
  return numberValue(INT, status);
}
