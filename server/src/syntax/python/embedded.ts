// Finds the CUDA sources in a Python file or a notebook, and the kernels that are there but cannot be read.
import { textAt, type Location, type SourceFile } from "../../source/file";
import { assemble, locationIn, mapOf, textOf, type Fragment } from "../../source/offset-map";
import { enterAlone } from "./calls";
import { isPartOfAnother, sectionsOf, writeCell, type Section } from "./cells";
import { evaluate } from "./expressions";
import { moduleScope, runModule } from "./imports";
import { callsOf, launchesOf } from "./launches";
import { Machine, OutOfSteps, type Surroundings } from "./machine";
import { spellingAt } from "./numbers";
import { childText, nodesIn, type PythonNode } from "./parser";
import { holdsProse } from "./prose";
import { holdsKernel, KERNEL_HEAD } from "./texts";
import { isResolved, type Compilation, type Compiler, type Scope } from "./values";

export type { Compiler };

export interface EmbeddedSource {
  readonly compiler: Compiler;
  /** Of the extension, the kernel or the file, where the program gives one. */
  readonly name?: string;
  /** Line for line what the compiler gets, and then Python's launches as C++. */
  readonly file: SourceFile;
  /** Python's calls of its host functions, as C++. */
  readonly caller?: SourceFile;
  /** The host functions that Python calls, and whether it checks sizes first, in ways that the C++ does not show. */
  readonly called: readonly { readonly name: string; readonly isGuarded: boolean }[];
  /** The text of `cpp_sources`, which is not analysed. */
  readonly cpp?: string;
  /** The compiler's options. */
  readonly flags: readonly string[];
  /** How Python spells the names that those launches have otherwise. */
  readonly spellings: ReadonlyMap<string, string>;
}

export interface NamedLocation {
  readonly name: string;
  readonly location: Location;
}

export interface Embedding {
  readonly sources: readonly EmbeddedSource[];
  /** Those of a string that could not be worked out, or past the limit on sources. */
  readonly skippedKernels: readonly (NamedLocation & { readonly reason: "unresolved" | "budget" })[];
  /** By path, the files that a notebook's cells write. */
  readonly written: ReadonlyMap<string, SourceFile>;
  /** The Python was too long to follow to its end, so some launches may be missing. */
  readonly isCutShort: boolean;
}

