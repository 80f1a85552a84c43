// What a program asks of a tensor, of its sizes, of its options and of its device.
import { sidePart } from "../../device/views";
import { pointerInto } from "../../host/buffers";
import type { Host } from "../../host/host";
import { asNumber } from "../../interpreter/conversions";
import { arithmetic } from "../../interpreter/operators";
import { constantOf } from "../../values/scalar";
import { BOOL, INT, LONG, pointerTo, sizeOf, VOID, type Type } from "../../values/types";
import { aggregateFrom, numberValue, valueFrom, type NumberValue, type Value } from "../../values/value";
import { methodOf, type Call, type Model } from "../model";
import { resultOf } from "../unseen";
import { torchFunction } from "./making";
import { CPU, CUDA, DEVICE, elementFor, optionsIn, optionsValue, unknownOptions, withKnownSize } from "./options";
import type { Options } from "./options";
import { OpenShape, productOf, shapeBehind, shapeFrom, type Shape } from "./shapes";
import { bufferOf, isTensor, tensorMethod, withTensor, type Tensor } from "./tensors";

function dimensionIn(m: Host, { values: [dimension] }: Call): number {
  return (dimension && constantOf(asNumber(m, dimension).scalar)) ?? NaN;
}

function isOn(m: Host, { name, span }: Call, device: NumberValue): Value {
  return arithmetic(m, "==", device, numberValue(DEVICE, name === "is_cpu" ? CPU : CUDA), span);
}

function areAlike(m: Host, { span }: Call, a: Shape, b: Shape): Value {
  return arithmetic(m, "==", numberValue(INT, a.identity), numberValue(INT, b.identity), span);
}

export function readStrides(m: Host, { span }: Pick<Call, "span">, { strides }: Tensor): void {
  for (let each = strides; each; each = each.whole) m.emit({ kind: "strides-read", strides: each }, span);
}

/** That of a dense tensor, which is one that the caller may pass. */
function strideOf(m: Host, call: Call, { shape }: Tensor): Value {
  const dimension = dimensionIn(m, call);
  const later =
    dimension < 0
      ? Array.from({ length: Math.min(-dimension - 1, 8) }, (_, i) => shape.side(-1 - i))
      : shape.sides()?.slice(dimension + 1);
  return later && Number.isInteger(dimension)
    ? productOf(m, later, call.span)
    : resultOf(m, { ...call, returns: LONG }, undefined, m.unknown);
}

function nameOf({ receiver }: Call, tensor: Tensor): string {
  if (receiver?.kind !== "variable" || receiver.steps.length > 0) return tensor.name;
  return receiver.cell.name || tensor.name;
}

function elementIn({ templateArguments: [element] }: Call): Type | undefined {
  return element?.kind === "type" ? withKnownSize(element.type) : undefined;
}

function borrow(m: Host, call: Call, tensor: Tensor, strides?: Tensor["strides"]): Value {
  const [name, element] = [nameOf(call, tensor), elementIn(call)];
  const buffer = bufferOf(m, tensor, name, element, call.span);
  m.emit({ kind: "borrow", buffer, name, strides }, call.span);
  return { ...pointerInto(buffer), type: pointerTo(element ?? VOID) };
}

/** It goes by the tensor's own strides, and throws for any other rank. */
function accessorOf(m: Host, call: Call, tensor: Tensor): Value | undefined {
  const [, given] = call.templateArguments;
  const rank = given?.kind === "value" ? constantOf(asNumber(m, given.value).scalar) : undefined;
  if (!rank || !(rank <= 8)) return undefined;
  if (tensor.shape instanceof OpenShape) tensor.shape.demandedRank = rank;
  const parts = new Map<string, Value>(tensor.shape.sides(rank)!.map((side, i) => [sidePart(i), side]));
  parts.set("#pointer", borrow(m, call, tensor));
  const name = `PackedTensorAccessor${call.name.endsWith("32") ? 32 : 64}`;
  return aggregateFrom(m.unknown, { kind: "foreign", name, element: elementIn(call), length: rank }, "", parts);
}

const deviceIn = (value: Value | undefined): NumberValue | undefined =>
  value?.kind === "number" && value.type === DEVICE ? value : undefined;
const optionsObject = (value: Value | undefined): Partial<Options> | undefined =>
  value?.kind === "aggregate" ? optionsIn(value) : undefined;

