// The sizes of arrays of NumPy, CuPy, PyTorch and PyCUDA.
import type { Location } from "../../source/file";
import { arithmetic, asQuantity, hidden, literal, productOf, spellingAt, variableOf } from "./numbers";
import {
  argumentOf,
  constantOf,
  itemsOf,
  sequenceOf,
  stringOf,
  unknownAt,
  type Call,
  type DataArray,
  type Quantity,
  type Shape,
  type Unknown,
  type Value,
} from "./values";

const TYPE_NAMES: Readonly<Record<string, string>> = {
  half: "float16",
  single: "float32",
  double: "float64",
  long: "int64",
  intc: "int32",
  short: "int16",
  ubyte: "uint8",
  bool_: "bool",
  f: "float32",
  f4: "float32",
  f8: "float64",
  i4: "int32",
  i8: "int64",
};
/** These mean 32 bits to PyTorch, and 64 to NumPy. */
const PLAIN_TYPES = /^(?:float|int)$/;

export function typeNamed(value: Value | undefined): string | undefined {
  const path = value?.kind === "library" ? value.path : stringOf(value);
  const name = path?.split(".").at(-1) ?? "";
  if (PLAIN_TYPES.test(name)) return name + (path!.startsWith("torch") ? "32" : "64");
  return Object.hasOwn(TYPE_NAMES, name)
    ? TYPE_NAMES[name]
    : /^(?:(?:u?int|b?float|complex)(?:8|16|32|64|128)|bool)$/.exec(name)?.[0];
}

export function itemBytesOf(type: string | undefined): number | undefined {
  return type === undefined ? undefined : Number(/\d+$/.exec(type)?.[0] ?? 8) / 8;
}

function shapeAt(at: Location, known: Pick<Shape, "dimensions" | "size"> = {}, isInput = false): Shape {
  return { spelling: spellingAt(at), at, isInput, asked: new Map(), ...known };
}

function arrayAt(at: Location, shape: Shape, type?: string): DataArray {
  return { kind: "array", at, shape, type };
}

export function asArray(value: Value | undefined): DataArray | undefined {
  if (value?.kind !== "unknown") return value?.kind === "array" ? value : undefined;
  const { at, isInput, name = spellingAt(at) } = value;
  return (value.array ??= { ...arrayAt(at, { ...shapeAt(at, {}, isInput), spelling: name }), name });
}

function dimensionOf(shape: Shape, index: number, at: Location): Quantity {
  if (shape.dimensions) return shape.dimensions.at(index) ?? hidden(at);
  const definition = shape.isInput ? "input" : "hidden";
  if (!shape.asked.has(index))
    shape.asked.set(index, variableOf({ spelling: `${shape.spelling}.shape[${index}]`, at, definition }));
  return shape.asked.get(index)!;
}

/** An input's size agrees with all the dimensions that the program asks for, before or after. */
function sizeOf(shape: Shape, at: Location): Quantity {
  if (shape.dimensions) return { ...(shape.size ??= productOf(shape.dimensions, at)), at };
  shape.size ??= variableOf({
    spelling: `${shape.spelling}.size`,
    at,
    get definition() {
      if (!shape.isInput) return "hidden";
      return shape.asked.size > 0 ? productOf(shape.dimensions ?? [...shape.asked.values()], at) : "input";
    },
  });
  return { ...shape.size, at };
}

/** Undefined unless the program fixes the size, or relies on it. */
export function knownSizeOf({ shape, at }: DataArray): Quantity | undefined {
  return shape.size ?? (shape.dimensions && sizeOf(shape, at));
}

/** `rows, columns = x.shape` tells how many there are. */
export function unpackShape(shape: Shape, count: number, at: Location): readonly Quantity[] {
  const indexOf = (index: number): number => (shape.asked.has(index - count) ? index - count : index);
  return (shape.dimensions ??= Array.from({ length: count }, (_, index) => dimensionOf(shape, indexOf(index), at)));
}

export function indexShape(shape: Shape, index: number, at: Location): Quantity {
  return { ...dimensionOf(shape, index, at), at };
}

function shapeValue(shape: Shape): Value {
  return shape.dimensions ? sequenceOf(shape.dimensions) : { kind: "shape", shape };
}

const ARRAY_ATTRIBUTE = /^(?:size|shape|nbytes|itemsize|dtype|ndim|T|data|ptr|gpudata)$/;
const SAME_SHAPE =
  /^(?:astype|to|type|cuda|cpu|get|copy|clone|contiguous|detach|numpy|requires_grad_|pin_memory|fill_?|zero_|normal_|uniform_|round|clip|clamp|abs|float|half|double|int|long|bfloat16)$/;
const ARRAY_METHOD = /^(?:size|numel|nelement|dim|data_ptr|element_size|reshape|view|ravel|flatten|new_\w+)$/;

