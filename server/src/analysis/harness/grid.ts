// Works out from a kernel's own code how many blocks its sizes call for.
import { lastWhere } from "../../source/halving";
import { WARP_SIZE } from "../device/trace";
import { namesIn } from "../interpreter/shapes";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, AXIS_NAMES, type Axis } from "../values/basis";
import { productOf, productsOf } from "./formulas";
import { probe, type Probe } from "./probe";
import { startKernelAlone, type Subject, type Values } from "./subject";

/** `ceil(product of work / perBlock)` blocks. */
export interface AxisRule {
  /** Empty where no size decides. */
  readonly work: readonly string[];
  readonly perBlock: number;
  /** The threads past the work do nothing. */
  readonly isGuarded: boolean;
  /** Where the guard is a constant. */
  readonly items?: number;
  /** One index counts the tiles of a table, so the count holds only for whole tiles. */
  readonly isTiled?: boolean;
  /** It reads the grid's size, so it may do with fewer blocks. */
  readonly readsGrid: boolean;
}

/** Undefined along an axis that the kernel ignores. */
export type GridRule = readonly (AxisRule | undefined)[];

export interface Survey {
  readonly subject: Subject;
  readonly block: Dim3;
  readonly sizes: readonly string[];
  /** Of the numbers that are no sizes. */
  readonly settings: Values;
  /** The axis that a size's name points to, if any. */
  readonly axisOf: (size: string) => number | undefined;
  /** Whether the launch in sight has as many blocks along the axis as the size says. */
  readonly hasBlockForEach: (size: string, axis: Axis) => boolean;
  /** The program's own launch with this block. */
  readonly launched?: { readonly values: Values; readonly grid: readonly (number | undefined)[] };
}

/** No tile is a multiple of these, so a distance that one divides has that size as a factor. */
const PRIMES = [13, 11, 7, 17, 19, 23, 29, 31, 37, 41, 43, 47];
const NEAR: Dim3 = [8, 8, 8];
/** Few enough that no thread's index overflows. */
const FAR = 2 ** 17;
const LEAST_BLOCKS = 12;
const MOST_SPARE = 64;
/** Of the settings that multiply the work, such as a batch and a count of heads. */
const MOST_FACTORS = 3;

export function blocksAlong(rule: AxisRule | undefined, values: Values): number {
  return rule ? Math.max(1, Math.ceil(productOf(rule.work, values) / rule.perBlock)) : 1;
}

export function gridOf(rule: GridRule, values: Values): Dim3 {
  return AXES.map((axis) => blocksAlong(rule[axis], values)) as unknown as Dim3;
}

/** How a step to the next block moves an access: by `items` times the sizes in `pitch`. */
interface Shift {
  readonly items: number;
  readonly pitch: readonly string[];
  readonly isStore: boolean;
}

class Surveyor {
  readonly values: Values;
  readonly first: Probe;

  constructor(
    private readonly survey: Survey,
    readonly unit: number,
  ) {
    const sizes = survey.sizes.map((name, i): [string, number] => [name, unit * PRIMES[i % PRIMES.length]!]);
    this.values = new Map([...survey.settings, ...sizes]);
    this.first = this.run(0, 0, NEAR);
  }

  run(axis: Axis, index: number, grid: Dim3): Probe {
    const { subject, block } = this.survey;
    const blockIndex = [0, 0, 0].with(axis, index) as unknown as Dim3;
    return probe(startKernelAlone(subject, this.values, grid, block), blockIndex);
  }

  shifts(axis: Axis): { shifts: Shift[]; strides: number[] } {
    const { subject, sizes } = this.survey;
    const second = this.run(axis, 1, NEAR);
    const third = this.run(axis, 2, NEAR);
    const shifts = [...second.visits].flatMap(([key, { buffer, offset, isStore }]): Shift[] => {
      const { size } = subject.signature.pointers.find(({ path }) => path === buffer)!;
      const [before, after] = [this.first, third].map(({ visits }) =>
        Math.abs(offset - (visits.get(key)?.offset ?? NaN)),
      );
      // A guard clips the first block's halo, which makes the first step a little shorter.
      let items = (after! > before! && after! < 2 * before! ? after! : before!) / size;
      if (!(items > 0)) return [];
      const pitch: string[] = [];
      for (const [i, name] of sizes.entries())
        for (; items % PRIMES[i % PRIMES.length]! === 0; items /= this.values.get(name)!) pitch.push(name);
      return [{ items, pitch, isStore }];
    });
    const strides = second.run.positions
      .flatMap((each) => (each.axis === axis ? [each.stride] : []))
      // What a loop or a halo has added to the block's start looks like a stride too.
      .filter((stride) => shifts.length === 0 || shifts.some(({ items }) => items % stride === 0));
    return { shifts, strides };
  }

