// A loop that walks a matrix tile by tile has an end of its own, which its last tile may pass.
import type { ProgramFacts } from "../../analysis/facts";
import { shapeOfLoop, simpleName } from "../../analysis/interpreter/shapes";
import type { Expression, FunctionDeclaration, Loop } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { ancestorsOf, sourceOf } from "../support/code";
import { addendsOf, operandsOf, variablesIn } from "./expressions";
import { dividedAmount } from "./lengths";
import { variableNamed } from "./scope";
import { blockNames, derivedFrom, mayWait, mentions, varyingNames } from "./threads";

/** `k` of `for (t = 0; t < (k + 15) / 16; t++)`, or of `for (at = 0; at < k; at += 16)`. */
function lengthWalked(facts: ProgramFacts, { condition, step }: Loop): Expression | undefined {
  if (condition?.kind !== "binary" || condition.operator !== "<") return undefined;
  if (step?.kind !== "update") return condition.right;
  const count = variableNamed(facts, simpleName(condition.right), condition.span)?.initialiser ?? condition.right;
  const division = descendants(count).find((node) => node.kind === "binary" && node.operator === "/");
  return division && dividedAmount(facts, division as Expression);
}

/** The comparison that an access in such a loop needs: "" for none, and undefined if it cannot be told. */
export function tileBound(facts: ProgramFacts, kernel: FunctionDeclaration, access: Expression): string | undefined {
  const path = ancestorsOf(facts, access.span);
  const loop = path.filter((node) => node.kind === "loop").findLast((each) => mayWait(facts, each));
  if (!loop || access.kind !== "index") return "";
  const rounds = derivedFrom(loop, shapeOfLoop(loop).counters);
  const isChecked = path.some(
    (node) => (node.kind === "if" || node.kind === "conditional") && mentions(node.condition, rounds),
  );
  const moves = (part: Expression): boolean => mentions(part, rounds);
  const varies = (part: Expression): boolean => mentions(part, varyingNames(kernel));
  const whole = variableNamed(facts, simpleName(access.index), access.span)?.initialiser;
  const parts = addendsOf(whole && mentions(whole, blockNames(kernel)) ? whole : access.index)
    .map(({ value }) => value)
    .filter((part) => moves(part) || !mentions(part, blockNames(kernel)));
  if (isChecked || !parts.some(moves) || !parts.some(varies)) return "";

  const hasStride = (part: Expression): boolean => kernel.parameters.some(({ name }) => variablesIn(part).has(name));
  const [first, second, third] = parts.filter((part) => moves(part) || varies(part));
  const position = second ? [first!, second] : operandsOf(first!, "*").filter(varies);
  const isPosition = !third && position.some(moves) && !position.some(hasStride);
  const length = isPosition ? lengthWalked(facts, loop) : undefined;
  const texts = length ? [...position, length].map(({ span }) => sourceOf(facts, span)) : [undefined];
  if (texts.includes(undefined) || mentions(length, blockNames(kernel))) return undefined;
  return `${texts.slice(0, -1).join(" + ")} < ${texts.at(-1)}`;
}
