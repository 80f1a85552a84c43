// A tensor, its memory, and finding it in a value.
import type { Span } from "../../../syntax/ir";
import { Buffer, pointerInto, type Residence } from "../../host/buffers";
import type { Strides } from "../../host/effects";
import type { Host } from "../../host/host";
import { overwrite } from "../../host/memory";
import { Variable } from "../../values/term";
import { BOOL, pointerTo, sizeOf, UNKNOWN_TYPE, VOID, type ForeignType, type Type } from "../../values/types";
import { alternativesOf, blend, partOf, pointerValue, valueFrom, type Memory, type Value } from "../../values/value";
import { TENSOR_ALLOCATOR } from "../allocators";
import { objectOf, type Call, type Model } from "../model";
import { arrayOf } from "../vectors";
import { knownValue } from "./facts";
import { CPU, CUDA, elementFor, unknownOptions, type Options } from "./options";
import { OpenShape, type Shape } from "./shapes";

const TENSOR: ForeignType = { kind: "foreign", name: "Tensor" };
/** Points to the object by which the tensor is looked up, so that it survives where paths join. */
const HANDLE = "#tensor";
const ANY_POINTER = pointerTo(VOID);

/** Views of one tensor share it. */
export interface Storage {
  /** Absent unless it was seen being allocated. */
  readonly allocated?: Buffer;
  /** Code may have one path for each device, and each then sees the memory where it expects it. */
  readonly given: Map<Residence, Buffer>;
}

export interface Tensor {
  readonly name: string;
  shape: Shape;
  storage: Storage;
  /** Absent where it is dense, or nothing says otherwise. */
  strides?: Strides;
  readonly options: Options;
}

const tensors = new WeakMap<Memory, Tensor>();
/** For each run. A caller's buffers are told apart by them, as its own are by their positions. */
const lastIds = new WeakMap<Host, number>();

export function unseenStorage(): Storage {
  return { given: new Map() };
}

function residenceOf(m: Host, { device, isPinned }: Options): Residence {
  const type = knownValue(m, device.scalar);
  if (type !== CPU) return type === CUDA ? "device" : "foreign";
  return isPinned.scalar === 0 ? "host" : "pinned";
}

export function newStorage(m: Host, shape: Shape, options: Options, span: Span): Storage {
  const element = elementFor(m, options.dtype);
  const count = element && shape.count;
  const residence = residenceOf(m, options);
  const buffer = m.newBuffer(residence, element ?? VOID, arrayOf(m, TENSOR_ALLOCATOR, element ?? VOID, count, span));
  m.emit({ kind: "allocate", buffer, element: element ?? VOID }, span);
  return { allocated: buffer, given: new Map() };
}

/** Some operation fills it, or may. */
export function writeTo(m: Host, { storage: { allocated } }: Tensor, span: Span): void {
  if (allocated) overwrite(m, pointerInto(allocated), span);
}

export function valueOf(m: Host, tensor: Tensor, span: Span): Value {
  const handle: Memory = { name: "", exists: 1 };
  tensors.set(handle, tensor);
  const parts = new Map<string, Value>([[HANDLE, pointerValue(ANY_POINTER, handle, 0)]]);
  if (tensor.storage.allocated) parts.set("#storage", pointerInto(tensor.storage.allocated));
  // The machine asks for other parts where it applies an operator, such as `+=` or `[]`.
  const part = (_key: string, type: Type): Value => {
    writeTo(m, tensor, span);
    return valueFrom(m.unknown, type);
  };
  return { kind: "aggregate", type: TENSOR, parts, rest: { part } };
}

/** One that an operation gave of which nothing is known. */
export function unknownTensor(m: Host, options = unknownOptions(m)): Tensor {
  return { name: "", shape: new OpenShape(m, "opaque"), storage: unseenStorage(), options };
}

function isTensorType(type: Type): boolean {
  const isNamed = type.kind === "foreign" && /^Tensor(Base)?$/.test(type.name) && !type.argumentCount;
  return isNamed && ["torch", "at", "stable", undefined].includes(type.qualifier);
}

