// The functions and methods of Python's own library that strings, paths and sizes pass through.
import path from "node:path";
import type { Location } from "../../source/file";
import { copyOf } from "../../source/offset-map";
import { asArray, callArrayFunction, indexShape, typeNamed } from "./arrays";
import { callCompiler } from "./compilers";
import type { Machine } from "./machine";
import { arithmetic, asFloat, asQuantity, extreme, hidden, literal, productOf, rounded, roundedUp } from "./numbers";
import {
  computed,
  dedented,
  filledIn,
  formatted,
  linesOf,
  makeText,
  stripped,
  substituted,
  withReplacements,
} from "./texts";
import {
  argumentOf,
  constantOf,
  itemsOf,
  keyOf,
  mappingOf,
  NONE,
  sequenceOf,
  stringOf,
  unknownAt,
  type Call,
  type Mapping,
  type Quantity,
  type Sequence,
  type Text,
  type Value,
} from "./values";

/** A longer range is known by its first item. */
const MAX_RANGE = 64;
/** A program opens its data too, which is none of our business. */
const SOURCE_FILE = /\.(?:cuh?|cuda|c|cc|cpp|cxx|h|hh|hpp|inl|inc|in|tmpl|template|j2|jinja2?)$/i;
const MAX_FOLDERS_ABOVE = 3;

/** Where a script is likely to be started from, or to look for its modules: its own folder, and a few above. */
export function foldersAround(file: string): string[] {
  const folders = path.isAbsolute(file) ? [path.dirname(file)] : [];
  while (folders[0] && folders.length <= MAX_FOLDERS_ABOVE) folders.push(path.dirname(folders.at(-1)!));
  return [...new Set(folders)];
}

function readFile(m: Machine, name: string | undefined, at: Location): Value {
  for (const folder of name && SOURCE_FILE.test(name) ? foldersAround(m.file.path) : []) {
    const wanted = path.resolve(folder, name!);
    const file = m.written.has(wanted) ? undefined : m.surroundings.load(wanted);
    const text = m.written.get(wanted) ?? (file && makeText(m, [copyOf({ file, start: 0, end: file.text.length })]));
    if (text) return text;
  }
  return unknownAt(at);
}

export function joinedPath(parts: readonly Value[], at: Location, role?: Text["role"]): Value {
  const names = parts.map(stringOf);
  if (!names.every((name) => name !== undefined)) return unknownAt(at);
  const first = Math.max(
    0,
    names.findLastIndex((name) => path.isAbsolute(name)),
  );
  return { ...computed(path.join(...names.slice(first)), at), role };
}

export function textAttribute(text: Text, name: string, at: Location): Value {
  if (text.role === "path" && name === "parent") return joinedPath([text, computed("..", at)], at, "path");
  if (text.role !== "path" || name !== "parents") return { kind: "method", receiver: text, name };
  return sequenceOf(
    ["..", "../..", "../../.."].map((up) => joinedPath([text, computed(up, at)], at, "path")),
    true,
  );
}

export function callTextMethod(m: Machine, text: Text, name: string, call: Call): Value | undefined {
  const { at, keywords } = call;
  const values = call.args.map(({ value }) => value);
  const [first, second] = values;
  const given = [text, ...values, ...[...keywords.values()].map(({ value }) => value)];
  const named = (key: string | number): Value | undefined =>
    keywords.get(String(key))?.value ?? (first?.kind === "mapping" ? first.entries.get(String(key)) : undefined);
  switch (name) {
    case "format":
      return makeText(
        m,
        formatted(text, (key) => (typeof key === "number" ? values[key] : keywords.get(key)?.value)),
        given,
      );
    case "format_map":
      return makeText(m, formatted(text, named), given);
    case "substitute":
    case "safe_substitute":
    case "render":
      return makeText(m, substituted(text, named, name === "render"), given);
    case "replace": {
      const old = stringOf(first);
      return old && second ? makeText(m, withReplacements(text, old, second, constantOf(values[2])), given) : undefined;
    }
    case "strip":
    case "lstrip":
    case "rstrip":
      return makeText(m, stripped(text, name, first), given);
    case "join": {
      const items = itemsOf(first);
      const part = (item: Value): Text["fragments"] => (item.kind === "text" ? item.fragments : filledIn(item, at));
      const separator = text.fragments.map((each) => ({ ...each, quoting: undefined }));
      return (
        items &&
        makeText(
          m,
          items.flatMap((item, index) => [...(index > 0 ? separator : []), ...part(item)]),
          items,
        )
      );
    }
    case "splitlines":
      return linesOf(text, !!constantOf(argumentOf(call, 0, "keepends")?.value));
    case "readlines": {
      const whole = readFile(m, stringOf(text), at);
      return whole.kind === "text" ? linesOf(whole, true) : undefined;
    }
    case "startswith":
    case "endswith": {
      const [whole, part] = [stringOf(text), stringOf(first)];
      if (whole === undefined || part === undefined) return undefined;
      return literal(name === "startswith" ? whole.startsWith(part) : whole.endsWith(part), at);
    }
    case "encode":
    case "decode":
    case "resolve":
    case "absolute":
    case "as_posix":
      return text;
    case "joinpath":
      return joinedPath([text, ...values], at, "path");
    case "with_name":
      return joinedPath([text, computed("..", at), ...values], at, "path");
    case "with_suffix": {
      const [whole, suffix] = [stringOf(text), stringOf(first)];
      return whole && suffix
        ? {
            ...computed(
              whole.replace(/(?:\.\w+)?$/, () => suffix),
              at,
            ),
            role: "path",
          }
        : undefined;
    }
    case "open":
      return { ...text, role: "file" };
    case "read":
    case "read_text":
    case "read_bytes":
      return text.role && readFile(m, stringOf(text), at);
    default:
      return undefined;
  }
}

