// The pieces that the emulator's findings are worded from: who, what, and which memory.
import * as l10n from "@vscode/l10n";
import type { RunProblem } from "../problems";
import type { Dim3, EmulatedFinding, Site } from "../types";

export type FindingOf<Kind extends EmulatedFinding["kind"]> = EmulatedFinding & { readonly kind: Kind };
export type Access = FindingOf<"race">["access"];
export type Location = Pick<Access, "object" | "offset">;
export type Notes = RunProblem["related"];

export interface Verdict {
  readonly rule: string;
  /** An error unless given. */
  readonly severity?: RunProblem["severity"];
  readonly message: string;
  readonly cure?: string;
  readonly related?: Notes;
}

export type Wordings<Kind extends EmulatedFinding["kind"]> = {
  readonly [Each in Kind]: (finding: FindingOf<Each>) => Verdict;
};

export function note(site: Site | undefined, message: string): Notes {
  return site ? [{ site, message }] : [];
}

interface Thread {
  readonly thread: Dim3;
  readonly block: Dim3;
}

function position(own: Dim3, other: Dim3): string {
  const axes = own[2] || other[2] ? 3 : own[1] || other[1] ? 2 : 1;
  return axes === 1 ? String(own[0]) : `(${own.slice(0, axes).join(", ")})`;
}

/** In lower case; `sentence` gives it its capital. Two threads of one sentence are named with as many axes. */
export function who(one: Thread, beside = one): string {
  return l10n.t("thread {0} of block {1}", position(one.thread, beside.thread), position(one.block, beside.block));
}

/** A phrase stands where a name could, and Chinese takes a space only beside the name. */
export function sentence(text: string): string {
  return text
    .replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, "")
    .replace(/^(?:thread|the) /, (word) => word[0]!.toUpperCase() + word.slice(1));
}

export function nameOf(object: Access["object"]): string {
  if (object?.name) return object.name;
  if (object?.space === "local") return l10n.t("a local array");
  if (object?.space === "shared") return l10n.t("the shared memory");
  return object?.allocatedAt
    ? l10n.t("the memory allocated at line {0}", object.allocatedAt.line)
    : l10n.t("a block of GPU memory");
}

/** The offset in elements, where the type is known and it falls on one. */
export function indexOf({ object, offset }: Location): number | undefined {
  const size = object?.name ? object.elementBytes : undefined;
  return size && offset !== undefined && offset % size === 0 ? offset / size : undefined;
}

/** Only the first index can be out of range: the others carry into it. */
function subscripts(index: number, extents: readonly number[]): string {
  if (extents.length <= 1) return extents.length === 0 && index === 0 ? "" : `[${index}]`;
  const outer = Math.floor(index / extents.at(-1)!);
  return `${subscripts(outer, extents.slice(0, -1))}[${index - outer * extents.at(-1)!}]`;
}

/** `y[1000]`, or a byte of it where its type is not known. */
export function where(location: Location & { readonly address?: string }): string {
  const { object, offset, address = "?" } = location;
  if (!object || offset === undefined) return l10n.t("address {0}", address);
  const index = indexOf(location);
  if (index === undefined) return l10n.t("byte {0} of {1}", offset, nameOf(object));
  return nameOf(object) + subscripts(index, object.extents ?? [Infinity]);
}

export function did(subject: string, operation: Access["operation"], target: string): string {
  if (operation === "atomic") return l10n.t("{0} atomically updated {1}", subject, target);
  return operation === "load" ? l10n.t("{0} read {1}", subject, target) : l10n.t("{0} wrote {1}", subject, target);
}

/** Where the memory came from, and where it went. */
export function originOf(object: Access["object"]): Notes {
  return [...note(object?.allocatedAt, l10n.t("allocated here")), ...note(object?.freedAt, l10n.t("freed here"))];
}
