// Calls the function that goes with a buffer's allocator.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { MismatchedFree } from "../../analysis/checks/frees";
import { namesIn } from "../../analysis/interpreter/shapes";
import type { Expression, Span, VariableDeclaration } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import type { Fix } from "../finding";
import { allocatorNamed, CALLOC, CUDA_FREE_ASYNC, MALLOC } from "../../analysis/models/allocators";
import { ancestorsOf, expressionAt, functionAt, isNull } from "../support/code";
import { argumentText, fixOf, replace } from "./editing";
import { calledName, isAddressOf, rootOf } from "./expressions";
import { elementOf, isPlainData, plainName, variableNamed, withoutAliases } from "./scope";
import { isInPlainSight } from "./unseen";

/** The free functions take a plain `void*`, to which a pointer to `const` or `volatile` does not convert by itself. */
export function freedPointer(facts: ProgramFacts, text: string, variable: VariableDeclaration | undefined): string {
  const written = variable && elementOf(variable.type);
  const types = written ? [written, elementOf(withoutAliases(facts, written))] : [];
  const cast = variable?.initialiser?.kind === "cast" ? [elementOf(variable.initialiser.type)] : [];
  const isQualified = [...types, ...cast].some((type) => type.kind === "named" && (type.isConst || type.isVolatile));
  return isQualified ? `(void*)${text}` : text;
}

/** Whether the pointer is set only through its address, as CUDA's allocators do, so that no other path differs. */
function hasOneOrigin(facts: ProgramFacts, pointer: Expression, span: Span): boolean {
  const names = namesIn(pointer);
  const owner = functionAt(facts, span);
  if (!owner || owner.parameters.some(({ name }) => names.has(name))) return false;
  const isLocal = descendants(owner).some((node) => node.kind === "variable" && names.has(node.name));
  const nodes = (isLocal ? [owner] : facts.unitOf(span).declarations).flatMap(descendants);
  const allocators = nodes.flatMap((node) => {
    if (node.kind !== "call" || !node.args[0] || ![...namesIn(node.args[0])].some((name) => names.has(name))) return [];
    return (
      allocatorNamed(calledName(node))?.freedBy[0] ??
      (isAddressOf(node.args[0], rootOf(pointer) ?? "") ? undefined : [])
    );
  });
  const isAssigned = nodes.some((node) =>
    node.kind === "variable"
      ? names.has(node.name) && node.initialiser !== undefined && !isNull(node.initialiser)
      : node.kind === "assign" &&
        node.target.kind !== "index" &&
        names.has([...namesIn(node.target)][0] ?? "") &&
        !isNull(node.value),
  );
  return !isAssigned && new Set(allocators).size === 1;
}

export function useMatchingFree({ span, allocator, isInterior }: MismatchedFree, facts: ProgramFacts): Fix | undefined {
  const node = isInterior ? undefined : expressionAt(facts, span);
  const pointer = node?.kind === "delete" ? node.operand : node?.kind === "call" ? node.args[0] : undefined;
  const text = pointer && argumentText(facts, pointer);
  // `cudaFree` takes memory from a pool too, and needs no stream.
  const origin = allocatorNamed(allocator);
  const free = origin?.freedBy.find((each) => each !== CUDA_FREE_ASYNC)?.name;
  const isCuda = origin?.isForGpu === true;
  // `free` gives nothing that a checking macro could take.
  const isStatement = ancestorsOf(facts, span).some((each) => each.kind === "expression" && each.expression === node);
  if (!pointer || !text || !free || !(isCuda || (isStatement && (origin === MALLOC || origin === CALLOC))))
    return undefined;

  const variable = variableNamed(facts, rootOf(pointer), span);
  const isDelete = node?.kind === "delete";
  const element = variable && elementOf(variable.type);
  // `delete` also runs a destructor.
  if (isDelete && element && plainName(element) && !isPlainData(facts, element)) return undefined;
  const isSafe = isCuda && !origin.isPooled && hasOneOrigin(facts, pointer, span) && isInPlainSight(facts, span);
  const argument = isDelete ? freedPointer(facts, text, variable) : text;
  return fixOf(l10n.t("Use {0}", free), isSafe, replace(facts, span, `${free}(${argument})`));
}
