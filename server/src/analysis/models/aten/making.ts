// Operations that give a tensor: new ones, copies and views.
import type { Host } from "../../host/host";
import { asNumber } from "../../interpreter/conversions";
import { arithmetic } from "../../interpreter/operators";
import { constantOf } from "../../values/scalar";
import { LONG } from "../../values/types";
import { numberValue, type NumberValue, type Value } from "../../values/value";
import { objectOf, type Call, type Model } from "../model";
import { CPU, CUDA, DEFAULT_OPTIONS, DEVICE, MEMORY_FORMAT, optionsFrom, optionsIn, PRESERVE } from "./options";
import { unknownOptions, type Options } from "./options";
import { ListedShape, numbersIn, OpenShape, productOf, shapeBehind, shapeFrom, type Shape } from "./shapes";
import { isTensor, newStorage, tensorMethod, unknownTensor, unseenStorage } from "./tensors";
import { valueOf, withTensor, writeTo, type Tensor } from "./tensors";

const NAMESPACES = ["torch", "at", "c10"];

/** Without a namespace, a tensor or options among the arguments show whose function it is. */
export function isOfTorch({ qualifiers, prototype, values }: Call): boolean {
  if (qualifiers.length > 0) return NAMESPACES.includes(qualifiers.find(Boolean)!);
  return !prototype && values.some((value) => isTensor(value) || optionsIn(value));
}

export function torchFunction(names: string, apply: Model["apply"]): Model {
  return { names, apply: (m, call) => (isOfTorch(call) ? apply(m, call) : undefined) };
}

function create(m: Host, { name, span }: Call, shape: Shape, options: Options, strides?: Tensor["strides"]): Value {
  const tensor: Tensor = { name: "", shape, options, strides, storage: newStorage(m, shape, options, span) };
  if (!name.includes("empty")) writeTo(m, tensor, span);
  return valueOf(m, tensor, span);
}

/** A copy has the strides of its original, unless it is asked for others. */
function copyOf(m: Host, call: Call, { shape, strides }: Tensor, options: Options): Value {
  const isDense = shape.knownRank! < 2 || call.values.some((arg) => isFormat(arg) && arg.scalar !== PRESERVE);
  return create(m, call, shape, options, isDense ? undefined : strides);
}

function isFormat(value: Value): value is NumberValue {
  return value.type === MEMORY_FORMAT;
}

/** `full` takes a value before its options. */
function settingsOf({ name, values }: Call, first: number): readonly Value[] {
  return values.slice(first + Number(name.includes("full")));
}

/** It may be the tensor itself, through which the program may go on to write. */
function converted(m: Host, call: Call, tensor: Tensor, options: Options): Value {
  writeTo(m, tensor, call.span);
  return copyOf(m, call, tensor, options);
}

function view(m: Host, { span }: Call, tensor: Tensor, changes: Partial<Tensor>): Value {
  return valueOf(m, { ...tensor, ...changes }, span);
}

/** `view({-1, width})` and `reshape(rows, columns)`. */
function reshaped(m: Host, { values, span }: Call, whole: Shape): Shape {
  const sides = values.length > 1 ? values.map((value) => asNumber(m, value)) : numbersIn(m, values[0]);
  if (!sides || optionsIn(values[0])) return shapeBehind(values[0]) ?? new OpenShape(m, "opaque", "", whole);
  const { count } = whole;
  const others = sides.filter(({ scalar }) => scalar !== -1);
  const open = (): NumberValue =>
    others.length > 0 ? arithmetic(m, "/", count, productOf(m, others, span), span) : count;
  const listed = sides.map((side) => (side.scalar === -1 ? open() : side));
  return new ListedShape(m, listed, span, others.length < sides.length ? count : undefined);
}

function constantsIn(m: Host, values: readonly Value[]): number[] {
  return values
    .flatMap((value) => numbersIn(m, value) ?? [numberValue(LONG, NaN)])
    .map(({ scalar }) => constantOf(scalar) ?? NaN);
}

/** `t()`, `transpose(a, b)` and `permute({…})`. Undoing an earlier one may leave it dense. */
function transposed(m: Host, call: Call, tensor: Tensor): Value {
  const { name, values, span } = call;
  const given = constantsIn(m, values);
  const sides = tensor.shape.sides(name === "t" ? 2 : name === "permute" ? given.length : undefined);
  const [a = -2, b = -1] = given;
  const swapped = sides?.map((side) => (side === sides.at(a) ? b : side === sides.at(b) ? a : sides.indexOf(side)));
  const order = name === "permute" ? given : swapped;
  const shape =
    order && given.every(Number.isInteger)
      ? new ListedShape(
          m,
          order.map((dimension) => tensor.shape.side(dimension)),
          span,
        )
      : new OpenShape(m, "opaque", "", tensor.shape);
  const isInOrder = order?.every((dimension, i) => dimension === i);
  const strides = isInOrder
    ? tensor.strides
    : tensor.strides?.view
      ? undefined
      : { name, view: span, whole: tensor.strides };
  return view(m, call, tensor, { shape, strides });
}

