// Slips in kernels that work tile by tile through shared memory.
import type { Binary, Expression, Loop } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { changesIn } from "../changes";
import { calleeName } from "../escapes";
import { simpleName } from "../interpreter/shapes";
import { GUESSED_BLOCK, NOT_OWN } from "../values/basis";
import { isLanes } from "../values/lanes";
import type { BlockRun, Execution } from "./execution";
import type { DroppedTile, UnsharedArray } from "./faults";

/** `n`, or `a.cols`. */
function pathOf(node: IrNode): string | undefined {
  if (node.kind !== "member") return node.kind === "name" ? simpleName(node) : undefined;
  const base = pathOf(node.base);
  return base && `${base}.${node.member.text}`;
}

/** `t < n / TILE` in a loop from 0, where the quotient may have a name of its own. */
function tileCountOf({ init, condition }: Loop, nodes: readonly IrNode[]): Binary | undefined {
  const counter = init && descendants(init).find((node) => node.kind === "variable");
  const isFromZero = counter?.initialiser?.kind === "number" && counter.initialiser.value === 0;
  if (!isFromZero || condition?.kind !== "binary" || condition.operator !== "<") return undefined;
  const name = simpleName(condition.right);
  const variable = nodes.find((node) => node.kind === "variable" && node.name === name);
  const limit: Expression | undefined = variable?.kind === "variable" ? variable.initialiser : condition.right;
  // Whole numbers have been rounded down before `ceil` sees them.
  const count = limit?.kind === "call" && /^ceilf?$/.test(calleeName(limit)) ? limit.args[0] : limit;
  const isKept = !nodes.some((node) => "target" in node && name && simpleName(node.target) === name);
  const isOfCounter = simpleName(condition.left) === counter.name;
  return isKept && isOfCounter && count?.kind === "binary" && count.operator === "/" ? count : undefined;
}

export function findDroppedTiles({ kernel }: Execution, { quotients, barriers }: BlockRun): DroppedTile[] {
  const nodes = quotients.size > 0 ? descendants(kernel) : [];
  const loops = nodes.filter((node) => node.kind === "loop");
  return loops.flatMap((loop): DroppedTile[] => {
    const count = tileCountOf(loop, nodes);
    const [name = "", quotient] = count ? [pathOf(count.left), quotients.get(count.span)] : [];
    const isGiven = kernel.parameters.some((parameter) => parameter.name === name.split(".")[0]);
    if (!count || !quotient || !isGiven || !barriers.some(({ span }) => contains(loop.body.span, span))) return [];
    const { dividend, divisor } = quotient;
    const basis = (dividend.basis | divisor.basis) & NOT_OWN;
    const tests = nodes.filter(
      (node) =>
        node.kind === "binary" &&
        node !== loop.condition &&
        node !== count &&
        /^[<>%&-]=?$/.test(node.operator) &&
        descendants(node).some((each) => pathOf(each) === name),
    );
    // Code after the loop may see to the rest, and a loop with no guard asks for whole tiles.
    const isRestSeenTo = tests.some((node) => node.span.first > loop.span.last && !isInStore(node, nodes));
    const expectsRest = tests.some((node) => contains(loop.body.span, node.span));
    const hasOtherPass = loops.some((other) => other.span.first > loop.span.last);
    if (isRestSeenTo || hasOtherPass || (basis && !expectsRest) || basis & GUESSED_BLOCK) return [];
    const [length, tile] = [dividend.scalar as number, divisor.scalar as number];
    return [{ kind: "dropped-tile", span: count.span, name, length, tile, basis }];
  });
}

/** It is part of the guard of one last assignment, as in `if (row < n) out[i] = sum;`. */
function isInStore({ span }: IrNode, nodes: readonly IrNode[]): boolean {
  const branch = nodes.findLast((node) => node.kind === "if" && contains(node.condition.span, span));
  if (branch?.kind !== "if" || branch.otherwise) return false;
  const inside = descendants(branch.then);
  return (
    inside.filter(({ kind }) => kind === "assign").length === 1 &&
    inside.filter(({ kind }) => kind === "index").length === 1
  );
}

export function findUnsharedArrays({ kernel }: Execution, run: BlockRun): UnsharedArray[] {
  const { accesses, barriers, sharedArrays, tally } = run;
  const before = accesses.filter(({ epoch, op }) => epoch.block === 0 && op !== "load");
  const barrier = barriers[0];
  // With nothing else for the barrier to order, it can only be meant for this array.
  if (
    !barrier ||
    barrier.calls.length > 0 ||
    sharedArrays.length > 0 ||
    before.some(({ memory }) => memory.space !== "local")
  )
    return [];
  const declarations = new Set(tally?.localIndices.map(({ declaration }) => declaration));
  return [...declarations].flatMap(({ name, span, nameSpan, initialiser }): UnsharedArray[] => {
    const isFilledTogether = before.some(({ memory, offset }) => memory.name === name && isLanes(offset));
    const isUsedAfter = descendants(kernel).some(
      (node) => node.kind === "name" && simpleName(node) === name && node.span.first > barrier.span.last,
    );
    const isOwn = contains(kernel.span, span) && !initialiser && !changesIn(kernel).copied.has(name);
    return isFilledTogether && isUsedAfter && isOwn
      ? [{ kind: "unshared-array", span, nameSpan, name, barrier: barrier.span, basis: 0 }]
      : [];
  });
}