export const MAX_SOURCES = 100;
/** What a template that was never filled in still has. */
const PLACEHOLDER = /%\(\w+\)[a-z]|\$\{?\w|\)\s*\{\{|\{\{ *\w+ *\}\}|\{%/;

/** The kernels that a text defines, by a search that takes no notice of comments. */
export function kernelsIn(fragments: readonly Fragment[]): NamedLocation[] {
  const [text, map] = [textOf(fragments), mapOf(fragments)];
  return [...text.matchAll(KERNEL_HEAD)].flatMap((match) => {
    const [start, end] = (match.indices![1] ?? match.indices![2])!;
    const isDefinition = /^[^;{]*\{/.test(text.slice(end, end + 4000));
    return isDefinition ? { name: text.slice(start, end), location: locationIn(map, { start, end }) } : [];
  });
}

function keyOf({ location: { file, start } }: NamedLocation): string {
  return `${start} ${file.path}`;
}

/** Callers go before the functions that they name, which are then entered with their values. */
function enterUncalled(m: Machine, trees: readonly PythonNode[]): void {
  const mentions = new Map<string, number>();
  for (const node of trees.flatMap(nodesIn))
    if (node.type === "identifier") mentions.set(textAt(node), (mentions.get(textAt(node)) ?? 0) + 1);
  for (const takesNamed of [false, true])
    for (const definition of m.functions) {
      const { node } = definition;
      const isNamed = mentions.get(childText(node, "name"))! > 1 || childText(node, "name") === "__init__";
      if (node.file !== m.file || m.entered.has(node) || (isNamed && !takesNamed)) continue;
      m.conditions = [];
      m.hasTestedSizes = false;
      enterAlone(m, definition);
    }
}

/** Whether it came to the end. */
function withinBudget(m: Machine, work: () => void): boolean {
  m.steps = 0;
  try {
    work();
    return true;
  } catch (error) {
    // Calls within calls of deeply nested code.
    if (error instanceof OutOfSteps || error instanceof RangeError) return false;
    throw error;
  }
}

/** The strings with a kernel in them, but for those that only document. */
function literalsIn(node: PythonNode, comments: Location[]): PythonNode[] {
  const isComment = node.type === "expression_statement" && node.children[0]?.type.endsWith("string");
  if (isComment) comments.push(node);
  if (isComment || !textAt(node).includes("__global__")) return [];
  return node.type.endsWith("string") ? [node] : node.children.flatMap((each) => literalsIn(each, comments));
}

function follow(m: Machine, sections: readonly Section[]): { isWhole: boolean; comments: Location[] } {
  const scope = moduleScope(m.file, "__main__");
  const trees = sections.flatMap((section) => (section.kind === "python" ? section.tree : []));
  const scopeOf = (isApart?: boolean): Scope => (isApart ? moduleScope(m.file, "__main__") : scope);
  let isWhole = true;
  for (const section of sections) {
    if (section.kind === "cuda") writeCell(m, section);
    else if (section.kind === "python" && isWhole) {
      const before = m.steps;
      isWhole = withinBudget(m, () => (m.step(before), runModule(m, section.tree, scopeOf(section.isApart))));
    }
  }
  isWhole = withinBudget(m, () => enterUncalled(m, trees)) && isWhole;

  // Those in code that was not reached, such as the branch that a constant turns off.
  const comments: Location[] = [];
  const seen = new Set(
    [...m.kernelTexts.keys()]
      .flatMap(({ fragments }) => kernelsIn(fragments))
      .map(({ location }) => location.file === m.file && location.start),
  );
  const isSeen = ({ start, end }: Location): boolean => [...seen].some((at) => at && start <= at && at < end);
  const unseen = trees.flatMap((tree) => literalsIn(tree, comments)).filter((node) => !isSeen(node));
  withinBudget(m, () => unseen.forEach((node) => evaluate(m, node, scope)));
  return { isWhole, comments };
}

/** The texts with kernels that no compiler in sight was given. A helper from elsewhere may compile them. */
function straysOf(m: Machine, compiled: readonly Compilation[]): Compilation[] {
  const texts = compiled.flatMap(({ fragments, ingredients }) => [
    fragments,
    ...ingredients.map((each) => each.fragments),
  ]);
  const covered = new Set(texts.flatMap(kernelsIn).map(keyOf));
  const strays = new Map<string, Compilation>();
  for (const [{ fragments }, { isPart }] of m.kernelTexts) {
    const kernels = isPart ? [] : kernelsIn(fragments);
    if (kernels.every((kernel) => covered.has(keyOf(kernel))) || holdsProse(fragments)) continue;
    const rest = { ingredients: [], flags: [], launches: [], calls: [], isForeign: false };
    strays.set(keyOf(kernels[0]!) + textOf(fragments), {
      compiler: "unknown",
      at: kernels[0]!.location,
      fragments,
      ...rest,
    });
  }
  return [...strays.values()];
}

function isReadable({ compiler, fragments }: Compilation): boolean {
  return isResolved(fragments) && !(compiler === "unknown" && PLACEHOLDER.test(textOf(fragments)));
}

/** A source of which nothing can be seen still counts as one kernel. */
function kernelsOfUnread({ name, at, fragments, ingredients }: Compilation): NamedLocation[] {
  const kernels = [fragments, ...ingredients.map((each) => each.fragments)].flatMap(kernelsIn);
  return kernels.length > 0 ? kernels : [{ name: name ?? spellingAt(at), location: at }];
}

function embed(m: Machine, source: Compilation, path: string): EmbeddedSource {
  const { compiler, name, fragments, flags } = source;
  const [launches, calls] = [launchesOf(source, m.optIns), callsOf(source)];
  const file = assemble(path, [...fragments, ...(launches?.fragments ?? [])]);
  const caller = calls && assemble(`${path}-calls`, calls);
  return {
    compiler,
    name,
    file,
    caller,
    called: source.calls.map(({ name, isGuarded }) => ({ name, isGuarded })),
    cpp: source.cpp,
    flags,
    spellings: launches?.spellings ?? new Map(),
  };
}

export function readEmbedding(file: SourceFile, surroundings: Surroundings): Embedding {
  const m = new Machine(file, surroundings);
  const sections = sectionsOf(surroundings.parser, file);
  const { isWhole, comments } = follow(m, sections);
  const own = m.compilations.filter(({ isForeign }) => !isForeign);
  const all = [...own, ...straysOf(m, m.compilations)];
  const readable = all.filter((each) => isReadable(each) && !isPartOfAnother(each, own));
  const resolvedAt = new Set(readable.map(({ at }) => at));
  const unread = all.filter(
    (each) => !isReadable(each) && !(resolvedAt.has(each.at) && !holdsKernel(textOf(each.fragments))),
  );

  // What is left stands in broken Python, or in a cell of another language.
  const known = new Set(
    all.flatMap((each) => (isReadable(each) ? kernelsIn(each.fragments) : kernelsOfUnread(each))).map(keyOf),
  );
  const accounted = [
    ...comments,
    ...[...m.kernelTexts.keys()].flatMap(({ fragments }) => fragments.map(({ from }) => from)),
  ];
  const isLost = (kernel: NamedLocation): boolean => {
    const { start } = kernel.location;
    const isInComment = /(?:^|\s)#\s/.test(file.text.slice(file.text.lastIndexOf("\n", start) + 1, start));
    return (
      !known.has(keyOf(kernel)) &&
      !isInComment &&
      !accounted.some((each) => each.file === file && each.start <= start && start < each.end)
    );
  };
  const whole = { file, start: 0, end: file.text.length };
  const lost = kernelsIn([{ text: file.text, from: whole, kind: "copied" }]).filter(isLost);
  const surplus = readable.slice(MAX_SOURCES).flatMap(({ fragments }) => kernelsIn(fragments));

  return {
    sources: readable.slice(0, MAX_SOURCES).map((source, index) => embed(m, source, `${file.path}#${index + 1}`)),
    skippedKernels: [
      ...[...unread.flatMap(kernelsOfUnread), ...lost].map((each) => ({ ...each, reason: "unresolved" as const })),
      ...surplus.map((each) => ({ ...each, reason: "budget" as const })),
    ],
    written: new Map([...m.written].map(([path, { fragments }]) => [path, assemble(path, fragments)])),
    isCutShort: !isWhole,
  };
}