/** `dtype(kInt)` sets what `dtype()` gets. */
function setting(m: Host, { name, values: [value] }: Call, options: Partial<Options>): Value {
  const key = name === "dtype" ? "dtype" : "device";
  const given = (value ? optionsIn(value)?.[key] : options[key]) ?? unknownOptions(m)[key];
  return value ? optionsValue(m, { ...options, [key]: given }) : given;
}

export const ASKING: readonly Model[] = [
  tensorMethod("size sym_size", (m, call, { shape }) => call.values[0] && shape.side(dimensionIn(m, call))),
  tensorMethod("numel sym_numel", (_m, _call, { shape }) => shape.count),
  tensorMethod("dim ndimension", (_m, _call, { shape }) => shape.rank),
  tensorMethod("sizes sym_sizes", (_m, _call, { shape }) => shape.asValue()),
  tensorMethod("is_same_size", (m, call, { shape }) =>
    withTensor(m, call.values[0], (other) => areAlike(m, call, shape, other.shape)),
  ),
  tensorMethod("options type", (m, _call, { options }) => optionsValue(m, options)),
  tensorMethod("scalar_type dtype", (_m, _call, { options }) => options.dtype),
  tensorMethod("device", (_m, _call, { options }) => options.device),
  tensorMethod("is_cuda is_cpu", (m, call, { options }) => isOn(m, call, options.device)),
  tensorMethod("element_size itemsize nbytes", (m, { name, span }, { options, shape }) => {
    const type = elementFor(m, options.dtype);
    const unit = type ? numberValue(LONG, sizeOf(type), 0, { kind: "sizeof", type, span }) : m.unknown.number(LONG, "");
    return name === "nbytes" ? arithmetic(m, "*", shape.count, unit, span) : unit;
  }),
  tensorMethod("stride strides is_contiguous is_non_overlapping_and_dense suggest_memory_format", (m, call, tensor) => {
    readStrides(m, call, tensor);
    if (call.name === "stride") return strideOf(m, call, tensor);
    return resultOf(m, call.name.startsWith("is_") ? { ...call, returns: BOOL } : call);
  }),
  tensorMethod("defined requires_grad is_floating_point is_sparse is_pinned is_complex", (m, call) =>
    resultOf(m, { ...call, returns: BOOL }),
  ),
  tensorMethod("get_device layout storage_offset", (m, call) => resultOf(m, call)),
  tensorMethod("data_ptr const_data_ptr mutable_data_ptr", (m, call, tensor) =>
    borrow(m, call, tensor, tensor.strides),
  ),
  tensorMethod("data", (m, call, tensor) => elementIn(call) && borrow(m, call, tensor, tensor.strides)),
  tensorMethod("packed_accessor packed_accessor32 packed_accessor64 generic_packed_accessor", accessorOf),
  torchFunction("device_of", (m, { values: [first] }) => (isTensor(first) ? valueFrom(m.unknown) : undefined)),

  torchFunction("IntArrayRef IntList", (m, { values, span }) =>
    values.length === 1 ? shapeFrom(m, values[0], span).asValue() : undefined,
  ),
  methodOf(shapeBehind, "at front back", (m, call, shape) =>
    shape.side(call.name === "at" ? dimensionIn(m, call) : call.name === "back" ? -1 : 0),
  ),
  methodOf(shapeBehind, "equals", (m, call, shape) =>
    areAlike(m, call, shape, shapeFrom(m, call.values[0], call.span)),
  ),

  torchFunction("TensorOptions", (m, { values: [first] }) =>
    optionsValue(m, first ? (optionsIn(first) ?? unknownOptions(m)) : {}),
  ),
  torchFunction("dtype device", (m, call) => call.values[0] && setting(m, call, {})),
  torchFunction("Device", (m, { values: [type] }) => deviceIn(type) ?? unknownOptions(m).device),
  methodOf(optionsObject, "dtype device", setting),
  methodOf(optionsObject, "scalarType", (_m, _call, { dtype }) => dtype),
  methodOf(optionsObject, "is_cuda", (m, call, { device }) => device && isOn(m, call, device)),
  methodOf(
    optionsObject,
    "pinned_memory",
    (m, { values: [isPinned] }, options) =>
      isPinned && optionsValue(m, { ...options, isPinned: asNumber(m, isPinned) }),
  ),
  methodOf(optionsObject, "requires_grad layout", (m, { values }, options) => values[0] && optionsValue(m, options)),
  methodOf(deviceIn, "type", (_m, _call, device) => device),
  methodOf(deviceIn, "is_cuda is_cpu", isOn),
];