/** `slice(dimension, …)` and its like. Where it starts is not followed, so it stands apart from the whole. */
function part(m: Host, call: Call, tensor: Tensor): Value {
  const { name, values, span } = call;
  const [dimension = 0, start] = constantsIn(m, values.slice(0, 2));
  const sides = name === "narrow" && Number.isInteger(dimension) && values[2] ? tensor.shape.sides() : undefined;
  const shape = sides?.at(dimension) && new ListedShape(m, sides.with(dimension, asNumber(m, values[2]!)), span);
  const hasGaps = start !== undefined && (dimension > 0 || (dimension === -1 && tensor.shape.knownRank! > 1));
  writeTo(m, tensor, span);
  const strides = hasGaps ? { name, view: span } : tensor.strides;
  return valueOf(m, { ...unknownTensor(m, tensor.options), strides, ...(shape && { shape }) }, span);
}

export const MAKING: readonly Model[] = [
  torchFunction("empty zeros ones full rand randn", (m, call) => {
    const options = optionsFrom(m, DEFAULT_OPTIONS, settingsOf(call, 1));
    return create(m, call, shapeFrom(m, call.values[0], call.span), options);
  }),
  torchFunction("empty_like zeros_like ones_like full_like rand_like randn_like", (m, call) =>
    withTensor(m, call.values[0], (like) => copyOf(m, call, like, optionsFrom(m, like.options, settingsOf(call, 1)))),
  ),
  torchFunction("arange randperm", (m, call) => {
    const [end, ...others] = call.values;
    if (end?.kind !== "number" || !others.every(optionsIn)) return undefined;
    const base = { ...DEFAULT_OPTIONS, dtype: unknownOptions(m).dtype };
    return create(m, call, shapeFrom(m, end, call.span), optionsFrom(m, base, others));
  }),
  torchFunction("tensor linspace logspace eye randint", (m, call) => {
    const { values, span } = call;
    // Which numbers give the shape differs from one to the next. The options come last.
    const last = values.length > 1 ? values.at(-1)! : undefined;
    const isOptions = last && (optionsIn(last) || (last.kind === "aggregate" && !numbersIn(m, last)));
    const base = { ...DEFAULT_OPTIONS, dtype: unknownOptions(m).dtype };
    const options = values.some(isTensor) ? unknownOptions(m) : optionsFrom(m, base, isOptions ? [last] : []);
    return create(m, call, shapeFrom(m, undefined, span), options);
  }),
  tensorMethod("new_empty new_zeros new_ones new_full", (m, call, { options }) =>
    create(m, call, shapeFrom(m, call.values[0], call.span), optionsFrom(m, options, settingsOf(call, 1))),
  ),
  tensorMethod("clone", (m, call, tensor) => copyOf(m, call, tensor, tensor.options)),
  tensorMethod("to toType type_as", (m, call, tensor) => {
    const settings = call.values.filter((value) => value.kind !== "number" || value.type.name !== "bool");
    return converted(m, call, tensor, optionsFrom(m, tensor.options, settings));
  }),
  tensorMethod("cuda cpu", (m, call, tensor) => {
    m.emit({ kind: "wait" }, call.span);
    const device = numberValue(DEVICE, call.name === "cpu" ? CPU : CUDA);
    return converted(m, call, tensor, { ...tensor.options, device });
  }),
  tensorMethod("contiguous", (m, call, tensor) => {
    // Where it was seen to be a view, this is a copy.
    const storage = tensor.strides?.view ? unseenStorage() : tensor.storage;
    return view(m, call, tensor, { storage, strides: undefined });
  }),
  tensorMethod("detach alias", (m, call, tensor) => view(m, call, tensor, {})),
  tensorMethod("view reshape", (m, call, tensor) => {
    // A view as another type of element has another count.
    if (optionsIn(call.values[0])) return undefined;
    // PyTorch copies or refuses most tensors that are not dense, but not all.
    return view(m, call, tensor, { shape: reshaped(m, call, tensor.shape), strides: undefined });
  }),
  tensorMethod("view_as reshape_as", (m, call, tensor) =>
    withTensor(m, call.values[0], ({ shape }) => view(m, call, tensor, { shape, strides: undefined })),
  ),
  tensorMethod("flatten ravel", (m, call, tensor) => {
    const whole = tensor.shape;
    const shape =
      call.values.length > 0 ? new OpenShape(m, "opaque", "", whole) : new ListedShape(m, [whole.count], call.span);
    return view(m, call, tensor, { shape, strides: undefined });
  }),
  tensorMethod("squeeze unsqueeze", (m, call, tensor) =>
    view(m, call, tensor, { shape: new OpenShape(m, "opaque", "", tensor.shape) }),
  ),
  tensorMethod("t mT transpose permute", transposed),
  tensorMethod("slice narrow select", part),
  tensorMethod("expand expand_as broadcast_to", (m, { name, span }, tensor) => {
    writeTo(m, tensor, span);
    return valueOf(m, { ...unknownTensor(m, tensor.options), strides: { name, view: span } }, span);
  }),
  tensorMethod("resize_ resize_as_ set_ squeeze_ unsqueeze_ transpose_ t_ as_strided_", (m, call, tensor) => {
    writeTo(m, tensor, call.span);
    const shape = shapeFrom(m, call.name === "resize_" ? call.values[0] : undefined, call.span);
    Object.assign(tensor, { shape, storage: unseenStorage(), strides: undefined });
    return objectOf(m, call);
  }),
  tensorMethod("*[a-z]_", (m, call, tensor) => {
    writeTo(m, tensor, call.span);
    m.emit({ kind: "other" }, call.span);
    return objectOf(m, call);
  }),
];
