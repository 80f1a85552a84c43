// Finds the other files that call a file's host functions, and so know the values that its launches get.
import { detached } from "../source/intern";
import { isHeader } from "./paths";

/** A function with more callers than this is a library's, and is judged for any values. */
const MAX_CALLERS = 8;

const DEFINITION = /^(?!static|template|__|namespace)[\w:<>*&" \t]*?\b(\w+)\s*\([^;{}]*\)\s*(?:const\s*)?\{/gm;
const CALL = /\b([A-Za-z_]\w*)\s*\(/g;

export interface CallOutline {
  /** The functions that other files can call, in one that launches kernels and is no program itself. */
  readonly entryPoints: readonly string[];
  readonly namesCalled: ReadonlySet<string>;
}

interface Outlines {
  get(file: string): { readonly scan: CallOutline } | undefined;
  files(): string[];
}

export function outlineCalls(file: string, text: string, isLauncher: boolean): CallOutline {
  const namesOf = (pattern: RegExp): string[] =>
    isHeader(file) ? [] : [...new Set(Array.from(text.matchAll(pattern), ([, name]) => name!))].map(detached);
  return { entryPoints: isLauncher ? namesOf(DEFINITION) : [], namesCalled: new Set(namesOf(CALL)) };
}

/** By names alone; whether they link is known once they are read. */
export function calls(index: Outlines, caller: string, file: string): boolean {
  const { namesCalled, entryPoints: rivals = [] } = index.get(caller)?.scan ?? {};
  return index.get(file)?.scan.entryPoints.some((name) => namesCalled?.has(name) && !rivals.includes(name)) ?? false;
}

export function callersOf(index: Outlines, file: string): string[] {
  const others = index.get(file)?.scan.entryPoints.length ? index.files() : [];
  const callers = others.filter((other) => calls(index, other, file));
  return callers.length <= MAX_CALLERS ? callers.sort() : [];
}
