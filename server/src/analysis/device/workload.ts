// How much work a launch has along each axis of its grid, where the buffers' sizes do not tell.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { GUESS } from "../guesses";
import { onceEach } from "../../source/remembering";
import { namesIn } from "../interpreter/shapes";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, AXIS_NAMES, blockAxis, GUESSED, GUESSED_ARGUMENT, threadAxis, type Axis } from "../values/basis";
import { numberValue } from "../values/value";
import { boundAlong } from "./coverage";
import { runBlock, type BlockRun, type Execution } from "./execution";
import { WARP_SIZE, type Access, type Position, type Trace } from "./trace";

/** How the work along one axis of the grid is dealt out. */
export interface Workload {
  readonly axis: Axis;
  readonly work: number;
  readonly perBlock: number;
  /** The axis of the block whose threads take the items, as y does where each warp takes a row. */
  readonly threads: Axis;
  /** Which item each thread takes, where the kernel computes that and the access uses it. */
  readonly position?: Position;
  readonly ignoredLength?: string;
  /** The guard that stops the threads at `work` elsewhere in the kernel. */
  readonly limitedBy?: Span;
  /** No launch shows that the threads of the grid count this work. */
  readonly isGuess?: boolean;
}

export const comparisonsIn: (kernel: FunctionDeclaration) => IrNode[] = onceEach((kernel: FunctionDeclaration) =>
  descendants(kernel).filter((node) => node.kind === "binary" && /^[<>]=?$/.test(node.operator)),
);

export function ignoredLengths(kernel: FunctionDeclaration, { integers }: BlockRun): string[] {
  const used = namesIn(kernel.body!);
  return [...integers.keys()].filter((name) => !used.has(name) && GUESS.isLength(name));
}

export function isRow({ shape: { block } }: Trace): boolean {
  return block[1] * block[2] === 1;
}

/** The kernel's one way of numbering its items, if each goes to a thread, a row of threads or a warp. */
export function onlyPosition({ positions, shape: { block } }: Trace): Position | undefined {
  const [position, ...others] = positions.filter(({ isScaled }) => !isScaled);
  const isUsual = position && [...block, volume(block) / WARP_SIZE].includes(position.stride);
  return isUsual && others.length === 0 ? position : undefined;
}

/**
 * A guessed grid gives each thread along x an item. Where the kernel deals them out otherwise, and ignores their
 * number, this runs the block in which they end.
 */
export function runEdgeBlock(execution: Execution, last: BlockRun): BlockRun | undefined {
  const { kernel, scenario } = execution;
  const { axis, stride } = onlyPosition(last) ?? {};
  if (axis === undefined || !stride || stride === last.shape.block[axis]) return undefined;
  const [name] = last.shape.gridBasis[axis] & GUESSED ? ignoredLengths(kernel, last) : [];
  const length = name && last.integers.get(name);
  if (!length || !((length.scalar as number) > stride)) return undefined;
  const isWhole = (length.scalar as number) % stride === 0;
  const work = (length.scalar as number) + Number(isWhole && (length.basis & GUESSED_ARGUMENT) !== 0);
  const args = kernel.parameters.map((parameter, i) =>
    parameter.name === name ? numberValue(length.type, work, length.basis) : scenario.args[i],
  );
  const grid = last.shape.grid.with(axis, Math.ceil(work / stride)) as unknown as Dim3;
  const edge = last.blockIndex.with(axis, grid[axis] - 1) as unknown as Dim3;
  return runBlock({ ...execution, scenario: { ...scenario, args } }, { ...last.shape, grid }, edge);
}

function positionIn(access: Access, { positions }: Trace, axis: Axis, perBlock: number): Position | undefined {
  return positions.find((each) => each.axis === axis && each.stride === perBlock && access.basis & each.mark);
}

