// The functions that compile CUDA from a string, and the calls that launch its kernels.
import type { Location } from "../../source/file";
import { textOf, type Fragment } from "../../source/offset-map";
import type { Machine } from "./machine";
import { filledIn, ingredientsIn } from "./texts";
import {
  argumentOf,
  constantOf,
  itemsOf,
  NONE,
  sequenceOf,
  stringOf,
  unknownAt,
  type Argument,
  type Call,
  type Compilation,
  type Compiler,
  type Value,
} from "./values";
import { literal } from "./numbers";

const IMPLICIT_HEADERS = "#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n";
/** Of the launches at one place, as in a loop: the first few and the last. */
const LAUNCHES_KEPT = 4;

export function generated(text: string, { file, start }: Location): Fragment {
  return { text, from: { file, start, end: start }, kind: "generated" };
}

/** A string or a list of them, as a compiler's options are given. What is not known is left out. */
function wordsOf(given: Argument | undefined, prefix = ""): string[] {
  const items = given?.value.kind === "sequence" ? given.value.items : [given?.value];
  const strings = items.flatMap((item) => stringOf(item) ?? []);
  return prefix ? strings.map((each) => prefix + each) : strings.flatMap((each) => each.split(/\s+/));
}

function codeOf({ value, at }: Argument): Fragment[] {
  return value.kind === "text" ? [...value.fragments] : filledIn(value, at);
}

interface Wanted {
  readonly compiler: Compiler;
  readonly code: Argument | undefined;
  readonly name?: Argument;
  readonly flags: readonly string[];
  /** What the library puts before and after the code. */
  readonly around?: readonly [string, string];
}

function compile(m: Machine, { at }: Call, { compiler, code, name, flags, around }: Wanted): Value {
  const items = code?.value.kind === "sequence" ? code.value.items : [code?.value ?? NONE];
  // A wrapper that nothing in sight calls has no source of its own.
  const isCallers = (item: Value): boolean => item.kind === "unknown" && !!item.isInput;
  if (!code || items.every((item) => item.kind === "none" || stringOf(item) === "" || isCallers(item)))
    return unknownAt(at);
  const parts = code.value.kind === "sequence" && code.value.isPartial ? [...items, unknownAt(code.at)] : items;
  const own = parts.flatMap((value, index) => [
    ...(index > 0 ? [generated("\n", at)] : []),
    ...codeOf({ value, at: code.at }),
  ]);
  const fragments = around ? [generated(around[0], at), ...own, generated(around[1], at)] : own;
  const isSame = (other: Compilation): boolean =>
    other.at === code.at && other.flags.join() === flags.join() && textOf(other.fragments) === textOf(fragments);
  m.step(m.compilations.length);
  const source = m.compilations.find(isSame) ?? {
    ...{ compiler, name: stringOf(name?.value), at: code.at, fragments, ingredients: ingredientsIn(own), flags },
    ...{ launches: [], calls: [], isForeign: m.importDepth > 0 },
  };
  if (!m.compilations.includes(source)) m.compilations.push(source);
  return { kind: "compiled", source };
}

function entryOf(module: Value, name: Argument | undefined, at: Location): Value {
  const text = stringOf(name?.value);
  return module.kind === "compiled" && text ? { kind: "entry", source: module.source, name: text } : unknownAt(at);
}

/** `holder` is a kernel, or an attribute of one such as `kernel.kernel.ptr`. */
export function allowShared(m: Machine, holder: Value, bytes: Argument): void {
  if (holder.kind === "method") allowShared(m, holder.receiver, bytes);
  else m.optIns.push({ kernel: holder.kind === "entry" ? holder : undefined, bytes });
}

/** Takes note of a call by which PyCUDA, PyTorch or the driver's bindings allow more dynamic shared memory. */
export function noteOptIn(m: Machine, name: string, holder: Value, { args }: Call): void {
  const [bytes, attribute] = [args.at(-1), args.at(-2)?.value];
  const isOther = attribute?.kind === "library" && !/max_?dynamic_?shared/i.test(attribute.path);
  if (!bytes || isOther) return;
  if (/^set_(?:attribute|shared_memory_config)$/.test(name)) allowShared(m, holder, bytes);
  else if (/funcSetAttribute$/i.test(name)) allowShared(m, args[0]!.value, bytes);
}