  /** Tells whether a block along the axis still passes the guards. Undefined where it has none. */
  guardAlong(axis: Axis, farthest = FAR): ((index: number) => boolean) | undefined {
    const grid = [1, 1, 1].with(axis, farthest + 2) as unknown as Dim3;
    const placesOf = (index: number): Set<string> => new Set(this.run(axis, index, grid).visits.keys());
    const { visits, run } = this.run(axis, farthest, grid);
    const far = new Set(visits.keys());
    const guarded = [...placesOf(0)].filter((place) => !far.has(place));
    // An index that has wrapped round passes its guard again.
    if (guarded.length === 0 && run.overflows.size > 0 && farthest === FAR) return this.guardAlong(axis, FAR / 32);
    // A test that only the first block passes, beside accesses that nothing stops, is no guard.
    if (guarded.length === 0 || (far.size > 0 && ![...placesOf(1)].some((place) => !far.has(place)))) return undefined;
    let [busy, idle] = [0, farthest];
    return (index) => {
      if (index > busy && index < idle) {
        if ([...placesOf(index)].some((place) => !far.has(place))) busy = index;
        else idle = index;
      }
      return index <= busy;
    };
  }
}

function firstIdle(isBusy: (index: number) => boolean): number {
  let [low, high] = [0, 1];
  while (isBusy(high)) [low, high] = [high, 4 * high];
  return lastWhere(low, high, isBusy) + 1;
}

/** `count` blocks pass the guard under the surveyor's sizes. */
function guardedRule(
  { sizes, settings }: Survey,
  { values }: Surveyor,
  isBusy: (index: number) => boolean,
  perBlocks: readonly number[],
): Pick<AxisRule, "work" | "perBlock" | "isTiled"> | undefined {
  const factors = [...settings].flatMap(([name, value]) => (Number.isInteger(value) && value > 1 ? [name] : []));
  const plain = productsOf(sizes).slice(0, 200);
  const scales = productsOf(factors, 1).filter((each) => each.length <= MOST_FACTORS);
  const works = [
    ...plain,
    ...scales.flatMap((scale) => plain.slice(0, 200 / scale.length ** 2).map((work) => [...scale, ...work])),
  ];
  const rules = perBlocks.flatMap((perBlock) =>
    works.map((work) => ({ work, perBlock, count: Math.ceil(productOf(work, values) / perBlock) })),
  );
  const count = firstIdle(isBusy);
  const isPlain = ({ work }: (typeof rules)[number]): boolean =>
    work.every((name) => sizes.includes(name)) && (sizes.length === 1 || new Set(work).size === work.length);
  const fitting = [
    ...rules.filter((rule) => rule.count === count),
    // A halo lets one more block read something.
    ...rules.filter((rule) => rule.count === count - 1 && rule.work.length === 1),
  ];
  const isWhole = ({ work, perBlock }: (typeof rules)[number]): boolean => productOf(work, values) % perBlock === 0;
  const tiled = plain
    .filter((work) => work.length === 2)
    .map((work) => ({ work, perBlock: productOf(work, values) / count, isTiled: true }))
    .find(({ perBlock }) => perBlock > 1 && Number.isInteger(Math.log2(perBlock)));
  const found = fitting.find((rule) => isWhole(rule) || rule.perBlock === perBlocks[0]) ?? tiled ?? fitting[0];
  if (found) return found;
  // As with `i < n - 2`, the guard stops the blocks that are too many.
  const enough = rules
    .filter((rule) => isPlain(rule) && rule.count >= count && rule.count <= MOST_SPARE * count)
    .sort((a, b) => a.count - b.count);
  return enough.find(({ perBlock }) => perBlock === perBlocks[0]) ?? enough[0];
}

/** The likely work, unless the program's own launch shows that it is another product of the kernel's numbers. */
function asLaunched(
  { launched, sizes }: Survey,
  axis: Axis,
  perBlock: number,
  likely: readonly string[],
): readonly string[] {
  const blocks = launched?.grid[axis];
  if (!blocks || blocks === 1) return likely;
  const names = [...launched.values].flatMap(([name, value]) => (value > 1 ? [name] : []));
  const works = [likely, ...productsOf(names, 1).filter((work) => work.some((name) => sizes.includes(name)))];
  return works.find((work) => Math.ceil(productOf(work, launched.values) / perBlock) === blocks) ?? likely;
}