/** Of several lengths, the last belongs to the rows, as in (width, height). */
function lengthOfAxis(run: BlockRun, ignored: readonly string[], access: Access, axis: Axis): string | undefined {
  if (isRow(run) || onlyPosition(run)) return ignored[0];
  // A tiled kernel with no guard at all expects whole tiles; one that guards another axis has forgotten this one.
  const isUntiled = run.builtIns.has(`blockDim.${AXIS_NAMES[axis]}`) && !run.synchronises;
  if (!isUntiled && !AXES.some((other) => access.guards & blockAxis(other))) return undefined;
  if (axis === 1) return ignored.at(-1);
  return ignored.length > 1 || access.guards & blockAxis(1) ? ignored[0] : undefined;
}

/** Whether the access, which no guard stops along the axis, cannot be meant to run over padding. */
function forgetsGuard(kernel: FunctionDeclaration, run: BlockRun, access: Access, { axis, mark }: Position): boolean {
  const isUnguardedStore = ({ op, memory, basis, guards }: Access): boolean =>
    op !== "load" && memory.space === "global" && (basis & mark) !== 0 && !(guards & blockAxis(axis));
  if (access.op === "load" && !run.accesses.some(isUnguardedStore)) return true;
  // A padded table has a pitch of its own, which nothing is compared with.
  const isTable = AXES.some((other) => other !== axis && access.basis & blockAxis(other));
  return (
    isTable && [...run.integers.keys()].every((name) => comparisonsIn(kernel).some((node) => namesIn(node).has(name)))
  );
}

/** With no launch to go by, a length that the kernel compares its index with is the amount of work. */
function workloadByGuard(kernel: FunctionDeclaration, run: BlockRun, access: Access, axis: Axis): Workload | undefined {
  const perBlock = run.shape.block[axis];
  const position = positionIn(access, run, axis, perBlock);
  const bound = position && boundAlong([run], axis);
  const comparison = bound && comparisonsIn(kernel).find(({ span }) => span === bound.span);
  const isLength = (name: string): boolean => GUESS.isLength(name) && run.integers.get(name)?.scalar === bound!.limit;
  if (!comparison || ![...namesIn(comparison)].some(isLength) || !forgetsGuard(kernel, run, access, position))
    return undefined;
  return { axis, work: bound.limit, perBlock, threads: axis, position, limitedBy: bound.span };
}

export function workloadOf(
  { kernel, scenario }: Execution,
  run: BlockRun,
  ignored: readonly string[],
  access: Access,
  axis: Axis,
): Workload | undefined {
  const { block, gridBasis } = run.shape;
  const rounding = scenario.rounding[axis];
  if (rounding?.direction === "up") {
    const { work, perBlock } = rounding;
    const threads =
      [axis, ...AXES].find((along) => block[along] === perBlock && access.basis & threadAxis(along)) ?? axis;
    const position = positionIn(access, run, axis, perBlock);
    const [length, ...alike] = [...run.integers.keys()].filter((name) => run.integers.get(name)!.scalar === work);
    const ignoredLength = alike.length === 0 ? ignored.find((name) => name === length) : undefined;
    const isDealtOut = position || (perBlock % block[threads] === 0 && access.basis & threadAxis(threads));
    return isDealtOut ? { axis, work, perBlock, threads, position, ignoredLength } : undefined;
  }
  if (rounding || !(gridBasis[axis] & GUESSED)) return undefined;
  const ignoredLength = lengthOfAxis(run, ignored, access, axis);
  if (!ignoredLength) return workloadByGuard(kernel, run, access, axis);
  const work = run.integers.get(ignoredLength)!.scalar as number;
  const perBlock = onlyPosition(run)?.stride ?? block[axis];
  const position = positionIn(access, run, axis, perBlock);
  const isDealtOut = position || (perBlock === block[axis] && access.basis & threadAxis(axis));
  return isDealtOut ? { axis, work, perBlock, threads: axis, position, ignoredLength, isGuess: true } : undefined;
}
