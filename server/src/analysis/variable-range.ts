// The values that an integer variable has at one place of device code, over all the launches that reach it.
import { textAt } from "../source/file";
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
import { childrenOf, descendants, type IrNode } from "../syntax/walk";
import { runBlock, type BlockRun } from "./device/execution";
import { startKernel } from "./device/kernel";
import type { DeviceMachine } from "./device/machine";
import { sampleBlocks } from "./device/sampling";
import { lengthAround, type Inspected } from "./inspected";
import { read } from "./interpreter/places";
import { namesIn, simpleName } from "./interpreter/shapes";
import { canRun } from "./launch-limits";
import { scenarioKey, volume, type Launch, type LaunchCase } from "./scenario";
import type { LaunchRange, VariableRange } from "./summary";
import { wrap } from "./values/arithmetic";
import { BLOCK_AXES, GUESSED, GUESSED_ARGUMENT, NOT_OWN, type Basis } from "./values/basis";
import { inLane, type DeviceScalar } from "./values/lanes";
import type { Cell, Value } from "./values/value";

/** The user waits for the answer: these keep it to a fraction of a second. */
const STEPS_IN_ALL = 60_000;
const MAX_LAUNCHES = 32;

interface Mention {
  readonly name: string;
  readonly within: Declaration;
  /** Several, where a macro uses its argument more than once. */
  readonly nodes: ReadonlySet<IrNode>;
  /** The place gives the variable a value, so the new one is meant. */
  readonly isWritten: boolean;
}

class Tally {
  min = Infinity;
  max = -Infinity;
  basis: Basis = 0;
  count = 0;

  /** One value that is not known spoils the whole range. */
  add(m: DeviceMachine, value: Value): void {
    if (!m.state.isLive) return;
    if (value.kind !== "number" || value.type.isFloat) return void (this.min = NaN);
    for (let lane = 0; lane < volume(m.shape.block); lane++) {
      if (inLane(m.state.path.active, lane) === 0) continue;
      const number = wrap(inLane(value.scalar as DeviceScalar, lane), value.type);
      this.min = Math.min(this.min, number);
      this.max = Math.max(this.max, number);
      this.basis |= value.basis;
      this.count++;
    }
  }
}

/** At a counter's declaration, its first value says nothing: what is wanted is what the loop's body sees. */
function usesInItsLoop(node: IrNode, all: readonly IrNode[]): IrNode[] | undefined {
  if (node.kind !== "variable") return undefined;
  const loop = all.find((each) => each.kind === "loop" && each.init && childrenOf(each.init).includes(node));
  const inside = loop?.kind === "loop" ? descendants(loop.body) : [];
  if (inside.some((each) => each.kind === "variable" && each.name === node.name)) return undefined;
  const uses = inside.filter((each) => each.kind === "name" && simpleName(each) === node.name);
  return uses.length > 0 ? uses : undefined;
}

function mentionAt({ unit }: Inspected, offset: number): Mention | undefined {
  const within = unit.declarations.find(({ span }) => lengthAround(unit, span, offset) < Infinity);
  const all = within ? descendants(within) : [];
  const nameOf = (node: IrNode): string | undefined => {
    if (node.kind !== "name" && node.kind !== "variable") return undefined;
    const [name, span] = node.kind === "name" ? [simpleName(node), node.span] : [node.name, node.nameSpan];
    return lengthAround(unit, span, offset) < Infinity && textAt(unit.locate(span)) === name ? name : undefined;
  };
  const found = all.filter(nameOf);
  const nodes = new Set(found.flatMap((node) => usesInItsLoop(node, all) ?? [node]));
  const isWritten = all.some(
    (node) => (node.kind === "assign" || node.kind === "update") && found.includes(node.target),
  );
  return within && found[0] && { name: nameOf(found[0])!, within, nodes, isWritten };
}

/** By name, which may take in a kernel too many. */
function kernelsReaching({ unit }: Inspected, target: Declaration): Set<Declaration> {
  const reaching = new Set([target]);
  for (const callee of reaching) {
    if (callee.kind === "function" && (callee.space === "global" || callee.space === "host")) continue;
    for (const caller of unit.declarations) if (namesIn(caller).has(callee.name)) reaching.add(caller);
  }
  return reaching;
}