/** Whether a value of which nothing is known is an array, if it has this attribute. */
export function suggestsArray(name: string): boolean {
  return [ARRAY_ATTRIBUTE, SAME_SHAPE, ARRAY_METHOD].some((pattern) => pattern.test(name)) && name !== "get";
}

export function arrayAttribute(array: DataArray, name: string, at: Location): Value {
  const { shape, type } = array;
  const bytes = itemBytesOf(type);
  switch (name) {
    case "size":
      return sizeOf(shape, at);
    case "shape":
      return shapeValue(shape);
    case "itemsize":
      return bytes ? literal(bytes, at) : hidden(at);
    case "nbytes":
      return bytes ? arithmetic("*", sizeOf(shape, at), literal(bytes, at), at) : hidden(at);
    case "ndim":
      return shape.dimensions ? literal(shape.dimensions.length, at) : hidden(at);
    case "dtype":
      return type ? { kind: "library", path: `numpy.${type}` } : unknownAt(at);
    case "T":
      array.isBlank = false;
      return arrayAt(at, shapeAt(at, { dimensions: shape.dimensions?.toReversed() }), type);
    case "data":
    case "ptr":
    case "gpudata":
      array.isBlank = false;
      return { ...array, isAddress: true };
    default:
      return { kind: "method", receiver: array, name };
  }
}

/** From `n`, `(rows, columns)`, `x.shape`, or several arguments. */
function shapeFrom(given: readonly Value[], at: Location): Shape {
  const [first] = given;
  if (first?.kind === "shape") return first.shape;
  // One value of which nothing is known may be a tuple.
  const items = first?.kind === "sequence" ? itemsOf(first) : first?.kind === "unknown" && !first.isInput ? [] : given;
  const dimensions = items?.map((item) => asQuantity(item, at)) ?? [];
  const isWhole = dimensions.length > 0 && dimensions.every((each) => each && (each.value ?? 0) >= 0);
  return shapeAt(at, isWhole ? { dimensions: dimensions as Quantity[] } : {});
}

function typeGiven({ args, keywords }: Call, otherwise?: string): string | undefined {
  const keyword = keywords.get("dtype")?.value;
  if (keyword) return typeNamed(keyword);
  const others = args.map(({ value }) => value).filter(({ kind }) => kind === "library" || kind === "text");
  // An argument that we cannot read may be a type.
  const mayNameType = args.slice(1).some(({ value }) => /library|unknown|method|text/.test(value.kind));
  return others.map(typeNamed).find(Boolean) ?? (mayNameType ? undefined : otherwise);
}

function reshaped({ shape }: DataArray, given: readonly Value[], at: Location): Shape {
  const wanted = shapeFrom(given, at);
  if (wanted.dimensions) return wanted;
  const size = sizeOf(shape, at);
  const items = itemsOf(given[0]) ?? given;
  if (items.length === 1 && constantOf(items[0]) === -1) return shapeAt(at, { dimensions: [size] });
  const fixed = items.flatMap((item) => (item.kind === "number" && item.value !== -1 ? item : []));
  if (fixed.length !== items.length - 1) return shapeAt(at, { size });
  const rest = arithmetic("//", size, productOf(fixed, at), at);
  return shapeAt(at, {
    size,
    dimensions: items.map((item) => (fixed.includes(item as Quantity) ? item : rest) as Quantity),
  });
}

export function callArrayMethod(array: DataArray, name: string, call: Call): Value | undefined {
  const { shape, type } = array;
  const { at } = call;
  const values = call.args.map(({ value }) => value);
  const index = constantOf(argumentOf(call, 0, "dim")?.value);
  if (name === "size")
    return index !== undefined ? indexShape(shape, index, at) : values[0] ? undefined : shapeValue(shape);
  if (name === "numel" || name === "nelement") return sizeOf(shape, at);
  if (name === "dim") return arrayAttribute(array, "ndim", at);
  if (name === "element_size") return arrayAttribute(array, "itemsize", at);
  if (name === "data_ptr") return arrayAttribute(array, "ptr", at);
  if (name === "ravel" || (name === "flatten" && values.length + call.keywords.size === 0))
    return arrayAt(at, shapeAt(at, { dimensions: [sizeOf(shape, at)] }), type);
  if ((name === "reshape" || name === "view") && values.every(({ kind }) => /number|sequence|shape/.test(kind)))
    return values[0] && arrayAt(at, reshaped(array, values, at), type);
  if (/^new_(?:empty|zeros|ones)$/.test(name)) return arrayAt(at, shapeFrom(values, at), typeGiven(call, type));
  if (!SAME_SHAPE.test(name)) return undefined;
  const isCast = name === "astype" || (/^(?:to|type)$/.test(name) && values.some(({ kind }) => kind === "unknown"));
  const own = typeNamed({ kind: "library", path: `torch.${name}` });
  return arrayAt(at, shape, own ?? typeGiven(call, isCast ? undefined : type));
}

