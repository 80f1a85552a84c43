import { LRUCache } from "lru-cache";
import type { Dependencies, Program } from "./interpreter/program";

/** Keeps results for as long as the declarations that they were computed from stay the same. */
export class Memo<Result> {
  private readonly entries: LRUCache<string, { result: Result; dependencies: Dependencies; owner: object }>;

  constructor(capacity: number) {
    this.entries = new LRUCache({ max: capacity });
  }

  /** A new `owner` under the same key replaces the old, so that editing a function leaves nothing behind. */
  get(program: Program, key: string, owner: object, compute: () => Result): Result {
    let entry = this.entries.get(key);
    if (entry?.owner !== owner || !program.satisfies(entry.dependencies)) {
      this.entries.set(key, (entry = { ...program.track(compute), owner }));
    }
    return entry.result;
  }
}
