// Loops whose rounds do not deal the items out once each.
import type { FunctionDeclaration } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import { volume } from "../scenario";
import { GUESSED, NOT_OWN } from "../values/basis";
import { inLane } from "../values/lanes";
import { overlap, type ByteRange } from "../values/ranges";
import { constantOf } from "../values/scalar";
import type { BlockRun, Execution } from "./execution";
import { siteOf, type LostSum, type RepeatedSum, type WrongStride } from "./faults";
import { isFlat, type Access } from "./trace";

function nextRoundOf(access: Access, later: readonly Access[]): Access | undefined {
  const { span, op, round } = access;
  return later.find(
    (next) =>
      next.span === span && next.op === op && next.round?.run === round!.run && next.round.number > round!.number,
  );
}

/** By how many threads' worth the address moves from one round to a later one. */
function stepBetween({ offset }: Access, next: Access): number {
  return (inLane(next.offset, 0) - inLane(offset, 0)) / (inLane(offset, 1) - inLane(offset, 0));
}

/** A loop starts at the thread's index in the grid and runs to the end of the data, in steps that are not the grid's. */
export function findWrongStride({ scenario }: Execution, [first]: readonly BlockRun[]): WrongStride[] {
  const { shape, bounds, accesses } = first!;
  const [blocks, threads] = [shape.grid[0], shape.block[0]];
  if (!isFlat(shape) || blocks < 2 || threads < 2 || (shape.blockBasis | shape.gridBasis[0]) & GUESSED) return [];
  const isOverGrid = ({ round, memory }: Access): boolean => {
    const condition = round?.number === 0 && round.loop.kind === "loop" ? round.loop.condition : undefined;
    return memory.space === "global" && bounds.some(({ span, limit }) => span === condition?.span && limit > threads);
  };
  const at = accesses.findIndex(isOverGrid);
  const access = accesses[at];
  const next = access && nextRoundOf(access, accesses.slice(at));
  if (next?.round!.number !== 1 || (access!.basis | access!.trust) & GUESSED || scenario.isForSurplusOnly) return [];
  const step = stepBetween(access!, next);
  const basis = (access!.trust | shape.gridBasis[0]) & NOT_OWN;
  return step === threads || step === blocks ? [{ kind: "wrong-stride", site: siteOf(access!), step, basis }] : [];
}

/** A loop steps over the whole grid, but every block starts it at the same items. */
export function findSharedStart(traces: readonly BlockRun[]): WrongStride[] {
  const [{ shape, accesses, builtIns }, last] = [traces[0]!, traces.at(-1)!];
  const isBlind = builtIns.has("gridDim.x") && !builtIns.has("blockIdx.x");
  if (!isBlind || !isFlat(shape) || shape.grid[0] < 2 || (shape.blockBasis | shape.gridBasis[0]) & GUESSED) return [];
  const at = accesses.findIndex(({ memory, round }) => memory.space === "global" && round?.number === 0);
  const access = accesses[at];
  const next = access && nextRoundOf(access, accesses.slice(at));
  if (!access || !next || (access.basis | access.trust) & GUESSED) return [];
  const step = stepBetween(access, next) / next.round!.number;
  const isShared = step === shape.grid[0] * shape.block[0] && last.accesses[at]?.range[0] === access.range[0];
  const basis = (access.trust | shape.gridBasis[0]) & NOT_OWN;
  return isShared ? [{ kind: "wrong-stride", site: siteOf(access), step, basis }] : [];
}

/** A tree of sums halves its elements in each round, and nothing takes in the last of some round's results. */
export function findLostSums({ accesses, shape, shortenedLoops }: BlockRun): LostSum[] {
  const threads = volume(shape.block);
  if (shape.blockBasis & NOT_OWN) return [];
  // Such a block halves evenly, and can only stop a round early.
  const isEven = (threads & (threads - 1)) === 0;
  const tree = accesses.filter(
    ({ op, memory, round, range }) => op === "store" && memory.space === "shared" && round && range[0] === 0,
  );
  if (isEven && tree.at(-1)?.range[1] !== 2 * (tree.at(-1)?.size ?? 0)) return [];
  const isHalved = (access: Access, i: number): boolean =>
    nextRoundOf(access, tree.slice(i))?.range[1] === Math.floor(access.range[1] / access.size / 2) * access.size;
  const halving = new Set(tree.filter(isHalved).map(({ span }) => span));
  return (isEven ? tree.slice(-1) : tree).flatMap((access): LostSum[] => {
    const { span, memory, round, range, size, basis } = access;
    const last: ByteRange = [range[1] - size, range[1]];
    const mayRead = (each: Access): boolean =>
      each.memory === memory &&
      each.op !== "store" &&
      (overlap(each.range, last) || !(each.range[0] < each.range[1]) || each.isCollective);
    if (!halving.has(span) || range[1] <= size || shortenedLoops.has(round!.loop) || basis & GUESSED) return [];
    const isLost = !accesses.slice(accesses.indexOf(access)).some(mayRead);
    return isLost ? [{ kind: "lost-sum", site: siteOf(access), count: range[1] / size, basis: basis & NOT_OWN }] : [];
  });
}

/** Neighbouring threads each add the block's total, which they all read from one place in shared memory. */
export function findRepeatedSum(kernel: FunctionDeclaration, { accesses, shape }: BlockRun): RepeatedSum[] {
  return accesses.flatMap((access, i): RepeatedSum[] => {
    const { op, isUpdate, memory, offset, active, supposition, span, trust } = access;
    if (op !== "atomic" || !isUpdate || memory.space !== "global" || constantOf(offset) === undefined || supposition)
      return [];
    const load = accesses[i - 1];
    if (load?.op !== "load" || load.memory.space !== "shared" || constantOf(load.offset) === undefined) return [];
    const isAdded = descendants(kernel).some(
      (node) => node.kind === "call" && contains(node.span, span) && node.args[1]?.span === load.span,
    );
    const areSeveral = volume(shape.block) > 1 && inLane(active, 0) === 1 && inLane(active, 1) === 1;
    return isAdded && areSeveral && !(trust & GUESSED)
      ? [{ kind: "repeated-sum", site: siteOf(access), total: load.array, basis: 0 }]
      : [];
  });
}
