// Mends a size in bytes.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { WrongEnd } from "../../analysis/checks/transfers";
import type { WrongSize } from "../../analysis/checks/sizes";
import { namesIn } from "../../analysis/interpreter/shapes";
import { BUILT_IN_TYPES } from "../../analysis/values/types";
import type { Span } from "../../syntax/ir";
import type { Fix } from "../finding";
import { ancestorsOf, expressionAt, isSameCode } from "../support/code";
import { wrongSizes } from "../support/sizes";
import { mendEnd } from "./copies";
import { fixOf, operandText, replace, swap } from "./editing";
import { elementOf, plainName, variableNamed } from "./scope";

/** The elements' type as the code at the span can name it. In a template, that is not the type of this one use. */
function elementAt(facts: ProgramFacts, buffer: string, element: string, span: Span): string | undefined {
  const type = variableNamed(facts, buffer, span)?.type;
  const inner = type?.kind === "pointer" ? type.to : type?.kind === "array" ? type.of : undefined;
  const declared = inner && inner === elementOf(inner) ? plainName(inner) : undefined;
  if (declared && declared !== "void") return declared;
  const isGeneric = ancestorsOf(facts, span).some(
    (node) => "templateParameters" in node && node.templateParameters?.length,
  );
  if (!isGeneric && BUILT_IN_TYPES.has(element.replace(/\*+$/, ""))) return element;
  return inner && declared !== "void" ? `*${buffer}` : undefined;
}

export function mendSize(fault: WrongSize | WrongEnd, facts: ProgramFacts): Fix | undefined {
  if (fault.kind === "wrong-end") return mendEnd(fault, facts);
  const { span, name, problem } = fault;
  if (problem.kind === "swapped")
    return fixOf(l10n.t("Swap value and size"), false, ...swap(facts, problem.value, span));
  if (!("element" in problem) || !problem.element) return undefined;
  const place = problem.kind === "count" ? span : problem.sizeof;
  const element = elementAt(facts, name, problem.element, place);
  if (!element) return undefined;
  const unit = `sizeof(${element})`;
  if (problem.kind !== "count") {
    // A variable that holds the size may serve buffers of the other type too.
    const holder = ancestorsOf(facts, place).findLast((node) => node.kind === "variable");
    const size = expressionAt(facts, span);
    const isWhole = place.first === span.first && place.last === span.last;
    const isHeld = holder && size && namesIn(size).has(holder.name);
    return isWhole || (isHeld && element.startsWith("*"))
      ? undefined
      : fixOf(l10n.t("Use {0}", unit), false, replace(facts, place, unit));
  }
  // Mending a copy but not its allocation would make the copy too large.
  const alike = wrongSizes(facts).filter(
    (other) =>
      other.problem.kind === "count" &&
      other.problem.element === problem.element &&
      other.span.chunk === span.chunk &&
      isSameCode(facts, other.span, span),
  );
  const edits = [...new Map(alike.map((other) => [other.span, other.name]))].map(([each, buffer]) => {
    const size = expressionAt(facts, each);
    const [count, own] = [size && operandText(facts, size), elementAt(facts, buffer, problem.element, each)];
    return replace(facts, each, count && own && `${count} * sizeof(${own})`);
  });
  return fixOf(l10n.t("Multiply by {0}", unit), false, ...edits);
}
