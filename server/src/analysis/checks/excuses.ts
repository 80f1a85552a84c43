// Faults in a kernel's trial that the rest of the program shows to be meant, or puts in doubt.
import type { Declaration, FunctionDeclaration, Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import type { Footprint } from "../device/coverage";
import type { DeviceFault, Race } from "../device/faults";
import type { TranslationUnit } from "../../syntax/unit";
import { GUESS } from "../guesses";
import { onceEach } from "../../source/remembering";
import { namesIn, simpleName } from "../interpreter/shapes";
import { volume, type PassedBuffer } from "../scenario";
import type { Trial } from "../trials";
import { FROM_CALLER, GUESSED, GUESSED_BLOCK, type Axis } from "../values/basis";

const productsIn = onceEach((declaration: Declaration) =>
  descendants(declaration).filter(
    (node): node is Extract<IrNode, { kind: "binary" }> => node.kind === "binary" && node.operator === "*",
  ),
);

/** As in `out[i] = i < n ? in[i] : 0`, the store says itself what the surplus threads are to write. */
function fillsPadding({ kernel }: Trial, store: Span): boolean {
  const node = descendants(kernel).find((each) => each.kind === "assign" && each.target.span === store);
  if (node?.kind !== "assign" || node.target.kind !== "index" || node.value.kind !== "conditional") return false;
  const { condition } = node.value;
  const index = simpleName(node.target.index);
  return (
    index !== undefined &&
    condition.kind === "binary" &&
    condition.operator === "<" &&
    simpleName(condition.left) === index
  );
}

/**
 * Whether the launch's file computes `(n + 255) / 256 * 256`, or its function `blocks * 256`. Some buffer is then
 * padded, and one whose size is out of sight may be that one.
 */
function mayBePadded(unit: TranslationUnit, { launch, case: each }: Trial, axis: Axis): boolean {
  const perBlock = each.scenario.rounding[axis]?.perBlock;
  if (!launch || !perBlock) return false;
  const textOf = (span: Span): string => unit.tokens(span).join("");
  const [grid, block] = launch.configuration.map(textOf);
  const isBlock = ({ span }: IrNode): boolean => [String(perBlock), block, `${block}.x`].includes(textOf(span));
  const isGrid = (node: IrNode): boolean => {
    if (node.kind === "binary") return node.operator === "/" && node.left.kind === "binary" && isBlock(node.right);
    return node.span.chunk === launch.span.chunk && [grid, `${grid}.x`].includes(textOf(node.span));
  };
  const { file } = unit.locate(launch.span);
  return unit.declarations.some(
    (declaration) =>
      productsIn(declaration).some(
        ({ left, right }) => (isGrid(left) && isBlock(right)) || (isGrid(right) && isBlock(left)),
      ) && unit.locate(declaration.span).file === file,
  );
}

function footprintOn({ case: each, run }: Trial, { id, name }: PassedBuffer): Footprint | undefined {
  const [key] = [...each.buffers].find(([, other]) => other.id === id && other.name === name) ?? [];
  return key ? run.footprints.get(key) : undefined;
}

/** Whether another launch goes further in one of the buffers: the same kernel, or one that starts past their beginning. */
function isContinued(trial: Trial, trials: readonly Trial[]): boolean {
  return [...trial.case.buffers.values()].some((buffer) => {
    // A launch that reads further than this one writes does not go on with its work.
    const part = footprintOn(trial, buffer)?.written ? "written" : "touched";
    const own = footprintOn(trial, buffer)?.[part];
    return trials.some((other) => {
      const theirs = other.launch !== trial.launch ? footprintOn(other, buffer)?.[part] : undefined;
      if (!own || !theirs || !Number.isFinite(theirs[1])) return false;
      const hasSameValues = other.case.assumptions.every(({ name, value }) =>
        trial.case.assumptions.every((assumed) => assumed.name !== name || assumed.value === value),
      );
      const isElsewhere = theirs[0] >= own[1] || theirs[1] <= own[0];
      return hasSameValues && (isElsewhere || (other.kernel === trial.kernel && theirs[1] > own[1]));
    });
  });
}

/** One block that warms the GPU up, or only prints the first few items. */
function isMeantToBeSmall({ kernel, run, case: each }: Trial): boolean {
  const writes = [...run.footprints.values()].some(({ written }) => written);
  return volume(run.shape.grid) === 1 && !each.divisions.some(Boolean) && (!writes || GUESS.warmsUp(kernel.name));
}

/** A kernel that spells out its blocks' width, as in `blockIdx.x * 64`, overlaps itself under a wider one. */
function meetsByGuess({ first, second, reach, basis }: Race, { kernel }: Trial): boolean {
  const isOtherThread = first.thread.join() !== second.thread.join();
  return reach === "grid" && (basis & GUESSED_BLOCK) !== 0 && isOtherThread && !namesIn(kernel).has("blockDim");
}

/** One slip in an index shows as several faults, and the one that names it best is kept. */
function isToldOtherwise(fault: DeviceFault, { kernel, run }: Trial, trials: readonly Trial[]): boolean {
  const isVague = (each: DeviceFault): boolean =>
    each.kind === "wrong-stride" || (each.kind === "misdealt" && each.slip === "no-block");
  const isGridRace = (each: DeviceFault): boolean => each.kind === "race" && each.reach === "grid";
  if (isVague(fault)) return run.faults.some(isGridRace);
  if (isGridRace(fault)) return run.faults.some((each) => each.kind === "misdealt" && !isVague(each));
  const overruns = (other: Trial): boolean =>
    other.kernel === kernel && other.run.faults.some(({ kind }) => kind === "overrun");
  return fault.kind === "wrong-rows" && trials.some(overruns);
}

/** @param unitOf The unit that a launch stands in. */
export function isExcused(
  fault: DeviceFault,
  trial: Trial,
  trials: readonly Trial[],
  unitOf: (span: Span) => TranslationUnit,
): boolean {
  const { launch } = trial;
  if (fault.kind === "short-grid")
    return !launch || launch.hasRemainder || isMeantToBeSmall(trial) || isContinued(trial, trials);
  if (isToldOtherwise(fault, trial, trials)) return true;
  if (fault.kind === "race") return meetsByGuess(fault, trial);
  if (fault.kind === "misdealt") return isContinued(trial, trials);
  if (fault.kind !== "surplus" || fault.isGuarded) return false;
  return (
    fillsPadding(trial, fault.touch.span) ||
    (launch !== undefined && mayBePadded(unitOf(launch.span), trial, fault.axis))
  );
}

/** Other sizes would make it go away. */
function turnsOnSizes(fault: DeviceFault, { run: { shape } }: Trial): boolean {
  // A kernel that reads all three indices may well be launched with one row of threads.
  if (fault.kind === "race" && shape.blockBasis & GUESSED && shape.block[2] > 1) return true;
  if (fault.kind === "divergence") return !fault.dependsOnData;
  if (fault.kind === "costly-access") return (fault.basis & GUESSED_BLOCK) !== 0;
  return fault.kind === "race"
    ? fault.reach === "grid" || !!fault.dependsOnData || (fault.first.op === "store" && fault.second.op === "store")
    : ["overrun", "surplus", "short-grid", "wrong-rows", "misdealt", "wrong-mask", "dropped-tile"].includes(fault.kind);
}

/**
 * Whether it turns on a size that the project's own code sets, in a way that was not followed.
 * @param isCalled Whether that code calls or launches the function, or fills the object that it is a method of.
 */
export function isUnfollowed(
  fault: DeviceFault,
  trial: Trial,
  isCalled: (root: FunctionDeclaration) => boolean,
): boolean {
  const { kernel, launch, case: each } = trial;
  if (!turnsOnSizes(fault, trial)) return false;
  if (!launch) return Boolean(fault.basis & GUESSED) && isCalled(kernel);
  const isOfUnseenBuffer = fault.kind === "surplus" && !each.buffers.get(fault.touch.memoryKey)?.allocation;
  if (isOfUnseenBuffer && !fault.basis && launch.root.name === "main") return true;
  return Boolean(fault.basis & GUESSED || (fault.basis & FROM_CALLER && isCalled(launch.root)));
}
