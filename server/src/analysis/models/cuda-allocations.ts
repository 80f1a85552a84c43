// cudaMalloc and its relatives.
import { pointerInto, type Allocation, type Buffer } from "../host/buffers";
import type { Host } from "../host/host";
import { asNumber } from "../interpreter/conversions";
import { arithmetic } from "../interpreter/operators";
import { assign, dereference, fieldOf, forget, read, type Place } from "../interpreter/places";
import { constantOf, type Scalar } from "../values/scalar";
import { SIZE, VOID } from "../values/types";
import { numberValue } from "../values/value";
import { PITCHED_ALLOCATOR, VOLUME_ALLOCATOR, type CudaAllocator } from "./allocators";
import type { Call } from "./model";

const PITCH_ALIGNMENT = 512;
/** No machine has this much. */
const IMPOSSIBLE_BYTES = 2 ** 46;

type Shape = Pick<Allocation, "size" | "sizeSpan" | "width" | "pitch">;

function outputOf(m: Host, { values: [out], span }: Call): Place {
  return out!.kind === "address" ? out!.place : dereference(m, out!, span);
}

function allocateInto(
  m: Host,
  { span }: Call,
  place: Place,
  by: CudaAllocator,
  succeeds: Scalar,
  shape: Shape,
): Buffer {
  const element = place.type.kind === "pointer" ? place.type.to : VOID;
  const exists = constantOf(shape.size?.scalar ?? 0)! >= IMPOSSIBLE_BYTES ? 0 : succeeds;
  const buffer = m.newBuffer(by.residence, element, { allocator: by, span, frame: m.frame, ...shape }, exists);
  const replaces = place.kind === "variable" ? read(m, place) : undefined;
  assign(m, place, pointerInto(buffer));
  m.emit({ kind: "allocate", buffer, element, replaces }, span);
  return buffer;
}

/** `cudaMalloc(&pointer, size)`. */
export function allocateFlat(m: Host, call: Call, by: CudaAllocator, succeeds: Scalar): void {
  const [, size] = call.values;
  if (!size) return;
  allocateInto(m, call, outputOf(m, call), by, succeeds, { size: asNumber(m, size), sizeSpan: call.argSpans[1] });
}

/** `cudaMallocPitch(&pointer, &pitch, width, height)`. */
export function allocatePitched(m: Host, call: Call, succeeds: Scalar): void {
  const { values, span, argSpans } = call;
  if (values.length < 4) return;
  const place = outputOf(m, call);
  const width = asNumber(m, values[2]!);
  const alignment = numberValue(SIZE, PITCH_ALIGNMENT);
  const padded = arithmetic(m, "+", width, numberValue(SIZE, PITCH_ALIGNMENT - 1), span);
  const pitch = arithmetic(m, "*", arithmetic(m, "/", padded, alignment, span), alignment, span);
  assign(m, dereference(m, values[1]!, span), numberValue(SIZE, pitch.scalar));
  const size = arithmetic(m, "*", pitch, asNumber(m, values[3]!), span);
  allocateInto(m, call, place, PITCHED_ALLOCATOR, succeeds, {
    size,
    pitch: pitch.scalar,
    width: { size: width, span: argSpans[2]! },
  });
}

/** `cudaMalloc3D` fills in a struct, whose `ptr` is what must be freed. */
export function allocateVolume(m: Host, call: Call, succeeds: Scalar): void {
  const [out] = call.values;
  if (out?.kind !== "address") return;
  forget(m, out.place);
  const buffer = allocateInto(m, call, fieldOf(m, out.place, "ptr", call.span), VOLUME_ALLOCATOR, succeeds, {});
  if (out.place.steps.length === 0) buffer.name = `${out.place.cell.name}.ptr`;
}
