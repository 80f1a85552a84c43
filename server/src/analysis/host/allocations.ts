// cudaMalloc and its relatives.
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { assign, dereference, fieldOf, forget, read } from "../interpreter/places";
import { apply, select } from "../values/scalar";
import type { Variable } from "../values/term";
import { elementOf, INT, SIZE, VOID } from "../values/types";
import { numberValue, type AddressValue, type NumberValue, type Value } from "../values/value";
import { ALLOCATED, UNALLOCATED, type Buffer, type Residence } from "./buffers";
import { checkOverwritten } from "./leaks";
import type { HostMachine } from "./machine";
import { checkAllocationSize } from "./sizes";

export const ALLOCATORS: ReadonlyMap<string, Residence> = new Map([
  ["cudaMalloc", "device"],
  ["cudaMallocPitch", "device"],
  ["cudaMallocAsync", "device"],
  ["cudaMallocFromPoolAsync", "device"],
  ["cudaMallocManaged", "managed"],
  ["cudaMallocHost", "pinned"],
  ["cudaHostAlloc", "pinned"],
]);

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

export function allocate(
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
  const shape = isPitched ? { width: { size: asNumber(m, args[2]!), span: argSpans[2]! } } : { sizeSpan: argSpans[1] };
  const pointer = m.newBuffer(residence, element, { allocator, span, frame: m.frame, size, ...shape }, succeeds);
  const buffer = pointer.memory as Buffer;
  m.enter(buffer.status, select(succeeds, ALLOCATED, UNALLOCATED));
  const previous = place.kind === "variable" ? read(m, place) : undefined;
  assign(m, place, pointer);
  if (previous) checkOverwritten(m, previous, span);
  const measured = shape.width ?? { size, span: argSpans[1]! };
  checkAllocationSize(m, { name: buffer.name, element: elementOf(element) }, measured.size, measured.span);
  m.note({ kind: "allocate", buffer }, span);
}

/** `cudaMalloc3D` fills in a struct, whose `ptr` is what must be freed. */
export function allocateVolume(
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
