// Programs that round their buffers up to whole blocks, and so need no guard.
import type { Declaration, Span } from "../syntax/ir";
import { descendants, type IrNode } from "../syntax/walk";
import type { ProgramFacts, Trial } from "./facts";
import { onceEach, simpleName } from "./interpreter/shapes";
import type { Axis } from "./values/basis";

const productsIn = onceEach((declaration: Declaration) =>
  descendants(declaration).filter(
    (node): node is Extract<IrNode, { kind: "binary" }> => node.kind === "binary" && node.operator === "*",
  ),
);

/** As in `out[i] = i < n ? in[i] : 0`, the store says itself what the surplus threads are to write. */
export function fillsPadding({ kernel }: Trial, store: Span): boolean {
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
export function mayBePadded(facts: ProgramFacts, { launch, case: each }: Trial, axis: Axis): boolean {
  const perBlock = each.scenario.rounding[axis]?.perBlock;
  if (!launch || !perBlock) return false;
  const unit = facts.unitOf(launch.span);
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
