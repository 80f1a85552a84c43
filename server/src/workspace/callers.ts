// Finds the other files that call a file's host functions, and so know the values that its launches get.
import { detached } from "../source/intern";
import { isHeader } from "./paths";

/** Reading more would take too long. What the others pass then counts as not followed. */
const MAX_CALLERS = 8;

const DEFINITION =
  /^(?![ \t]*(?:static|__global__|__device__)\b)[\w:<>*&" \t]*?\b(\w+)\s*\([^;{}]*\)\s*(?:const\s*)?[{:]/gm;
/**
 * The first group is the type before the name, where it is only declared. A function may also be passed on, but to
 * give it to a macro, or after a string, is to export it, as to Python.
 */
const CALL =
  /\b(?!return\b|else\b)(\w+[ \t*&]+)?([A-Za-z_]\w*)\s*(?:<[\w\s,:*]*>\s*)?(?=\()|(?:(?<![A-Z]{2})\(|(?<!"),)\s*([A-Za-z_]\w*)\s*(?=[,)])/g;
const KEYWORD = /^(?:if|for|while|switch|catch|sizeof|return|main|operator|defined)$/;

export interface CallOutline {
  /** The functions that other files can call. A program has none. */
  readonly entryPoints: readonly string[];
  readonly namesCalled: readonly string[];
}

interface Outlines {
  get(file: string): { readonly scan: CallOutline & { readonly namesLaunched: readonly string[] } } | undefined;
  callersOf(name: string): ReadonlySet<string>;
  includersOf(file: string): ReadonlySet<string>;
}

function namesMatching(
  pattern: RegExp,
  text: string,
  nameIn: (match: RegExpExecArray) => string | undefined,
): string[] {
  const names = new Set<string>();
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) names.add(nameIn(match) ?? "");
  return [...names].filter((name) => name && !KEYWORD.test(name)).map(detached);
}

export function namesCalledIn(text: string): string[] {
  return namesMatching(CALL, text, ({ 1: type, 2: called, 3: passed }) => passed ?? (type ? undefined : called));
}

export function outlineCalls(text: string, hasMain: boolean): CallOutline {
  const entryPoints = hasMain ? [] : namesMatching(DEFINITION, text, ({ 1: name }) => name);
  return { entryPoints, namesCalled: namesCalledIn(text) };
}

function entryPointsOf(index: Outlines, file: string): readonly string[] {
  return index.get(file)?.scan.entryPoints ?? [];
}

/** By names alone; whether they link is known once they are read. */
function filesCalling(index: Outlines, name: string): string[] {
  return [...index.callersOf(name)].filter((caller) => !entryPointsOf(index, caller).includes(name));
}

/** Those of the files' functions that some other file calls. */
export function calledIn(index: Outlines, files: readonly string[]): string[] {
  const names = new Set(files.flatMap((file) => entryPointsOf(index, file)));
  return [...names].filter((name) => filesCalling(index, name).length > 0);
}

/** The compiled files that call one which launches kernels, and their own callers in turn while these are few. */
export function callersOf(index: Outlines, file: string): string[] {
  const found = new Set([file]);
  for (let latest = index.get(file)?.scan.namesLaunched.length && !isHeader(file) ? [file] : []; latest.length > 0;) {
    const calling = latest.flatMap((each) => entryPointsOf(index, each)).flatMap((name) => filesCalling(index, name));
    const compiled = [...new Set(calling)].flatMap((each) => (isHeader(each) ? [...index.includersOf(each)] : each));
    latest = [...new Set(compiled)].filter((each) => !isHeader(each) && !found.has(each)).sort();
    if (found.size + latest.length > MAX_CALLERS + 1) break;
    for (const each of latest) found.add(each);
  }
  return [...found].slice(1);
}