export function callCollectionMethod(m: Machine, receiver: Sequence | Mapping, name: string, call: Call): Value {
  const [first, second] = call.args.map(({ value }) => value);
  if (receiver.kind === "sequence") {
    const added = name === "append" ? first && [first] : name === "extend" ? itemsOf(first) : undefined;
    if (added) m.rewrite(receiver, [...receiver.items, ...added]);
    else if (!/^(?:count|index|copy)$/.test(name)) m.rewrite(receiver, name === "extend" ? receiver.items : [], true);
    return unknownAt(call.at);
  }
  const { entries, keys } = receiver;
  if (name === "add_argument") addOption(m, receiver, call);
  if (name === "parse_args") return { kind: "instance", fields: entries };
  if (name === "keys") return sequenceOf([...keys.values()]);
  if (name === "values") return sequenceOf([...entries.values()]);
  if (name === "items") return sequenceOf([...keys].map(([key, each]) => sequenceOf([each, entries.get(key)!])));
  if (name === "update") {
    const more = dictionaryOf(call);
    for (const [key, each] of more.keys) setEntry(m, receiver, each, more.entries.get(key)!);
  }
  const key = first && keyOf(first);
  return name === "get" && key !== undefined ? (entries.get(key) ?? second ?? NONE) : unknownAt(call.at);
}

/** A parser of argparse is a mapping of its options. One has its default, or else any value. */
function addOption(m: Machine, parser: Mapping, { args, keywords, at }: Call): void {
  const flag = args.map(({ value }) => stringOf(value)).find((each) => each && !/^-\w$/.test(each));
  const name = stringOf(keywords.get("dest")?.value) ?? (flag ?? stringOf(args[0]?.value))?.replace(/^-+/, "");
  const value = keywords.get("default")?.value ?? { ...unknownAt(args.at(-1)?.at ?? at), isInput: true };
  if (name) setEntry(m, parser, computed(name.replaceAll("-", "_"), at), value);
}

export function setEntry(m: Machine, mapping: Mapping, key: Value, value: Value): void {
  for (const name of mappingOf([[key, value]]).keys.keys()) {
    m.write(mapping.keys, name, key);
    m.write(mapping.entries, name, value);
  }
}

export function pairsOf(value: Value | undefined): [Value, Value][] {
  return value?.kind === "mapping" ? [...value.keys].map(([name, key]) => [key, value.entries.get(name)!]) : [];
}

export function dictionaryOf({ args, keywords }: Pick<Call, "args" | "keywords">): Mapping {
  const named = [...keywords].map(([key, { value, at }]) => [computed(key, at), value] as const);
  return mappingOf([...pairsOf(args[0]?.value), ...named]);
}

function rangeOf([a, b, by]: readonly Quantity[], at: Location): Value | undefined {
  if (!a) return undefined;
  const [start, end, step] = [b ? a : literal(0, at), b ?? a, by ? by.value : 1];
  const count = Math.max(0, Math.ceil((end.value! - start.value!) / step!));
  if (!(count <= MAX_RANGE)) return sequenceOf([start], true);
  return sequenceOf(Array.from({ length: count }, (_, index) => literal(start.value! + index * step!, at)));
}

function lengthOf(value: Value | undefined, at: Location): Value | undefined {
  const length = value?.kind === "text" ? stringOf(value)?.length : itemsOf(value)?.length;
  const array = asArray(value);
  return length === undefined ? array && indexShape(array.shape, 0, at) : literal(length, at);
}