function dimensionsOfLists(value: Value, at: Location): Quantity[] | undefined {
  if (value.kind === "number") return [];
  const items = itemsOf(value);
  const inner = items?.[0] && dimensionsOfLists(items[0], at);
  return inner && [literal(items.length, at), ...inner];
}

function rangeLength(bounds: readonly Value[], at: Location): Quantity[] | undefined {
  const [a, b, step] = bounds.flatMap((each) => asQuantity(each.kind === "library" ? undefined : each, at) ?? []);
  if (!a) return undefined;
  if (!step && [a, b].every((each) => each?.type !== "float")) return [b ? arithmetic("-", b, a, at) : a];
  const length = Math.ceil(((b ?? a).value! - (b ? a.value! : 0)) / (step ? step.value! : 1));
  return length >= 0 ? [literal(length, at)] : undefined;
}

const CONVERTS =
  /^(?:array|asarray|ascontiguousarray|asfortranarray|asnumpy|tensor|as_tensor|from_numpy|from_dlpack|copy|to_gpu(?:_async)?|to_device|In|Out|InOut|Parameter|\w+_like)$/;
const ELEMENTWISE = /^(?:sin|cos|tan|tanh|exp|log|sqrt|abs|relu|sigmoid|floor|ceil|clip|clamp|sort|cumsum|square)$/;
const READS_DATA = /^(?:load|loadtxt|fromfile|imread|read_image)$/;

/** Undefined for a function that makes no array, or none whose size we can tell. */
export function callArrayFunction(path: string, call: Call): Value | undefined {
  const { at, keywords } = call;
  const name = path.split(".").at(-1)!;
  if (READS_DATA.test(name)) return { ...unknownAt(at), isInput: true } satisfies Unknown;
  if (!/^(?:numpy|cupy|torch|pycuda)\./.test(path) || call.isOpen) return undefined;
  const isTorch = path.startsWith("torch");
  const values = call.args.map(({ value }) => value);
  const [first] = values;
  const made = (shape: Shape, usual?: string): DataArray => ({
    ...arrayAt(at, shape, typeGiven(call, usual)),
    isNumPy: /^numpy\.(?!.*_like$)/.test(path) && !keywords.has("buffer"),
  });
  const float = isTorch ? "float32" : "float64";
  const given = (keywords.get("shape") ?? keywords.get("size"))?.value;
  const sized = (position: number): Shape => shapeFrom([given ?? values[position] ?? unknownAt(at)], at);

  if (CONVERTS.test(name) || (ELEMENTWISE.test(name) && first?.kind === "array")) {
    if (first?.kind === "sequence") return made(shapeAt(at, { dimensions: dimensionsOfLists(first, at) }));
    const model = asArray(first);
    return (
      model && {
        ...made(
          given ? sized(0) : model.shape,
          ELEMENTWISE.test(name) && model.type?.includes("int") ? undefined : model.type,
        ),
        name: /^(?:In|Out)/.test(name) ? model.name : undefined,
      }
    );
  }
  if (/^(?:rand|randn)$/.test(name) || (isTorch && /^(?:empty|zeros|ones)$/.test(name)))
    return (
      (given ?? first) && made(shapeFrom(given ? [given] : values, at), path.includes("curandom") ? "float32" : float)
    );
  if (
    /^(?:empty|zeros|ones|ndarray|GPUArray|random|random_sample|standard_normal|(?:pagelocked|managed)_\w+)$/.test(name)
  )
    return (given ?? first) && made(sized(0), float);
  if (name === "full") return made(sized(0));
  if (/^(?:uniform|normal)$/.test(name)) return (given ?? values[2]) && made(sized(2), float);
  if (/^(?:randint|integers)$/.test(name))
    return (given ?? values[isTorch ? 1 : 2]) && made(sized(isTorch ? values.length - 1 : 2), "int64");
  if (name === "arange") return made(shapeAt(at, { dimensions: rangeLength(values, at) }));
  if (name === "linspace") {
    const count = (argumentOf(call, 2, "num") ?? keywords.get("steps"))?.value;
    return made(shapeFrom([count ?? literal(50, at)], at), float);
  }
  if (/^(?:mem_alloc|alloc)$/.test(name) && first) return arrayAt(at, shapeFrom([first], at), "uint8");
  return undefined;
}

/** `a + b` and the like, where the result has the shape of an operand. */
export function elementwise(operator: string, left: Value, right: Value, at: Location): Value {
  const arrays = [left, right].filter((each) => each.kind === "array");
  const sizes = arrays.map(({ shape }) => shape.dimensions?.map(({ value }) => value ?? NaN).join() ?? "NaN");
  const [first, second] = arrays;
  const isAlike = second
    ? first!.shape === second.shape || (sizes[0] === sizes[1] && !sizes[0]!.includes("NaN"))
    : [left, right].some(({ kind }) => kind === "number");
  return isAlike && operator !== "@" && !arrays.some(({ isAddress }) => isAddress)
    ? arrayAt(at, first!.shape)
    : unknownAt(at);
}
