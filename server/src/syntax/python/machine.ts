// The state of one reading of a Python program. Nothing is run: the values are worked out from the syntax.
import type { Location, SourceFile } from "../../source/file";
import { hidden } from "./numbers";
import type { PythonParser } from "./parser";
import {
  unknownAt,
  type Compilation,
  type Instance,
  type OptIn,
  type Quantity,
  type Sequence,
  type Text,
  type UserFunction,
  type Value,
} from "./values";

export interface Surroundings {
  readonly parser: PythonParser;
  /** Undefined where there is no such file. */
  load(path: string): SourceFile | undefined;
}

export interface Change {
  undo(): void;
  redo(): void;
  /** Allows for its being made any number of times more, with other values. */
  blur(): void;
}

/** Ends a reading that has passed its budget. */
export class OutOfSteps extends Error {}

/** Expressions and statements, beyond one visit of each. */
const SPARE_STEPS = 200_000;

export class Machine {
  readonly compilations: Compilation[] = [];
  /** Every text with a kernel in it, and whether it is only a part of a later one. */
  readonly kernelTexts = new Map<Text, { isPart: boolean }>();
  readonly functions: UserFunction[] = [];
  readonly entered = new Set<UserFunction["node"]>();
  readonly stack: UserFunction[] = [];
  readonly modules = new Map<string, Instance>();
  /** By path, the files that a notebook's cells have written. */
  readonly written = new Map<string, Text>();
  /** What holds on the way here, of the values that the program does not fix. */
  conditions: readonly Quantity[] = [];
  /** Numbers were compared on the way here, or a remainder was taken. */
  hasTestedSizes = false;
  readonly optIns: OptIn[] = [];
  /** For each `try` that is under way, whether it deals with the refusal of a launch at some place. */
  readonly handlers: ((launch: Location) => boolean)[] = [];
  importDepth = 0;
  steps = 0;
  private journal?: Change[];

  constructor(
    readonly file: SourceFile,
    readonly surroundings: Surroundings,
  ) {}

  step(count = 1): void {
    if ((this.steps += count) > SPARE_STEPS + this.file.text.length) throw new OutOfSteps();
  }

  write(holder: Map<string, Value>, key: string, value: Value): void {
    const before = holder.get(key);
    this.make({
      redo: () => holder.set(key, value),
      undo: () => (before ? holder.set(key, before) : holder.delete(key)),
      blur() {
        if (value.kind === "number") holder.set(key, hidden(value.at));
        else if (value.kind === "text" && before && value.fragments[0])
          holder.set(key, { ...unknownAt(value.fragments[0].from), ingredients: [value] });
      },
    });
  }

  rewrite(sequence: Sequence, items: readonly Value[], isPartial = sequence.isPartial): void {
    const before = { ...sequence };
    this.step(items.length >> 4);
    this.make({
      redo: () => Object.assign(sequence, { items, isPartial }),
      undo: () => Object.assign(sequence, before),
      blur: () => (sequence.isPartial = true),
    });
  }

  make(change: Change): void {
    change.redo();
    this.journal?.push(change);
  }

  /** Gives what `work` changed. The changes stand, and an outer recording hears of them only through `make`. */
  record<Result>(work: () => Result): { result: Result; changes: readonly Change[] } {
    const outer = this.journal;
    const changes = (this.journal = []);
    try {
      return { result: work(), changes };
    } finally {
      this.journal = outer;
    }
  }
}