function zipped(lists: readonly Value[]): Value | undefined {
  if (!lists[0] || !lists.every((each) => each.kind === "sequence")) return undefined;
  const length = Math.min(...lists.map(({ items }) => items.length));
  const rows = Array.from({ length }, (_, index) => sequenceOf(lists.map(({ items }) => items[index]!)));
  return sequenceOf(
    rows,
    lists.some(({ isPartial }) => isPartial),
  );
}

function callOnNumbers(name: string, numbers: readonly Quantity[], at: Location): Value | undefined {
  const [a, b] = numbers;
  if (!a) return undefined;
  if (name === "min" || name === "max") return extreme(name, numbers, at);
  if (name === "prod") return productOf(numbers, at);
  if (name === "range") return rangeOf(numbers, at);
  if (name === "ceil" || name === "floor") return rounded(name, a, at);
  if (name === "round" && !b && a.value !== undefined)
    // A half goes to the even neighbour.
    return literal(Math.abs(a.value % 1) === 0.5 ? 2 * Math.round(a.value / 2) : Math.round(a.value), at);
  if (name === "cdiv" && b) return roundedUp(a, b, at);
  if (name === "divmod" && b) return sequenceOf(["//", "%"].map((operator) => arithmetic(operator, a, b, at)));
  if (name === "pow" && b) return arithmetic("**", a, b, at);
  if (name === "sqrt" || name === "log2" || name === "abs")
    return a.value === undefined ? hidden(at) : literal(Math[name](a.value), at, name === "abs" ? a.type : "float");
  const type = /^(?:int|uintp?|intp|c_u?(?:int|long|size_t)\w*)$/.test(name) ? "int" : typeNamed(computed(name, at));
  if (type?.includes("int")) return rounded("trunc", a, at);
  return type?.includes("float") ? asFloat(a, at) : undefined;
}

/** Undefined where the result is not known. */
export function callLibrary(m: Machine, name: string, call: Call): Value | undefined {
  const { at } = call;
  const values = call.args.map(({ value }) => value);
  const [first] = values;
  const text = first?.kind === "text" ? first : undefined;
  switch (name) {
    case "str":
    case "bytes":
    case "str.encode":
    case "os.fspath":
    case "os.path.abspath":
    case "os.path.realpath":
    case "os.path.normpath":
      return text ?? { kind: "text", fragments: filledIn(first, at) };
    case "textwrap.dedent":
    case "inspect.cleandoc":
      return text && makeText(m, dedented(text, name === "inspect.cleandoc"), values);
    case "string.Template":
    case "jinja2.Template":
      return text && Object.assign(makeText(m, text.fragments, values), { role: "template" });
    case "open":
    case "io.open":
      return text && { ...text, role: "file" };
    case "pathlib.Path":
      return joinedPath(values, at, "path");
    case "os.path.join":
      return joinedPath(values, at);
    case "os.path.dirname":
      return joinedPath([...values, computed("..", at)], at);
    case "os.getcwd":
    case "pathlib.Path.cwd":
      return joinedPath([], at, "path");
    case "len":
      return lengthOf(first, at);
    case "list":
    case "tuple":
      return first?.kind === "sequence" ? { ...first } : first?.kind === "shape" ? first : undefined;
    case "dict":
      return dictionaryOf(call);
    case "argparse.ArgumentParser":
      return mappingOf([]);
    case "zip":
      return zipped(values);
    case "enumerate": {
      const start = constantOf(argumentOf(call, 1, "start")?.value) ?? 0;
      const items = first?.kind === "sequence" ? first.items : [];
      return first && zipped([sequenceOf(items.map((_, index) => literal(start + index, at))), first]);
    }
    case "input":
      return { ...unknownAt(at), isInput: true };
    case "numpy.random.default_rng":
    case "numpy.random.RandomState":
    case "cupy.random.default_rng":
    case "cupy.random.RandomState":
      return { kind: "library", path: name };
  }
  const made = callCompiler(m, name, call) ?? callArrayFunction(name, call);
  if (made || !/^(?:\w+$|math\.|numpy\.|cupy\.|ctypes\.|triton\.)/.test(name) || call.isOpen) return made;
  const last = name.split(".").at(-1)!;
  const type = typeNamed(computed(last, at));
  if (first?.kind === "array") return type ? { ...first, type, isBlank: false } : undefined;
  const takesList = /^(?:min|max|prod)$/.test(last) && values.length === 1;
  const numbers = (takesList ? (itemsOf(first) ?? []) : values).map((each) => asQuantity(each, at));
  const result = numbers.every((each) => each !== undefined) ? callOnNumbers(last, numbers, at) : undefined;
  return result?.kind === "number" ? { ...result, dtype: type ?? "" } : result;
}
