// Settles a call's sizes, its grid and its buffers.
import { findGlobalRaces } from "../../analysis/device/races";
import { runBlock } from "../../analysis/device/execution";
import { axisNamed } from "../../analysis/guesses";
import { findRoles, type Roles } from "../../analysis/harness/contents";
import {
  evaluateFormula,
  fitFormula,
  productOf,
  productsOf,
  type Formula,
  type Point,
} from "../../analysis/harness/formulas";
import { findGridRule, gridOf, type GridRule } from "../../analysis/harness/grid";
import { reachOf, type Misfit } from "../../analysis/harness/reach";
import { callFunction, callKernel, type Call, type Subject, type Values } from "../../analysis/harness/subject";
import type { Scenario } from "../../analysis/scenario";
import type { Dim3 } from "../../analysis/summary";
import { AXES, AXIS_NAMES } from "../../analysis/values/basis";
import { growthOf, layOut, namedBuffers, rowOf, type Layout, type Needs } from "./layout";
import { classifyNumbers, launchedValues, withDerived, type Numbers } from "./numbers";
import { BUDGETS, equalSizes, tellingSizes, unequalSizes, unitsOf, withUnit, type Scale, type Share } from "./sizes";

export interface Wishes {
  readonly subject: Subject;
  /** Absent for a host function. */
  readonly block?: Dim3;
  /** Of the launch in sight. */
  readonly scenario?: Scenario;
  /** The variable that this launch passes for a parameter, whose name may say more. */
  readonly passed?: ReadonlyMap<string, string>;
  readonly scale: Scale;
  /** The user's values. */
  readonly fixed: Values;
  /** Its caller's sizes are not the harness's to bend: a fault under them is the code's own. */
  readonly isHeldToAnySize: boolean;
}

export interface Sizing {
  readonly numbers: Numbers;
  readonly rule: GridRule;
  /** The sizes that stand for work which the kernel is not told. */
  readonly madeUp: readonly string[];
  readonly roles: Roles;
  readonly layout: Layout;
  readonly formulas: ReadonlyMap<string, Formula>;
  readonly rows: ReadonlyMap<string, string>;
  readonly misfits: readonly Misfit[];
  /** Why sizes that no block divides would not do. */
  readonly whyRound?: { readonly values?: Values; readonly misfit?: Misfit; readonly isSmaller?: boolean };
}

const PROVISIONAL_GRID: Dim3 = [4, 4, 4];
const STRIDING_BLOCKS = 64;
/** A guard on a constant up to this is met in full. */
const MOST_FIXED_ITEMS = 2 ** 18;
const COOPERATING_BLOCKS = 4;
const DEFAULT_INDEX_LIMIT = 1000;
const SHRINKING = 4;
const LEAST_SIDE = 16;

export function callOf(
  { subject, block }: Pick<Wishes, "subject" | "block">,
  rule: GridRule | undefined,
  values: Values,
): Call {
  return block
    ? callKernel(subject, values, rule ? gridOf(rule, values) : PROVISIONAL_GRID, block)
    : callFunction(subject, values);
}

export function gridRuleOf({ subject, block, scenario }: Wishes, sizes: readonly string[], settings: Values): GridRule {
  if (!block) return [];
  const isAsLaunched = scenario?.block?.size.join() === block.join();
  const grid = scenario?.grid.map((each) => (each?.basis === 0 ? each.value : undefined)) ?? [];
  const launched = isAsLaunched ? { values: launchedValues(subject, scenario), grid } : undefined;
  const tried = launchedValues(subject, scenario, 0);
  const hasBlockForEach = (size: string, axis: number): boolean =>
    isAsLaunched && tried.get(size)! > 1 && tried.get(size) === scenario.grid[axis]?.value;
  return findGridRule({ subject, block, sizes, settings, axisOf: axisNamed, launched, hasBlockForEach });
}

export function pointOf(terms: readonly string[], rule: GridRule, values: Values): Point {
  const grid = gridOf(rule, values);
  const axes = AXES.filter((axis) => rule[axis]).map((axis): [string, number] => [
    `grid.${AXIS_NAMES[axis]}`,
    grid[axis],
  ]);
  return new Map([...terms.map((name): [string, number] => [name, values.get(name)!]), ...axes]);
}

