// The CUDA runtime, as far as it allocates, frees, waits and launches.
import { asNumber, asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { assign, contentsOf, dereference, fieldOf, forget, read } from "../interpreter/places";
import { apply, select } from "../values/scalar";
import { Variable } from "../values/term";
import { elementOf, INT, SIZE, VOID } from "../values/types";
import { aggregateFrom, numberValue, type AddressValue, type NumberValue, type Value } from "../values/value";
import { ALLOCATED, targetsOf, UNALLOCATED, type Buffer, type Residence } from "./buffers";
import { checkSymbolCopy, copy, directionName, DIRECTIONS, overwrite } from "./copies";
import { launchFromCall } from "./launches";
import type { HostMachine } from "./machine";
import { checkOverwritten } from "./leaks";
import { checkUse, publish, release } from "./ownership";
import { synchronise } from "./pending";
import { checkAllocationSize, checkTransferSize } from "./sizes";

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

const ALLOCATORS: ReadonlyMap<string, Residence> = new Map([
  ["cudaMalloc", "device"],
  ["cudaMallocPitch", "device"],
  ["cudaMallocAsync", "device"],
  ["cudaMallocFromPoolAsync", "device"],
  ["cudaMallocManaged", "managed"],
  ["cudaMallocHost", "pinned"],
  ["cudaHostAlloc", "pinned"],
]);

/** Calls that return at once and wait for nothing. Any other may have waited for the GPU. */
const RETURNS_AT_ONCE =
  /^cuda(Get(Last)?Error\w*|PeekAtLastError|EventRecord|EventCreate\w*|StreamCreate\w*|StreamWaitEvent|GetDevice\w*|DeviceGetAttribute|SetDevice|Memset\w*|MemPrefetchAsync|MemAdvise|Occupancy\w+|Func\w+)$/;
/** Any other call may write to every variable whose address it is given. */
const WRITES_NO_ARGUMENT = /ToSymbol|Register|Memcpy3D/;
const WRITES_FIRST_ARGUMENT = /Symbol|Memcpy|Create(Texture|Surface)Object/;
const PITCH_ALIGNMENT = 512;

function pitchedSize(
  m: HostMachine,
  { span }: ForeignCall,
  [, pitchOut, width, height]: readonly Value[],
): NumberValue {
  const alignment = numberValue(SIZE, PITCH_ALIGNMENT);
  const padded = arithmetic(m, "+", asNumber(m, width!), numberValue(SIZE, PITCH_ALIGNMENT - 1), span);
  const pitch = arithmetic(m, "*", arithmetic(m, "/", padded, alignment, span), alignment, span);
  assign(m, dereference(m, pitchOut!, span), numberValue(SIZE, pitch.scalar));
  return arithmetic(m, "*", pitch, asNumber(m, height!), span);
}

function allocate(
  m: HostMachine,
  call: ForeignCall,
  args: readonly Value[],
  residence: Residence,
  status: Variable,
): void {
  const { name: allocator, span, argSpans } = call;
  const isPitched = allocator === "cudaMallocPitch";
  if (args.length < (isPitched ? 4 : 2)) return;
  const out = args[0]!;
  const place = out.kind === "address" ? out.place : dereference(m, out, span);
  const element = place.type.kind === "pointer" ? place.type.to : VOID;
  const size = isPitched ? pitchedSize(m, call, args) : asNumber(m, args[1]!);
  const succeeds = apply("==", INT, status, 0);
  const pointer = m.newBuffer(
    residence,
    element,
    { allocator, span, frame: m.frame, size, sizeSpan: isPitched ? undefined : argSpans[1] },
    succeeds,
  );
  const buffer = pointer.memory as Buffer;
  m.enter(buffer.status, select(succeeds, ALLOCATED, UNALLOCATED));
  const previous = place.kind === "variable" ? read(m, place) : undefined;
  assign(m, place, pointer);
  if (previous) checkOverwritten(m, previous, span);
  if (!isPitched)
    checkAllocationSize(m, { name: buffer.name, element: elementOf(element) }, asNumber(m, args[1]!), argSpans[1]!);
  m.note({ kind: "allocate", buffer }, span);
}

/** `cudaMalloc3D` fills in a struct, whose `ptr` is what must be freed. */
function allocateVolume(
  m: HostMachine,
  { name: allocator, span }: ForeignCall,
  out: AddressValue,
  status: Variable,
): void {
  const succeeds = apply("==", INT, status, 0);
  const pointer = m.newBuffer("device", VOID, { allocator, span, frame: m.frame }, succeeds);
  const buffer = pointer.memory as Buffer;
  m.enter(buffer.status, select(succeeds, ALLOCATED, UNALLOCATED));
  forget(m, out.place);
  assign(m, fieldOf(m, out.place, "ptr", span), pointer);
  if (out.place.steps.length === 0) buffer.name = `${out.place.cell.name}.ptr`;
  m.note({ kind: "other" }, span);
}

/** Whoever holds a texture object can ask it for its buffer, and free that. */
function keepInObject(m: HostMachine, [out, resource]: readonly Value[]): void {
  if (out?.kind !== "address" || resource?.kind !== "address" || out.place.type.kind !== "foreign")
    return resource && m.lose(resource);
  const parts = new Map([["#resource", contentsOf(m, resource.place)]]);
  assign(m, out.place, aggregateFrom(m.unknown, out.place.type, "", parts));
}

function callOther(m: HostMachine, { name, span }: ForeignCall, args: readonly Value[]): void {
  if (/^cuda(Get|PeekAt)LastError$/.test(name)) m.uncheckedLaunches.clear();
  else if (/^cuda(Device|Thread|Stream)Synchronize$/.test(name)) m.note({ kind: "sync" }, span);
  else if (name === "cudaEventRecord") m.note({ kind: "timing" }, span);
  else if (!name.startsWith("cudaGetError")) m.note({ kind: "other" }, span);

  if (name === "cudaDeviceReset" || name === "cudaThreadExit") for (const buffer of m.buffers) buffer.isLost = true;
  if (name === "cudaHostRegister" && args[0])
    m.registered.add(args[0].kind === "address" ? args[0].place.cell : (targetsOf(args[0])[0]?.buffer ?? {}));
  // A graph or a callback can take over the freeing of a buffer.
  if (/^cuda(Graph|Get\w+ResourceDesc|LaunchHostFunc|StreamAddCallback|UserObject)/.test(name))
    for (const arg of args) m.lose(arg);
  const outputs = WRITES_NO_ARGUMENT.test(name) ? [] : WRITES_FIRST_ARGUMENT.test(name) ? args.slice(0, 1) : args;
  for (const arg of outputs) if (arg.kind === "address") forget(m, arg.place);
  if (/^cudaCreate(Texture|Surface)Object$/.test(name)) keepInObject(m, args);
  if (!RETURNS_AT_ONCE.test(name)) synchronise(m);
}

export function callRuntime(m: HostMachine, call: ForeignCall, args: readonly Value[]): Value {
  const { name, span, argSpans } = call;
  const status = new Variable("status", "", INT);
  const residence = ALLOCATORS.get(name);
  if (residence) allocate(m, call, args, residence, status);
  else if (name === "cudaMalloc3D" && args[0]?.kind === "address") allocateVolume(m, call, args[0], status);
  else if (/^cudaFree(Async|Host)?$/.test(name) && args[0]) {
    release(m, asPointer(m, args[0]), name, span);
    synchronise(m);
  } else {
    args.forEach((arg, i) => checkUse(m, arg, argSpans[i] ?? span));
    if (name.startsWith("cudaMemcpy") && args[1]) publish(m, args[1]);
    if (/^cudaMemcpy(To|From)Symbol/.test(name)) checkSymbolCopy(m, call, args);
    if (/^cudaMemcpy(2D)?(Async)?$/.test(name)) copy(m, call, args);
    else if (/^cudaLaunch(Cooperative)?Kernel$/.test(name)) launchFromCall(m, call, args);
    else if (/^cudaMemset(Async)?$/.test(name) && args[2]) {
      checkTransferSize(m, [asPointer(m, args[0]!)], asNumber(m, args[2]), argSpans[2]!);
      overwrite(m, args[0]!);
      for (const { buffer } of targetsOf(args[0]!)) m.note({ kind: "write", storage: buffer }, span);
    } else callOther(m, call, args);
  }
  return numberValue(INT, status);
}
