import type { ReferenceEntry, ReferenceOptions } from "../types";
import { cooperationEntries } from "./cooperation";
import { errorEntries } from "./errors";
import { intrinsicEntries } from "./intrinsics";
import { languageEntries } from "./language";
import { memoryEntries } from "./memory";
import { runtimeEntries } from "./runtime";

const GROUPS = [languageEntries, cooperationEntries, intrinsicEntries, memoryEntries, runtimeEntries, errorEntries];

let own: ReadonlyMap<string, ReferenceEntry> | undefined;

/** Our own texts, made on first use, when the language is known. */
export function ownEntries(): ReadonlyMap<string, ReferenceEntry> {
  return (own ??= new Map(GROUPS.flatMap((group) => group()).map((entry) => [entry.name, entry])));
}

/** The other C++ tools read the same headers, so beside them the toolkit has nothing to add. */
export function toolkitEntries({ toolkit, besideCppTools }: ReferenceOptions): ReadonlyMap<string, ReferenceEntry> {
  return toolkit && !besideCppTools ? toolkit.entries() : new Map();
}

export function lookUp(name: string, options: ReferenceOptions): ReferenceEntry | undefined {
  const ours = ownEntries().get(name);
  if (!ours) return toolkitEntries(options).get(name);
  // Runtime calls change between versions, and the installed one is what will compile.
  const installed = ours.kind === "function" && ours.side === "host" ? toolkitEntries(options).get(name) : undefined;
  return installed ? { ...ours, signatures: installed.signatures, parameters: installed.parameters } : ours;
}