export function waitsForGrid({ reach }: Pick<Layout, "reach">): boolean {
  return reach.probes.some(({ run }) => run.barriers.some((barrier) => barrier.reach === "grid"));
}

/** Gives each axis whose work no size tells, or whose grid the program fixes, a size of its own. */
export function completeRule(
  found: GridRule,
  { scenario, scale, block }: Omit<Wishes, "fixed" | "isHeldToAnySize">,
  isCooperative: boolean,
): { rule: GridRule; items: Map<string, number | undefined>; blocks: Map<string, number> } {
  const items = new Map<string, number | undefined>();
  const blocks = new Map<string, number>();
  const isFlat =
    found.filter(Boolean).length === 1 ||
    AXES.every((axis) => axis === 0 || (!found[axis] && scenario?.grid[axis]?.value === 1));
  const rule = found.map((each, axis) => {
    const suffix = isFlat ? "" : AXIS_NAMES[axis]!.toUpperCase();
    const launched = scenario?.grid[axis];
    if (!each) {
      // Its blocks all do the same, or take their work from a queue.
      if (launched?.basis !== 0 || launched.value === 1 || found.some(Boolean)) return undefined;
      blocks.set(`#blocks${suffix}`, Math.min(launched.value, scale === "large" ? Infinity : STRIDING_BLOCKS));
      return { work: [`#blocks${suffix}`], perBlock: 1, isGuarded: true, readsGrid: true };
    }
    const isFixed = launched?.basis === 0 && !scenario!.rounding[axis] && scenario!.block?.size[axis] !== undefined;
    if (each.readsGrid && each.isGuarded && (isFixed || isCooperative)) {
      const most = isCooperative ? COOPERATING_BLOCKS : scale === "large" ? Infinity : isFlat ? STRIDING_BLOCKS : 4;
      blocks.set(`#blocks${suffix}`, Math.min(launched?.value ?? most, most));
      return { ...each, work: [`#blocks${suffix}`], perBlock: 1 };
    }
    if (each.work.length > 0) return each;
    if (each.items !== undefined && each.items <= MOST_FIXED_ITEMS) {
      blocks.set(`#items${suffix}`, each.items);
      return { ...each, work: [`#items${suffix}`] };
    }
    const perBlock =
      scenario?.block && block ? (each.perBlock * scenario.block.size[axis]!) / block[axis]! : each.perBlock;
    const own = launched?.basis === 0 ? launched.value * Math.ceil(perBlock) : undefined;
    items.set(`#items${suffix}`, each.items ?? own);
    return { ...each, work: [`#items${suffix}`] };
  });
  return { rule, items, blocks };
}

/** A host function's grids may follow from any of its sizes. With many sizes, their usual units fit the blocks. */
function sharesIn({ launches }: Call, sizes: readonly string[]): Share[] {
  const perBlocks = launches.flatMap(({ execution, shape }) =>
    AXES.map((axis) => execution.scenario.rounding[axis]?.perBlock ?? shape.block[axis]),
  );
  const shares = sizes.map((name) => ({ work: [name], perBlock: Math.max(1, ...perBlocks) }));
  return sizes.length <= 2 ? shares : [];
}

/** Races between a block and its neighbours, which sizes that do not belong together bring about. */
function racesIn({ launches }: Call): Misfit[] {
  return launches.slice(0, 1).flatMap(({ execution, shape }) => {
    const neighbours = AXES.filter((axis) => shape.grid[axis] > 1).flatMap((axis) =>
      [1, shape.grid[axis] - 1].map((index) => [0, 0, 0].with(axis, index) as unknown as Dim3),
    );
    const blocks = new Map([[0, 0, 0] as const, ...neighbours].map((index) => [index.join(), index]));
    const traces = [...blocks.values()].map((index) => runBlock(execution, shape, index));
    return findGlobalRaces(traces, false)
      .slice(0, 1)
      .map(({ first }): Misfit => ({ kind: "race", buffer: first.array }));
  });
}

export function overrunsIn({ rooms }: Layout, countOf: (buffer: string) => number | undefined): Misfit[] {
  return [...rooms].flatMap(([buffer, room]): Misfit[] => {
    const count = countOf(buffer);
    return count !== undefined && room.count > count && !room.use.isUntraced
      ? [{ kind: "past-end", buffer, index: room.count - 1, count }]
      : [];
  });
}

