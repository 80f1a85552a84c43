// Joins, fills in and trims strings, keeping track of where each character was written.
import { textAt, type Location } from "../../source/file";
import { LIMITS } from "../../source/limits";
import { locationIn, mapOf, sliceOf, textOf, type Fragment, type Quoting } from "../../source/offset-map";
import type { Machine } from "./machine";
import { isResolved, itemsOf, sequenceOf, stringOf, type Quantity, type Text, type Value } from "./values";

/** The head of a kernel's definition. Its name may be a placeholder. */
export const KERNEL_HEAD =
  /__global__(?:[\s\w*:<>,"]|\\n|\((?:[^()]|\([^()]*\)){0,80}\)){0,200}?\bvoid\s(?:\s*__\w+__\s*\((?:[^()]|\([^()]*\)){0,80}\))?\s*([\w${}%…]+)\s*(?:<[^;{}()]{0,80}>\s*)?\(|\bvoid\s+__global__\s+(\w+)\s*\(/dg;

const ingredientsOfFragment = new WeakMap<Fragment, readonly Text[]>();

export function holdsKernel(text: string): boolean {
  return text.includes("__global__") && text.search(KERNEL_HEAD) >= 0;
}

export function computed(text: string, from: Location): Text {
  return { kind: "text", fragments: [{ text, from, kind: "computed" }] };
}

/** The texts with kernels that went into a value which could not be worked out. */
export function ingredientsOf(value: Value): readonly Text[] {
  if (value.kind === "unknown") return value.ingredients ?? [];
  if (value.kind === "method") return ingredientsOf(value.receiver);
  if (value.kind === "sequence")
    return value.items.flatMap((item) => (item.kind === "text" ? ingredientsOf(item) : []));
  return value.kind === "text" && holdsKernel(textOf(value.fragments)) ? [value] : [];
}

export function ingredientsIn(fragments: readonly Fragment[]): Text[] {
  return [...new Set(fragments.flatMap((fragment) => ingredientsOfFragment.get(fragment) ?? []))];
}

/** A new text, made of `parts`. One past the limit on a file's size is not known. */
export function makeText(m: Machine, fragments: readonly Fragment[], parts: readonly Value[] = []): Text {
  const length = fragments.reduce((sum, { text }) => sum + text.length, 0);
  m.step((fragments.length >> 2) + (length >> 10));
  if (length > LIMITS.fileBytes) return { kind: "text", fragments: [{ ...fragments[0]!, text: "…", kind: "unknown" }] };
  const text: Text = { kind: "text", fragments };
  if (m.importDepth > 0 || !holdsKernel(textOf(fragments))) return text;
  m.kernelTexts.set(text, { isPart: false });
  for (const part of parts) if (part.kind === "text" && m.kernelTexts.has(part)) m.kernelTexts.get(part)!.isPart = true;
  return text;
}

function numberText({ type, value }: Quantity, specifier: string): string | undefined {
  if (value === undefined) return undefined;
  const [, precision = "6", code = ""] = /^(?:\.(\d\d?))?([dfesrxig]?)$/.exec(specifier) ?? ["", "", "?"];
  if (code === "f") return value.toFixed(Number(precision));
  if (code === "e") return value.toExponential(Number(precision));
  if (code === "x") return value.toString(16);
  if (code === "d" || code === "i") return String(Math.trunc(value));
  if (code === "g") return String(Number(value.toPrecision(Math.max(1, Number(precision)))));
  if (code === "?") return undefined;
  if (type === "bool") return value ? "True" : "False";
  return type === "float" && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
}

/**
 * What stands in place of a value at `from`, in the literal that `quoting` is of. Code keeps the place where it was
 * written; a word such as a type's name takes the place where it is used.
 */
export function filledIn(value: Value | undefined, from: Location, quoting?: Quoting, specifier = ""): Fragment[] {
  if (value?.kind === "text" && /^s?$/.test(specifier)) {
    const text = textOf(value.fragments);
    const isHere = ({ from: { file, start, end } }: Fragment): boolean =>
      file === from.file && from.start <= start && end <= from.end;
    const isCode = /[;{}\n]/.test(text) || !isResolved(value.fragments) || (!quoting && value.fragments.every(isHere));
    return isCode ? [...value.fragments] : [{ text, from, kind: "computed", quoting }];
  }
  const text = value?.kind === "number" ? numberText(value, specifier) : undefined;
  if (text !== undefined) return [{ text, from, kind: "computed", quoting }];
  const hole: Fragment = { text: "…", from, kind: "unknown" };
  if (value) ingredientsOfFragment.set(hole, ingredientsOf(value));
  return [hole];
}

/** New text in these fragments must pass through `escape` first. */
function requoted(fragments: readonly Fragment[], escape: (text: string) => string): Fragment[] {
  const wrapped = new Map<Quoting, Quoting>();
  return fragments.map((fragment) => {
    const { quoting } = fragment;
    if (!quoting) return fragment;
    if (!wrapped.has(quoting)) wrapped.set(quoting, { encode: (text) => quoting.encode(escape(text)) });
    return { ...fragment, quoting: wrapped.get(quoting) };
  });
}

/** A string stands for an escaped character; the empty one for nothing at all. */
type Replacer = (match: RegExpExecArray, from: Location, quoting: Quoting | undefined) => readonly Fragment[] | string;

function replaced(fragments: readonly Fragment[], pattern: RegExp, replacer: Replacer): Fragment[] {
  const [map, text] = [mapOf(fragments), textOf(fragments)];
  if (!text) return [];
  const pieces: (readonly Fragment[])[] = [];
  let at = 0;
  for (const match of text.matchAll(pattern)) {
    const [start, end] = [match.index, match.index + match[0].length];
    const [from, quoting] = [locationIn(map, { start, end }), sliceOf(map, start, end)[0]?.quoting];
    const made = replacer(match, from, quoting);
    pieces.push(sliceOf(map, at, start));
    if (made) pieces.push(typeof made === "string" ? [{ text: made, from, kind: "escaped", quoting }] : made);
    at = end;
  }
  return [...pieces, sliceOf(map, at, text.length)].flat();
}

/** The value of a field, by its name or its position. */
export type Fields = (key: string | number) => Value | undefined;

/** `str.format`. */
export function formatted({ fragments }: Text, fields: Fields): Fragment[] {
  let next = 0;
  const template = requoted(fragments, (text) => text.replace(/[{}]/g, "$&$&"));
  return replaced(template, /\{\{|\}\}|\{([^{}:!]*)(?:![sra])?(?::([^{}]*))?\}/g, (match, from, quoting) => {
    const [whole, name, specifier] = match;
    if (name === undefined) return whole[0]!;
    return filledIn(fields(name === "" ? next++ : /^\d+$/.test(name) ? Number(name) : name), from, quoting, specifier);
  });
}

/** The operator `%`. */
export function interpolated({ fragments }: Text, right: Value): Fragment[] {
  let next = 0;
  const values = itemsOf(right) ?? [right];
  const template = requoted(fragments, (text) => text.replaceAll("%", "%%"));
  return replaced(template, /%%|%(?:\(([^()]*)\))?[-#0 +]*\d*((?:\.\d+)?[a-zA-Z])/g, (match, from, quoting) => {
    const [, name, specifier] = match;
    if (specifier === undefined) return "%";
    const value = name === undefined ? values[next++] : right.kind === "mapping" ? right.entries.get(name) : undefined;
    return filledIn(value, from, quoting, specifier);
  });
}

/** `string.Template`, and with `isJinja` a template of Jinja's that only fills in names. */
export function substituted({ fragments }: Text, fields: Fields, isJinja: boolean): Fragment[] {
  const template = isJinja ? fragments : requoted(fragments, (text) => text.replace(/\$/g, "$$$$"));
  const pattern = isJinja ? /\{\{\s*([^{}]*?)\s*\}\}|\{%[^{}]*%\}/g : /\$\$|\$(\w+)|\$\{(\w+)\}/g;
  return replaced(template, pattern, ([whole, bare, braced], from, quoting) =>
    whole === "$$" ? "$" : filledIn(fields(bare ?? braced ?? ""), from, quoting),
  );
}

export function withReplacements({ fragments }: Text, old: string, value: Value, count = Infinity): Fragment[] {
  const pattern = new RegExp(old.replace(/[^\w\s]/g, "\\$&"), "g");
  let left = count < 0 ? Infinity : count;
  return replaced(fragments, pattern, (_, from, quoting) => (left-- > 0 ? filledIn(value, from, quoting) : old));
}

/** `textwrap.dedent`. With `sparesFirstLine` it is `inspect.cleandoc`, but for the blank lines at the ends. */
export function dedented({ fragments }: Text, sparesFirstLine: boolean): Fragment[] {
  const lines = textOf(fragments).split("\n");
  const indents = lines.slice(Number(sparesFirstLine)).flatMap((line) => /^[ \t]*(?=\S)/.exec(line) ?? []);
  let margin = indents[0] ?? "";
  for (const indent of indents) while (!indent.startsWith(margin)) margin = margin.slice(0, -1);
  if (!margin) return [...fragments];
  const template = requoted(fragments, (text) => text.replaceAll("\n", `\n${margin}`));
  return replaced(template, new RegExp(`^${margin}`, "gm"), () => "");
}

export function stripped({ fragments }: Text, method: string, characters: Value | undefined): Fragment[] {
  const text = textOf(fragments);
  const set = stringOf(characters) ?? " \t\r\n\f\v";
  let [start, end] = [0, text.length];
  if (method !== "rstrip") while (start < end && set.includes(text[start]!)) start++;
  if (method !== "lstrip") while (start < end && set.includes(text[end - 1]!)) end--;
  return start < end ? sliceOf(mapOf(fragments), start, end) : [];
}

export function linesOf({ fragments }: Text, keepsEnds: boolean): Value {
  const map = mapOf(fragments);
  const lines = [...textOf(fragments).matchAll(/(.*)\r?\n|.+/g)].map(({ 0: whole, 1: bare = whole, index }): Text => {
    return { kind: "text", fragments: sliceOf(map, index, index + (keepsEnds ? whole : bare).length) };
  });
  return sequenceOf(lines);
}

/** What follows the colon in an f-string's field. */
export function specifierAt(at: Location | undefined): string {
  return at ? textAt(at).slice(1) : "";
}
