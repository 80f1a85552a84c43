// Answers about one place in the text. They run the kernel again, since traces are not kept.
import type { Span } from "../syntax/ir";
import { printSpan } from "../syntax/print";
import type { TranslationUnit } from "../syntax/unit";
import { descendants } from "../syntax/walk";
import { lastBlockOf } from "./device/blocks";
import { fullestWarp, warpCost } from "./device/costs";
import { runBlock, type BlockRun } from "./device/execution";
import { startKernel } from "./device/kernel";
import { FIRST_BLOCK, MAX_BLOCK_THREADS } from "./device/shape";
import { laneCount, threadOfLane, WARP_SIZE, type Access } from "./device/trace";
import type { Trial } from "./facts";
import type { Program } from "./interpreter/program";
import { simpleName } from "./interpreter/shapes";
import { volume, type Scenario } from "./scenario";
import { assumptionsOf } from "./summarise";
import type { AccessPicture, Dim3, InspectionOptions, Lane, LaunchPicture, VariableRange } from "./summary";
import { wrap } from "./values/arithmetic";
import { AXES, GUESSED, GUESSED_ARGUMENT, NOT_OWN, UNSIZED } from "./values/basis";
import { inLane, type DeviceScalar } from "./values/lanes";
import { LONG } from "./values/types";
import { numberValue, type Cell, type Value } from "./values/value";

export interface Inspected {
  readonly unit: TranslationUnit;
  readonly program: Program;
  readonly trials: readonly Trial[];
}

/** The span's length if it holds the offset, so that the smallest is the innermost. */
function lengthAround(unit: TranslationUnit, span: Span, offset: number): number {
  if (!unit.owns(span)) return Infinity;
  const { file, start, end } = unit.locate(span);
  return file === unit.file && start <= offset && offset <= end ? end - start : Infinity;
}

function innermost<Item>(items: readonly Item[], length: (item: Item) => number): Item | undefined {
  const lengths = items.map(length);
  const least = lengths.reduce((a, b) => Math.min(a, b), Infinity);
  return least === Infinity ? undefined : items[lengths.indexOf(least)];
}

function withArguments({ kernel, case: { scenario } }: Trial, values: Readonly<Record<string, number>> = {}): Scenario {
  const args = kernel.parameters.map(({ name }, i) =>
    Object.hasOwn(values, name) && Number.isSafeInteger(values[name])
      ? numberValue(LONG, values[name]!)
      : scenario.args[i],
  );
  return { ...scenario, args };
}

function laneOf(run: BlockRun, access: Access | undefined, lane: number): Lane {
  const thread = threadOfLane(run.shape.block, lane);
  if (lane >= laneCount(run)) return { thread, state: "absent" };
  if (!access || inLane(access.active, lane) === 0) return { thread, state: "idle" };
  const offset = access.basis & UNSIZED ? NaN : inLane(access.offset, lane);
  return Number.isNaN(offset) ? { thread, state: "unknown" } : { thread, state: "active", offset };
}

function isValidBlock(block: Dim3 | undefined): block is Dim3 {
  return (
    block !== undefined &&
    block.every((extent) => Number.isInteger(extent) && extent > 0) &&
    volume(block) <= MAX_BLOCK_THREADS
  );
}