export function chooseSizes(wishes: Wishes): Sizing {
  const { subject, block, scenario, scale, fixed, isHeldToAnySize } = wishes;
  const { pointers } = subject.signature;
  const numbers = classifyNumbers({ ...wishes, callWith: (values) => callOf(wishes, undefined, values) });
  const counted = [...numbers.sizes, ...numbers.derived.keys()];
  const provisional = withDerived(numbers, tellingSizes(unitsOf(numbers.sizes, [])));
  const glance = reachOf(callOf(wishes, undefined, provisional), [{}], "first");
  const found = gridRuleOf(wishes, counted, numbers.settings);
  const { rule, items, blocks } = completeRule(found, wishes, waitsForGrid({ reach: glance }));
  const sizes = [...numbers.sizes, ...items.keys()];
  const units = unitsOf(sizes, block ? rule : sharesIn(callOf(wishes, undefined, provisional), sizes));
  const valuesFor = (chosen: Values): Values => withDerived(numbers, new Map([...blocks, ...chosen]));
  const telling = valuesFor(
    new Map([
      ...tellingSizes(units),
      ...[...blocks].map(([name, count]): [string, number] => [name, count + Number(name.startsWith("#blocks"))]),
    ]),
  );

  const isTraced =
    ![...glance.uses.values()].some(({ isUntraced }) => isUntraced) &&
    !glance.probes.some((each) => each.isOwnUntraced);
  const work = block ? rule.flatMap((axis) => axis?.work ?? []) : sizes.slice(0, 1);
  const limit = [...numbers.idle, ...sizes].find((name) => !work.includes(name)) ?? sizes[0] ?? DEFAULT_INDEX_LIMIT;
  const mayGrow = sizes.includes(limit as string);
  const roles: Roles = isTraced
    ? new Map()
    : findRoles(callOf(wishes, rule, telling), pointers, telling, limit, mayGrow);
  const needs: Needs = { pointers, roles, sizes, tables: numbers.tables, named: namedBuffers(subject) };
  const layoutAt = (values: Values): Layout => layOut(needs, values, callOf(wishes, rule, values));
  const settings = [...numbers.settings].flatMap(([name, value]) =>
    Number.isInteger(value) && value > 1 ? [name] : [],
  );
  const terms = [...sizes, ...numbers.derived.keys()];
  const fit = (layouts: readonly Layout[]): Map<string, Formula> =>
    new Map(
      pointers.flatMap(({ path }): [string, Formula][] => {
        const points = layouts.map(({ values }) => pointOf(terms, rule, values));
        const formula = fitFormula(
          points,
          layouts.map(({ rooms }) => rooms.get(path)!.count),
        );
        const named = productsOf(settings, 1).find(
          (each) => each.length <= 3 && productOf(each, numbers.settings) === formula?.factor,
        );
        return formula
          ? [
              [
                path,
                named && !formula.border ? { ...formula, factor: 1, terms: [...formula.terms, ...named] } : formula,
              ],
            ]
          : [];
      }),
    );

  const first = layoutAt(telling);
  const strides = first.reach.probes.some(({ run }) => [...run.builtIns].some((name) => name.startsWith("gridDim")));
  const doubled = layoutAt(valuesFor(withUnit(tellingSizes(units), (size) => 2 * size)));
  const axes = Math.max(0, ...doubled.call.launches.map(({ shape }) => shape.grid.filter((count) => count > 1).length));
  const growth = growthOf(first, doubled, sizes);
  const dimensions = Math.max(axes, growth.degree);
  const depth = Math.max(dimensions, axes + Math.max(0, numbers.loopDepth - (strides ? axes : 0)));
  const budget = BUDGETS[scale];
  const side = Math.round(Math.min((budget.elements / growth.factor) ** (1 / dimensions), budget.work ** (1 / depth)));

  const own = launchedValues(subject, scenario);
  const known = [...items].flatMap(([name, value]): [string, number][] => (value === undefined ? [] : [[name, value]]));
  const kept = known.filter(
    ([, value]) =>
      value <= (scale === "large" ? 8 : 3) * side &&
      (scale === "small" || value > side / 16 || rule.some((axis) => axis?.items)),
  );
  const launched = new Map([...own, ...known].filter(([name]) => sizes.includes(name)));
  const isModest = sizes.length > 0 && launched.size === sizes.length && Math.max(...launched.values()) <= 4 * side;
  const isAmple = isModest && Math.min(...launched.values()) >= side / 4;
  const coarse = withUnit(units, (unit) =>
    scale === "large" ? unit * Math.max(1, 2 ** Math.floor(Math.log2(side / 4 / unit))) : unit,
  );
  const round = unequalSizes(coarse, side);
  const second = layoutAt(valuesFor(round));
  const formulas = fit([first, doubled, second]);

  const isUnguarded = rule.some((axis) => axis && (!axis.isGuarded || items.has(axis.work[0]!)) && axis.perBlock > 1);
  const awkwardAt = (side: number): Values[] => [
    unequalSizes(
      withUnit(units, () => (side > 50 ? 10 : 2)),
      side,
      3,
    ),
    unequalSizes(
      withUnit(units, () => 16),
      side,
      8,
    ),
  ];
  const isTiled = rule.some((axis) => axis?.isTiled);
  const isAwkward = scale === "small" && !isTiled && (isHeldToAnySize || !isUnguarded);
  const candidates = [
    ...((scale === "large" ? isAmple : isModest && isHeldToAnySize) ? [launched] : []),
    ...(isAwkward ? awkwardAt(side) : []),
    round,
    ...(sizes.length > 1 ? [equalSizes(coarse, side)] : []),
    ...(isModest ? [launched] : []),
  ].map((chosen) => valuesFor(new Map([...chosen, ...kept, ...fixed])));

  const attempt = (values: Values): { layout: Layout; misfits: Misfit[] } => {
    const layout = [...values].every(([name, value]) => second.values.get(name) === value) ? second : layoutAt(values);
    const point = new Map([...values, ...pointOf(terms, rule, values)]);
    const overruns = overrunsIn(
      layout,
      (buffer) => formulas.get(buffer) && evaluateFormula(formulas.get(buffer)!, point),
    );
    const misfits = [...overruns, ...layout.reach.misfits];
    if (misfits.length === 0 && block && sizes.length + numbers.derived.size > 1) misfits.push(...racesIn(layout.call));
    return { layout, misfits };
  };
  const tried: ReturnType<typeof attempt>[] = [];
  for (const values of new Map(candidates.map((each) => [[...each].sort().join(), each])).values()) {
    const { misfits } = tried[tried.push(attempt(values)) - 1]!;
    if (misfits.length === 0 || (isHeldToAnySize && !misfits.some(({ kind }) => kind === "assertion"))) break;
  }
  let best = isHeldToAnySize ? tried.at(-1)! : tried.reduce((a, b) => (b.misfits.length < a.misfits.length ? b : a));
  // An array of fixed size may set a limit to the sizes.
  const isTooLarge = (): boolean => best.misfits.some(({ kind }) => kind === "overrun" || kind === "shared");
  const wasTooLarge = isTooLarge();
  for (let less = side / SHRINKING; less > LEAST_SIDE && isTooLarge(); less /= SHRINKING) {
    const smaller = attempt(
      valuesFor(new Map([...(isAwkward ? awkwardAt(less)[0]! : unequalSizes(units, less)), ...fixed])),
    );
    if (smaller.misfits.length === 0) best = smaller;
  }
  const rows = pointers.flatMap((slot): [string, string][] => {
    const factors = formulas.get(slot.path)?.terms.filter((term) => terms.includes(term)) ?? [];
    return factors.length > 1 ? [[slot.path, rowOf(first, slot, factors)]] : [];
  });
  const isChosen = sizes.some((name) => !fixed.has(name) && !kept.some(([other]) => other === name));
  const refused =
    best === tried[0]
      ? undefined
      : { values: tried[0]!.layout.values, misfit: tried[0]!.misfits[0], isSmaller: wasTooLarge && !isTooLarge() };
  const whyRound = scale === "small" && isChosen && !isTiled ? (isAwkward ? refused : {}) : undefined;
  return {
    numbers,
    rule,
    madeUp: [...items.keys(), ...blocks.keys()],
    roles,
    ...best,
    formulas,
    rows: new Map(rows),
    whyRound,
  };
}
