import { LRUCache } from "lru-cache";
import { lexUncached } from "./lexer";
import { givenDefines, type Side, type Target } from "./platform";
import type { Token } from "./token";

export interface Macro {
  readonly name: string;
  /** Absent for an object-like macro. The last one takes the remaining arguments if `isVariadic`. */
  readonly parameters?: readonly string[];
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
  /** By the compiler or a flag, so another build may define it otherwise. */
  readonly isGiven: boolean;
  /** Equal for two definitions that have the same effect. */
  readonly spelling: string;
}

/** An `#undef` has no macro. */
export type MacroChange = readonly [name: string, macro: Macro | undefined];

/** Reads what follows `#define`. */
export function readDefinition(line: readonly Token[], isGiven = false): Macro | undefined {
  const [name, next] = line;
  if (name?.kind !== "name") return undefined;
  const spelling = `${isGiven}${line.map(({ text, hasSpaceBefore }) => (hasSpaceBefore ? " " : "\n") + text).join("")}`;
  if (next?.text !== "(" || next.hasSpaceBefore)
    return { name: name.text, parameters: undefined, isVariadic: false, body: line.slice(1), isGiven, spelling };
  const close = line.findIndex((token) => token.text === ")");
  if (close < 0) return undefined;
  const parameters = line.slice(2, close).flatMap((token) => (token.kind === "name" ? [token.text] : []));
  const isVariadic = line[close - 1]!.text === "...";
  if (isVariadic && line[close - 2]!.kind !== "name") parameters.push("__VA_ARGS__");
  return { name: name.text, parameters, isVariadic, body: line.slice(close + 1), isGiven, spelling };
}

const givenMacros = new LRUCache<string, ReadonlyMap<string, Macro>>({ max: 16 });

/** What is defined before the file is read. */
function macrosGiven(target: Target, side: Side): ReadonlyMap<string, Macro> {
  const key = JSON.stringify([target.platform, target.defines, side]);
  let macros = givenMacros.get(key);
  if (!macros) {
    const given = Object.entries(givenDefines(target, side)).flatMap(
      ([name, value]) => readDefinition(lexUncached({ path: "", text: `${name} ${value}` }).tokens, true) ?? [],
    );
    givenMacros.set(key, (macros = new Map(given.map((macro) => [macro.name, macro]))));
  }
  return macros;
}

/** The spelling of each macro that was looked up, as it was at first. Undefined where there was none. */
export type Lookups = Map<string, string | undefined>;

export class MacroTable {
  /** In order, after the given ones. */
  readonly changes: MacroChange[] = [];
  /** How often a name that was no macro became one. */
  newNames = 0;
  /** While it is set, look-ups are noted in it. */
  lookups?: Lookups;
  private readonly macros: Map<string, Macro>;

  constructor(target: Target, side: Side) {
    this.macros = new Map(macrosGiven(target, side));
  }

  get(name: string): Macro | undefined {
    const macro = this.macros.get(name);
    if (this.lookups && !this.lookups.has(name)) this.lookups.set(name, macro?.spelling);
    return macro;
  }

  change(change: MacroChange): void {
    const [name, macro] = change;
    if (!this.get(name) && macro) this.newNames++;
    if (macro) this.macros.set(name, macro);
    else this.macros.delete(name);
    this.changes.push(change);
  }

  agreesWith(lookups: Lookups): boolean {
    for (const [name, spelling] of lookups) if (this.macros.get(name)?.spelling !== spelling) return false;
    return true;
  }
}