function watch(m: DeviceMachine, { nodes, isWritten }: Mention, tally: Tally): void {
  const awaited = new Set<Cell>();
  m.onDeclare = (declaration, cell) => nodes.has(declaration) && declaration.initialiser && awaited.add(cell);
  m.onName = (name, place) => {
    if (!nodes.has(name) || !m.state.isLive) return;
    if (place.type.kind !== "number" || (place.kind !== "variable" && place.kind !== "temporary")) tally.min = NaN;
    else if (isWritten && place.kind === "variable") awaited.add(place.cell);
    else tally.add(m, read(m, place));
  };
  m.watch = (cell, value) => awaited.delete(cell) && tally.add(m, value);
}

interface Turn {
  readonly kernel: FunctionDeclaration;
  readonly each: LaunchCase;
}

function rangeUnder(
  { program }: Inspected,
  mention: Mention,
  { kernel, each }: Turn,
  budget: number,
): { range: LaunchRange; steps: number } {
  const { execution, first } = startKernel(program, kernel, each.scenario);
  const { grid, block, blockBasis, gridBasis } = first.shape;
  const tally = new Tally();
  const runs: BlockRun[] = sampleBlocks(first.shape, budget, (blockIndex) => {
    const { count } = tally;
    const run = runBlock(execution, first.shape, blockIndex, (m) => watch(m, mention, tally));
    return {
      run,
      isReached: tally.count > count,
      isLast: Number.isNaN(tally.min),
      variesByBlock: (tally.basis & BLOCK_AXES) !== 0,
    };
  });
  const guessed = [...first.integers].flatMap(([name, { scalar, basis }]) =>
    basis & GUESSED_ARGUMENT ? [{ name, value: scalar as number }] : [],
  );
  const isLaunchAssumed = [blockBasis, ...gridBasis].some((basis) => basis & GUESSED);
  const restsOnChoice = [tally.basis, blockBasis, ...gridBasis].some((basis) => basis & (NOT_OWN | GUESSED_ARGUMENT));
  const range = {
    min: runs.some(({ isCutShort }) => isCutShort) ? NaN : tally.min,
    max: tally.max,
    grid,
    block,
    isLaunchAssumed,
    isSampled: runs.length < volume(grid),
    assumptions: restsOnChoice || guessed.length > 0 ? [...each.assumptions, ...guessed] : [],
  };
  return { range, steps: runs.reduce((sum, { steps }) => sum + steps, first.steps) };
}

/** Those that the analysis chose to try come first, since they hold the extremes. */
function turnsOf({ trials }: Inspected, kernel: FunctionDeclaration, launches: readonly Launch[]): Turn[] {
  const tried = trials.filter((trial) => trial.kernel === kernel);
  const usual = [...tried.flatMap(({ launch }) => launch ?? []), ...launches].flatMap(
    ({ cases }) => cases.find((each) => canRun(each) && !each.scenario.isForSurplusOnly) ?? [],
  );
  const cases = usual.length > 0 ? usual : tried.slice(0, 1).map((trial) => trial.case);
  return [...new Map(cases.map((each) => [scenarioKey(each.scenario), { kernel, each }])).values()];
}

export function variableRange(
  inspected: Inspected,
  launchesOf: ReadonlyMap<FunctionDeclaration, readonly Launch[]>,
  offset: number,
): VariableRange | undefined {
  const mention = mentionAt(inspected, offset);
  if (!mention) return undefined;
  const reaching = kernelsReaching(inspected, mention.within);
  const turns = [...launchesOf].flatMap(([kernel, launches]) =>
    reaching.has(kernel) && !kernel.isDamaged ? turnsOf(inspected, kernel, launches) : [],
  );
  const launches: LaunchRange[] = [];
  let [tried, spent] = [0, 0];
  for (; tried < Math.min(turns.length, MAX_LAUNCHES) && spent < STEPS_IN_ALL; tried++) {
    const { range, steps } = rangeUnder(inspected, mention, turns[tried]!, STEPS_IN_ALL / (turns.length + 2));
    if (Number.isNaN(range.min)) return undefined;
    if (range.min <= range.max) launches.push(range);
    spent += steps;
  }
  if (launches.length === 0) return undefined;
  const [min, max] = [Math.min(...launches.map((each) => each.min)), Math.max(...launches.map((each) => each.max))];
  return { name: mention.name, min, max, launches, untried: turns.length - tried };
}
