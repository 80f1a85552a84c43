// Sizes a call after another's plan, so that both get the same inputs.
import * as l10n from "@vscode/l10n";
import { haveSameStem, measureNamed } from "../../analysis/guesses";
import { keyOfField, type Role } from "../../analysis/harness/contents";
import { reachOf } from "../../analysis/harness/reach";
import type { PointerSlot } from "../../analysis/harness/signature";
import { layOut, namedBuffers } from "./layout";
import { plainSettings, type Numbers } from "./numbers";
import { callOf, completeRule, gridRuleOf, overrunsIn, waitsForGrid, type Sizing, type Wishes } from "./sizing";
import { HarnessRefusal, type Fill, type HarnessPlan, type PlannedBuffer, type PlannedScalar } from "./types";

/** Gives each of ours one of theirs: by name, by what the names mean, then in order under each test in turn. */
export function pairUp<Ours extends { readonly path: string }, Theirs extends { readonly path: string }>(
  ours: readonly Ours[],
  theirs: readonly Theirs[],
  isPossible: (a: Ours, b: Theirs) => boolean,
  isLikely: (a: Ours, b: Theirs) => boolean = isPossible,
  meansTheSame: (a: Ours, b: Theirs) => boolean = () => false,
): Map<string, Theirs> {
  const pairs = new Map<string, Theirs>();
  const tests: ((a: Ours, b: Theirs) => boolean)[] = [
    (a, b) => a.path === b.path,
    (a, b) => haveSameStem(a.path, b.path) && isLikely(a, b),
    meansTheSame,
    isLikely,
    () => true,
  ];
  for (const test of tests)
    for (const each of ours.filter(({ path }) => !pairs.has(path))) {
      const taken = new Set(pairs.values());
      const other = theirs.find(
        (candidate) => !taken.has(candidate) && isPossible(each, candidate) && test(each, candidate),
      );
      if (other) pairs.set(each.path, other);
    }
  return pairs;
}

/** As `pairUp`, where `w` is also `cols`, and `h` is `rows`. */
export function pairNumbers<Ours extends { readonly path: string; readonly isFloat: boolean }>(
  ours: readonly Ours[],
  theirs: readonly PlannedScalar[],
  isLikely?: (a: Ours, b: PlannedScalar) => boolean,
): Map<string, PlannedScalar> {
  const [ourMeasures, theirMeasures] = [ours, theirs].map((numbers) => {
    const paths = numbers.map(({ path }) => path);
    return new Map(paths.map((path) => [path, measureNamed(path, paths)]));
  });
  return pairUp(
    ours,
    theirs,
    (a, b) => a.isFloat === b.isFloat,
    isLikely,
    (a, b) => ourMeasures!.get(a.path) !== undefined && ourMeasures!.get(a.path) === theirMeasures!.get(b.path),
  );
}

export function holdsTheSame(slot: PointerSlot, buffer: PlannedBuffer): boolean {
  const isFloat = (i: number): boolean => buffer.fields[i]!.format.endsWith("float");
  return (
    slot.size === buffer.elementBytes &&
    slot.fields.length === buffer.fields.length &&
    slot.fields.every(({ type }, i) => type.isFloat === isFloat(i))
  );
}

function roleOf(fill: Fill): Role | undefined {
  if (fill.kind === "ascending") return { kind: "offsets" };
  if (fill.kind === "uniform") return fill.low === 0 ? { kind: "fraction" } : undefined;
  if (fill.kind !== "below" || fill.use === "data") return undefined;
  const limit = fill.limit.value;
  return fill.use === "count"
    ? { kind: "count", limit }
    : { kind: "index", limit, isForStores: fill.use === "distinct" };
}

export function sizeLike(wishes: Wishes, like: HarnessPlan): Sizing & { twins: ReadonlyMap<string, PlannedBuffer> } {
  const { subject, fixed } = wishes;
  const { numbers: slots, pointers } = subject.signature;
  const plain = plainSettings(wishes);
  const scalars = pairNumbers(
    slots.map(({ path, type }) => ({ path, isFloat: type.isFloat })),
    like.scalars.filter(({ role }) => role !== "grid"),
    (slot, scalar) => plain.has(slot.path) === (scalar.role === "setting"),
  );
  const unknown = slots.find(({ path }) => !scalars.has(path) && !plain.has(path) && !fixed.has(path));
  if (unknown)
    throw new HarnessRefusal(
      l10n.t("'{0}' takes {1}, and '{2}' has nothing to match it.", subject.declaration.name, unknown.path, like.name),
    );
  const values = new Map(
    slots.map(({ path }) => [path, scalars.get(path)?.value ?? fixed.get(path) ?? plain.get(path)!]),
  );
  const sizes = slots.map(({ path }) => path).filter((path) => (scalars.get(path)?.role ?? "setting") !== "setting");
  const settings = new Map([...values].filter(([path]) => !sizes.includes(path)));
  const numbers: Numbers = { sizes, derived: new Map(), settings, idle: [], loopDepth: 0, tables: new Set() };

  const glance = reachOf(callOf(wishes, undefined, values), [{}], "first");
  const found = gridRuleOf(wishes, sizes, settings);
  const { rule, items, blocks } = completeRule(found, wishes, waitsForGrid({ reach: glance }));
  const theirSizes = like.scalars.filter(({ role }) => role === "size");
  for (const [i, [name, own]] of [...items, ...blocks].entries()) {
    const theirs =
      like.scalars.find(({ path }) => path === name) ?? (items.has(name) && !own ? theirSizes[i] : undefined);
    values.set(name, theirs?.value ?? own ?? 1);
  }

  const twins = pairUp(
    pointers,
    like.buffers,
    holdsTheSame,
    ({ path, isConst }, buffer) => (glance.uses.get(path)?.isWritten ?? !isConst) === buffer.isWritten,
  );
  const roles = new Map(
    pointers.flatMap((slot) =>
      slot.fields.flatMap((field, i): [string, Role][] => {
        const role = twins.has(slot.path) ? roleOf(twins.get(slot.path)!.fields[i]!.fill) : undefined;
        return role ? [[keyOfField(slot, field), role]] : [];
      }),
    ),
  );
  const layout = layOut(
    { pointers, roles, sizes, tables: numbers.tables, named: namedBuffers(subject) },
    values,
    callOf(wishes, rule, values),
  );
  const countOf = (path: string): number | undefined => {
    const twin = twins.get(path);
    return twin && !twin.isPerBlock ? twin.count.value - twin.margin : undefined;
  };
  const misfits = [...overrunsIn(layout, countOf), ...layout.reach.misfits];
  const madeUp = [...items.keys(), ...blocks.keys()];
  return { numbers, rule, madeUp, roles, layout, formulas: new Map(), rows: new Map(), misfits, twins };
}