export function accessPicture(
  { unit, program, trials }: Inspected,
  offset: number,
  options: InspectionOptions = {},
): AccessPicture | undefined {
  const sites = trials.flatMap((trial) => trial.run.costs.map(({ site }) => ({ trial, site })));
  const found = innermost(sites, ({ site }) => lengthAround(unit, site.span, offset));
  if (!found) return undefined;
  const { trial, site } = found;
  const block = isValidBlock(options.block) ? options.block : undefined;
  const { first: run } = startKernel(program, trial.kernel, withArguments(trial, options.arguments), block);
  const access = run.accesses.find(({ span, op }) => span === site.span && op === site.op);
  const warpCount = Math.ceil(laneCount(run) / WARP_SIZE);
  const wanted = Number.isInteger(options.warp) ? options.warp! : access ? fullestWarp(run, access) : 0;
  const warp = Math.max(0, Math.min(wanted, warpCount - 1));
  const cost = access ? warpCost(run, access, warp) : { transactions: 0, ideal: 0 };
  return {
    kind: "access",
    kernel: trial.kernel.name,
    text: printSpan(unit, site.span),
    array: site.array,
    space: site.space,
    op: site.op,
    bytesPerLane: site.size,
    block: run.shape.block,
    blockOrigin: block ? "user" : run.shape.blockBasis & NOT_OWN ? "assumed" : "program",
    warp,
    warpCount,
    arguments: [...run.integers].map(([name, { scalar, basis }]) => ({
      name,
      value: scalar as number,
      origin: Object.hasOwn(options.arguments ?? {}, name) ? "user" : basis & NOT_OWN ? "assumed" : "program",
    })),
    lanes: Array.from({ length: WARP_SIZE }, (_, lane) => laneOf(run, access, warp * WARP_SIZE + lane)),
    transactions: cost?.transactions ?? null,
    ideal: cost?.ideal ?? null,
  };
}

export function launchPicture({ unit, trials }: Inspected, offset: number): LaunchPicture | undefined {
  const trial = innermost(trials, ({ launch }) => (launch ? lengthAround(unit, launch.span, offset) : Infinity));
  if (!trial || [trial.run.shape.blockBasis, ...trial.run.shape.gridBasis].some((basis) => basis & GUESSED))
    return undefined;
  const { shape, limits } = trial.run;
  const [x, y, z] = AXES.map((axis) => {
    const rounding = trial.case.scenario.rounding[axis];
    const isFlat = shape.grid[axis] * shape.block[axis] === 1;
    return limits[axis] ?? (rounding?.perBlock === shape.block[axis] ? rounding.work : isFlat ? 1 : null);
  }) as [number | null, number | null, number | null];
  return {
    kind: "launch",
    kernel: trial.kernel.name,
    grid: shape.grid,
    block: shape.block,
    data: [x, y, z],
    assumptions: assumptionsOf(trial),
  };
}

export function variableRange({ unit, program, trials }: Inspected, offset: number): VariableRange | undefined {
  const trial = innermost(trials, ({ kernel }) => lengthAround(unit, kernel.span, offset));
  if (!trial) return undefined;
  const nodes = descendants(trial.kernel);
  const mention = innermost(nodes, (node) =>
    node.kind === "name" || node.kind === "variable"
      ? lengthAround(unit, node.kind === "name" ? node.span : node.nameSpan, offset)
      : Infinity,
  );
  const name = mention?.kind === "variable" ? mention.name : mention?.kind === "name" ? simpleName(mention) : undefined;
  const declaration = nodes.findLast(
    (node) => node.kind === "variable" && node.name === name && node.nameSpan.first <= mention!.span.last,
  );
  if (!declaration) return undefined;

  let [min, max] = [Infinity, -Infinity];
  let basis = 0;
  const { execution, first } = startKernel(program, trial.kernel, trial.case.scenario);
  for (const blockIndex of [FIRST_BLOCK, lastBlockOf(first.shape)]) {
    runBlock(execution, first.shape, blockIndex, (m) => {
      const cells = new Set<Cell>();
      const observe = (value: Value): void => {
        if (value.kind !== "number" || value.type.isFloat) min = NaN;
        for (let lane = 0; value.kind === "number" && lane < volume(first.shape.block); lane++) {
          if (inLane(m.state.path.active, lane) === 0) continue;
          const number = wrap(inLane(value.scalar as DeviceScalar, lane), value.type);
          [min, max, basis] = [Math.min(min, number), Math.max(max, number), basis | value.basis];
        }
      };
      m.onDeclare = (declared, cell) => declared === declaration && cells.add(cell);
      m.watch = (cell, value) => cells.has(cell) && observe(value);
    });
  }
  if (!(min <= max)) return undefined;
  const { grid, block, blockBasis, gridBasis } = first.shape;
  const isLaunchAssumed = [blockBasis, ...gridBasis].some((each) => each & GUESSED);
  return {
    name: name!,
    min,
    max,
    grid,
    block,
    isLaunchAssumed,
    assumptions: basis & (NOT_OWN | GUESSED_ARGUMENT) ? assumptionsOf(trial) : [],
  };
}
