// Names and types of memory, read from the user's text: neither PTX nor a call of cudaMalloc keeps them.
// Where the text is not plain enough, there is no answer, and the finding speaks of bytes.
import { extentsOf } from "./extents";

export interface Declared {
  readonly name: string;
  readonly elementBytes?: number;
  /** None for a scalar. */
  readonly extents?: number[];
}

const SCALAR_BYTES: Readonly<Record<string, number>> = {
  ...{ bool: 1, char: 1, uchar: 1, short: 2, ushort: 2, half: 2, __half: 2, __nv_bfloat16: 2, nv_bfloat16: 2 },
  ...{ int: 4, uint: 4, unsigned: 4, float: 4, double: 8, size_t: 8, "long long": 8, longlong: 8, ulonglong: 8 },
};
const QUALIFIERS = /\b(?:const|volatile|__restrict(?:__)?|__align__\(\d+\))/g;
/** How far above a kernel's line its name may stand. */
const LINES_OF_A_HEAD = 4;

function bytesOf(type: string): number | undefined {
  // "long int" and "short int" end as "int" does.
  if (/^(?:long|short) (?:int|double)$/.test(type)) return undefined;
  const last = type === "long long" ? type : type.split(" ").at(-1)!;
  const bits = /^u?int(\d+)_t$/.exec(last)?.[1];
  const [, scalar = "", count = "1"] = /^(.*?)([1-4])?$/.exec(last) ?? [];
  const bytes = Object.hasOwn(SCALAR_BYTES, scalar) ? SCALAR_BYTES[scalar]! * Number(count) : undefined;
  return bits ? Number(bits) / 8 : bytes;
}

/** The lines of `text`, with no comments and no qualifiers. */
export function plainLines(text: string): string[] {
  return text
    .replace(/"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[^]*?\*\//g, (skipped) => skipped.replace(/[^\n]+/g, " "))
    .replace(QUALIFIERS, " ")
    .split("\n");
}

interface Declarator {
  readonly type: string;
  readonly stars: number;
  readonly extents: string[];
}

/** What may be the declarations of `name` up to `line`, the last first. */
function* declaratorsOf(lines: readonly string[], line: number, name: string): Generator<Declarator> {
  if (!/^\w+$/.test(name)) return;
  const others = String.raw`(?:[* ]*\w+ ?(?:\[[^\]]*\] ?)*(?:=[^,;]*)?, ?)*`;
  const pattern = new RegExp(
    String.raw`\b(?!return|else)((?:(?:long|short) )?\w+)\b ?${others}(\*+ ?)?\b${name}\b ?((?:\[[^\]]*\] ?)*)(?=[;,=)])`,
    "g",
  );
  for (const text of lines.slice(0, line).reverse()) {
    if (!text.includes(name)) continue;
    const [, type, stars = "", brackets = ""] = [...text.replace(/\s+/g, " ").matchAll(pattern)].at(-1) ?? [];
    if (type) yield { type, stars: stars.trim().length, extents: brackets.match(/(?<=\[)[^\]]*(?=\])/g) ?? [] };
  }
}

/** The size of an element of the pointer or one-dimensional array `name`, by its last declaration up to `line`. */
export function elementBytesOf(lines: readonly string[], line: number, name: string): number | undefined {
  for (const { type, stars, extents } of declaratorsOf(lines, line, name))
    if (stars + extents.length > 0) return stars + extents.length === 1 ? bytesOf(type) : undefined;
  return undefined;
}

/** The scalar or array `name`, with its shape where the declaration agrees with the `bytes` that it has. */
export function variableOf(lines: readonly string[], line: number, name: string, bytes: number): Declared {
  for (const { type, stars, extents: texts } of declaratorsOf(lines, line, name)) {
    // Of a scalar's mentions, only one that follows a type is surely its declaration.
    const isSure = !stars && (texts.length > 0 || bytesOf(type) !== undefined);
    const extents = isSure ? extentsOf(lines, texts, bytes, bytesOf(type)) : undefined;
    if (extents) return { name, extents, elementBytes: extents.reduce((left, extent) => left / extent, bytes) };
  }
  return { name, elementBytes: elementBytesOf(lines, line, name) };
}

/** PTX has no names for local arrays. This is the one that `line` indexes, if only one has these `bytes`. */
export function localArrayOn(lines: readonly string[], line: number, bytes: number): Declared | undefined {
  const names = [...new Set(lines[line - 1]?.match(/(?<![.>\w])\w+(?=\s*\[)/g))];
  const isOwn = (name: string): boolean => {
    const [last] = declaratorsOf(lines, line, name);
    return last?.stars === 0 && bytesOf(last.type) !== undefined;
  };
  const fitting = names.filter(isOwn).map((name) => variableOf(lines, line, name, bytes));
  const [only, another] = fitting.filter(({ extents }) => extents?.length);
  return another ? undefined : only;
}

/** Parameter `index` of the kernel whose head is at `line`, if it is a pointer. */
export function parameterOf(
  lines: readonly string[],
  line: number,
  kernel: string,
  index: number,
): Declared | undefined {
  const name = kernel.replace(/<.*/s, "").split("::").at(-1)!;
  if (!/^\w+$/.test(name)) return undefined;
  const head = new RegExp(String.raw`\b${name}\s*\(([^()]*)\)\s*\{`);
  const starts = Array.from({ length: LINES_OF_A_HEAD + 1 }, (_, above) => Math.max(0, line - 1 - above));
  const list = starts.map((start) => head.exec(lines.slice(start, line + 40).join(" "))?.[1]).find(Boolean);
  if (!list || list.includes("...")) return undefined;
  const parameters = list.replace(/<[^<>]*>/g, "").split(",");
  const parameter = parameters[index]?.trim() ?? "";
  const [, pointer, array] = /\*\s*(\w+)$|(\w+)\s*\[[^\]]*\]$/.exec(parameter) ?? [];
  const own = pointer ?? array;
  return own === undefined ? undefined : { name: own, elementBytes: elementBytesOf([`${parameter};`], 1, own) };
}

/** The pointer that `line` allocates, if it allocates only one. */
export function allocatedOn(lines: readonly string[], line: number): Declared | undefined {
  const text = lines[line - 1] ?? "";
  const calls = text.match(/cuda(?:Malloc|HostAlloc)/g) ?? [];
  const name = /cuda(?:Malloc|HostAlloc)\w*\s*\([^,&]*&\s*\(?(\w+(?:(?:\.|->)\w+)*)\s*\)*\s*,/.exec(text)?.[1];
  return calls.length === 1 && name ? { name, elementBytes: elementBytesOf(lines, line, name) } : undefined;
}