export function findGridRule(survey: Survey): GridRule {
  const { block, sizes } = survey;
  const surveyors = new Map<number, Surveyor>();
  const surveyorAt = (unit: number): Surveyor =>
    surveyors.get(unit) ?? surveyors.set(unit, new Surveyor(survey, unit)).get(unit)!;
  const start = surveyorAt(sizes.length <= 3 ? 64 : sizes.length === 4 ? 8 : 4);
  const { builtIns } = start.first.run;

  const axes = AXES.filter((axis) => builtIns.has(`blockIdx.${AXIS_NAMES[axis]}`)).map((axis) => {
    let surveyor = start;
    let isBusy = surveyor.guardAlong(axis);
    // A guard goes unseen where the work ends in the first block, or past the farthest.
    for (const unit of sizes.length > 0 ? [start.unit * 32, Math.ceil(start.unit / 16)] : []) {
      if (isBusy) break;
      isBusy = surveyorAt(unit).guardAlong(axis);
      if (isBusy) surveyor = surveyorAt(unit);
    }
    for (let tries = 0; tries < 2 && sizes.length > 0 && isBusy && !isBusy(LEAST_BLOCKS - 1); tries++) {
      surveyor = surveyorAt(surveyor.unit * 8);
      isBusy = surveyor.guardAlong(axis);
    }
    return { axis, surveyor, isBusy, ...surveyor.shifts(axis) };
  });

  const rule: (AxisRule | undefined)[] = [undefined, undefined, undefined];
  const taken = new Set<string>();
  const depthOf = ({ shifts }: (typeof axes)[number]): number =>
    Math.max(0, ...shifts.map(({ pitch }) => pitch.length));
  const inOrder = axes.toSorted((a, b) => Number(!a.isBusy) - Number(!b.isBusy) || depthOf(b) - depthOf(a));
  for (const { axis, surveyor, isBusy, shifts, strides } of inOrder) {
    const readsGrid = builtIns.has(`gridDim.${AXIS_NAMES[axis]}`);
    const moves = shifts
      .map(({ items }) => items)
      .filter(Number.isInteger)
      .sort((a, b) => b - a);
    const usual = strides[0] ?? moves[0] ?? block[axis];
    if (isBusy) {
      const threads = volume(block);
      const multiples = [2, 4, 8, 16].map((each) => each * block[axis]);
      const perBlocks = [...strides, ...moves, ...block, threads, Math.ceil(threads / WARP_SIZE), 1, ...multiples];
      const found = guardedRule(survey, surveyor, isBusy, [...new Set(perBlocks)]);
      const count = found ? blocksAlong({ ...found, isGuarded: true, readsGrid }, surveyor.values) : 0;
      const isConstant = !found || surveyorAt(surveyor.unit * 2).guardAlong(axis)?.(Math.ceil(count * 1.25)) === false;
      const items = (): number => {
        const blocks = firstIdle(isBusy);
        const limits = surveyor.first.run.bounds.filter((each) => each.axis === axis).map(({ limit }) => limit);
        return limits.find((limit) => Math.ceil(limit / usual) === blocks) ?? blocks * usual;
      };
      rule[axis] = isConstant
        ? { work: [], perBlock: usual, items: items(), isGuarded: true, readsGrid }
        : { work: found.work, perBlock: found.perBlock, isTiled: found.isTiled, isGuarded: true, readsGrid };
    } else {
      // The size along an axis is no factor of the step along it, and is one of the step along the next.
      const pitch = new Set(shifts.flatMap((each) => each.pitch));
      const outer = axes.flatMap((other) => (other.axis === axis ? [] : other.shifts.filter(({ isStore }) => isStore)));
      const named = namesIn(survey.subject.declaration.body!);
      const open = sizes
        .filter((name) => !pitch.has(name) && !taken.has(name))
        .sort((a, b) => Number(named.has(a.split(".").at(-1)!)) - Number(named.has(b.split(".").at(-1)!)));
      const isSquare = axes.length > 1 && sizes.length === 1;
      const size =
        open.find((name) => outer.some((each) => each.pitch.includes(name))) ??
        open.find((name) => axes.length > 1 && survey.axisOf(name) === axis) ??
        open[0];
      const perBlock = size && survey.hasBlockForEach(size, axis) ? 1 : usual;
      const work = asLaunched(survey, axis, perBlock, size ? [size] : isSquare ? sizes : []);
      const limit = surveyor.first.run.bounds.find((each) => each.axis === axis && each.limit > FAR)?.limit;
      const isFlattened = !readsGrid && axis > 0 && builtIns.has(`gridDim.${AXIS_NAMES[axis - 1]}`) && !size;
      if (!isFlattened || shifts.some(({ isStore }) => isStore))
        rule[axis] = {
          work: limit ? [] : work,
          perBlock,
          items: limit,
          isGuarded: limit !== undefined,
          readsGrid,
        };
    }
    for (const name of rule[axis]?.work ?? []) taken.add(name);
  }
  return rule;
}
