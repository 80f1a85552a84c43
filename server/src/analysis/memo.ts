import { LRUCache } from "lru-cache";
import type { Declaration } from "../syntax/ir";
import type { Dependencies, Program } from "./interpreter/program";

interface Entry<Result> {
  readonly result: Result;
  readonly dependencies: Dependencies;
}

const MAX_VARIANTS = 256;

/** Keeps results for as long as the declarations that they were computed from stay the same. */
export class Memo<Result> {
  private readonly shelves: LRUCache<string, { owner: Declaration; variants: Map<string, Entry<Result>> }>;

  /** @param capacity How many functions to keep results for. */
  constructor(
    capacity: number,
    private readonly survivesEdit?: (result: Result, program: Program, old: Declaration, now: Declaration) => boolean,
  ) {
    this.shelves = new LRUCache({ max: capacity });
  }

  find(program: Program, owner: Declaration, variant: string): Result | undefined {
    const shelf = this.shelves.get(program.labelOf(owner));
    const entry = shelf?.owner === owner ? shelf.variants.get(variant) : undefined;
    const isAlike = (old: Declaration, now: Declaration): boolean =>
      this.survivesEdit?.(entry!.result, program, old, now) ?? false;
    return entry && program.satisfies(entry.dependencies, isAlike) ? entry.result : undefined;
  }

  /** An edited function takes over the old one's shelf, so that editing leaves nothing behind. */
  add(program: Program, owner: Declaration, variant: string, compute: () => Result): Result {
    const entry = program.track(compute);
    const label = program.labelOf(owner);
    let shelf = this.shelves.get(label);
    if (shelf?.owner !== owner) this.shelves.set(label, (shelf = { owner, variants: new Map() }));
    const { variants } = shelf;
    variants.delete(variant);
    if (variants.size >= MAX_VARIANTS) variants.delete(variants.keys().next().value!);
    variants.set(variant, entry);
    return entry.result;
  }
}
