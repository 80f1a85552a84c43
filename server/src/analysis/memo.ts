import { LRUCache } from "lru-cache";
import type { Dependencies, Program } from "./interpreter/program";

/** Keeps results for as long as the declarations that they were computed from stay the same. */
export class Memo<Result> {
  private readonly entries: LRUCache<string, { result: Result; dependencies: Dependencies }>;

  constructor(capacity: number) {
    this.entries = new LRUCache({ max: capacity });
  }

  get(program: Program, key: string, compute: () => Result): Result {
    let entry = this.entries.get(key);
    if (!entry || !program.satisfies(entry.dependencies)) this.entries.set(key, (entry = program.track(compute)));
    return entry.result;
  }
}