/** Other code may have checked a global, a field, or all the tensors of a list. */
function isOneParameter({ root }: Host, name: string): boolean {
  const { type } = root.parameters.find((parameter) => parameter.name === name) ?? {};
  const named = type?.kind === "reference" ? type.to : type;
  return named?.kind === "named" && /^(Tensor|optional)$/.test(named.name.at(-1)!.text);
}

function tensorFor(m: Host, handle: Memory, type: Type): Tensor {
  const { name, exists } = handle;
  const isCallers = name !== "" && isTensorType(type) && exists instanceof Variable && exists.freedom === "parameter";
  let tensor = tensors.get(handle);
  tensor ??= isCallers
    ? {
        name,
        shape: new OpenShape(m, "parameter", name),
        storage: unseenStorage(),
        strides: isOneParameter(m, name) ? { name } : undefined,
        options: unknownOptions(m, m.parameters),
      }
    : unknownTensor(m);
  tensors.set(handle, tensor);
  return tensor;
}

/** Results of operations that are not modelled. Some are tensors, and the others are never used as such. */
const results = new WeakSet<object>();

export function mayBeTensor(value: Value): Value {
  if (value.kind === "aggregate") results.add(value.rest);
  return value;
}

export function isTensor(value: Value | undefined): boolean {
  return (
    value?.kind === "aggregate" && (value.parts.has(HANDLE) || isTensorType(value.type) || results.has(value.rest))
  );
}

/** For each tensor that the value may be. Undefined if it is none, or `use` gives nothing. */
export function withTensor(
  m: Host,
  value: Value | undefined,
  use: (tensor: Tensor) => Value | undefined,
): Value | undefined {
  if (value?.kind !== "aggregate" || value.type.kind !== "foreign") return undefined;
  const handles = alternativesOf(partOf(value, HANDLE, ANY_POINTER)) ?? [];
  const outcomes = handles.map(({ when, value: handle }) => ({
    when,
    result: handle.kind === "pointer" && handle.memory ? use(tensorFor(m, handle.memory, value.type)) : undefined,
  }));
  const last = outcomes.pop()?.result;
  return outcomes.reduceRight(
    (other, { when, result }) => other && result && blend(when, result, other, m.unknown),
    last,
  );
}

export function forEachTensor(m: Host, value: Value | undefined, use: (tensor: Tensor) => unknown): void {
  if (isTensor(value)) withTensor(m, value, (tensor) => void use(tensor));
}

type TensorMethod = (m: Host, call: Call, tensor: Tensor) => Value | undefined;

export function tensorMethod(names: string, apply: TensorMethod): Model {
  return {
    names,
    on: "object",
    apply(m, call) {
      const object = objectOf(m, call);
      return isTensor(object) && !call.prototype ? withTensor(m, object, (each) => apply(m, call, each)) : undefined;
    },
  };
}

/** Its memory, whose size can be told once the type of its elements is. */
export function bufferOf(m: Host, tensor: Tensor, name: string, wanted: Type | undefined, span: Span): Buffer {
  const { storage, options, shape } = tensor;
  const residence = residenceOf(m, options) === "device" ? "device" : "foreign";
  let buffer = storage.allocated ?? storage.given.get(residence);
  if (!buffer) {
    lastIds.set(m, (lastIds.get(m) ?? -1) - 1);
    buffer = new Buffer(lastIds.get(m)!, "", residence, VOID, new Variable("parameter", "", BOOL));
    storage.given.set(residence, buffer);
  }
  if (!buffer.name) Object.assign(buffer, { name, namedAtDepth: name ? 0 : Infinity });
  const element = wanted ?? elementFor(m, options.dtype) ?? UNKNOWN_TYPE;
  if (sizeOf(element) > 0) {
    buffer.element = element;
    buffer.size = arrayOf(m, TENSOR_ALLOCATOR, element, shape.count, span).size;
  }
  return buffer;
}