/** Undefined for any other function. */
export function callCompiler(m: Machine, path: string, call: Call): Value | undefined {
  const { at, keywords } = call;
  const isSet = (keyword: string): boolean => !!constantOf(keywords.get(keyword)?.value);
  const forNvrtc = (options: Argument | undefined): string[] => ["-D__CUDACC_RTC__", ...wordsOf(options)];
  switch (path.split(".").at(-1)) {
    case "load_inline": {
      const extension = compile(m, call, {
        compiler: "load_inline",
        name: argumentOf(call, 0, "name"),
        code: argumentOf(call, 2, "cuda_sources"),
        flags: [...wordsOf(keywords.get("extra_cuda_cflags")), ...wordsOf(keywords.get("extra_include_paths"), "-I")],
        around: [isSet("no_implicit_headers") ? "" : IMPLICIT_HEADERS, ""],
      });
      if (extension.kind === "compiled") extension.source.cpp = wordsOf(argumentOf(call, 1, "cpp_sources")).join(" ");
      return extension;
    }
    case "RawKernel": {
      const [code, name] = [argumentOf(call, 0, "code"), argumentOf(call, 1, "name")];
      const flags = forNvrtc(argumentOf(call, 2, "options"));
      return entryOf(compile(m, call, { compiler: "cupy", code, name, flags }), name, at);
    }
    case "RawModule":
      return compile(m, call, {
        compiler: "cupy",
        code: argumentOf(call, 0, "code"),
        flags: forNvrtc(keywords.get("options")),
      });
    case "SourceModule":
    case "DynamicSourceModule":
      return compile(m, call, {
        compiler: "pycuda",
        code: argumentOf(call, 0, "source"),
        flags: [...wordsOf(argumentOf(call, 2, "options")), ...wordsOf(keywords.get("include_dirs"), "-I")],
        around: isSet("no_extern_c") ? undefined : ['extern "C" {\n', "\n}\n"],
      });
    case "_compile_kernel": {
      const [code, name] = [argumentOf(call, 0, "kernel_source"), argumentOf(call, 1, "kernel_name")];
      const flags = forNvrtc(keywords.get("nvcc_options"));
      return entryOf(compile(m, call, { compiler: "nvrtc", code, name, flags }), name, at);
    }
    case "nvrtcCreateProgram":
      compile(m, call, { compiler: "nvrtc", code: call.args[0], name: call.args[1], flags: forNvrtc(undefined) });
      return unknownAt(at);
    default:
      return undefined;
  }
}

/** An extension's attributes are its host functions. */
export function compiledAttribute(source: Compilation, name: string): Value {
  if (source.compiler === "load_inline") return { kind: "entry", source, name };
  return { kind: "method", receiver: { kind: "compiled", source }, name };
}

export function callCompiledMethod(m: Machine, receiver: Value, name: string, call: Call): Value | undefined {
  if (receiver.kind === "compiled")
    return name === "get_function" ? entryOf(receiver, argumentOf(call, 0, "name"), call.at) : undefined;
  if (receiver.kind !== "entry") return undefined;
  if (name === "prepare") return receiver;
  if (!/^prepared_(?:async_|timed_)?call$/.test(name)) return undefined;
  const [grid, block, ...rest] = call.args;
  const args = rest.slice(name.includes("async") ? 1 : 0).map(({ value }) => value);
  launch(m, receiver, call, grid, block, args, call.keywords.get("shared_size"));
  return unknownAt(call.at);
}

type Entry = Value & { kind: "entry" };

function isHandled(m: Machine, launch: Location): boolean {
  return m.handlers.some((handles) => handles(launch));
}

export function callEntry(m: Machine, entry: Entry, call: Call): Value {
  const { source, name } = entry;
  const { at, keywords } = call;
  const values = call.args.map(({ value }) => value);
  if (source.compiler === "load_inline") {
    source.calls.push({
      name,
      at,
      args: call.isOpen || keywords.size > 0 ? undefined : values,
      isGuarded: m.hasTestedSizes || isHandled(m, at),
    });
    source.isForeign &&= m.importDepth > 0;
    return unknownAt(at);
  }
  const single = { value: sequenceOf([literal(1, at)]), at };
  if (source.compiler === "pycuda")
    launch(m, entry, call, keywords.get("grid") ?? single, keywords.get("block"), values, keywords.get("shared"));
  else {
    const [grid, block] = [argumentOf(call, 0, "grid") ?? single, argumentOf(call, 1, "block") ?? single];
    const args = itemsOf(argumentOf(call, 2, "args")?.value);
    launch(m, entry, call, grid, block, args, argumentOf(call, 3, "shared_mem"));
  }
  return NONE;
}

function launch(
  m: Machine,
  { source, name }: Entry,
  { at, callee, isOpen }: Call,
  grid: Argument | undefined,
  block: Argument | undefined,
  args: readonly Value[] | undefined,
  sharedBytes: Argument | undefined,
): void {
  const blanks = args?.filter((each) => each.kind === "array" && each.isBlank) ?? [];
  if (!grid || !block || !args || isOpen || m.importDepth > 0) return;
  source.isForeign = false;
  m.step(source.launches.length);
  const earlier = source.launches.filter((each) => each.at === at);
  if (earlier.length >= LAUNCHES_KEPT) source.launches.splice(source.launches.indexOf(earlier.at(-1)!), 1);
  source.launches.push({
    kernel: name,
    at,
    callee,
    grid,
    block,
    args,
    blanks,
    sharedBytes,
    conditions: m.conditions,
    isHandled: isHandled(m, at),
  });
}
