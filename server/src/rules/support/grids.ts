import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { LaunchCase } from "../../analysis/scenario";
import { AXES } from "../../analysis/values/basis";
import type { Span } from "../../syntax/ir";
import type { Edit, Fix } from "../finding";
import { expressionAt, fixOf, operandText, replace } from "./editing";

/** Rewrites `n / b` as `(n + b - 1) / b`, and `n >> k` likewise. */
function roundedUp(facts: ProgramFacts, span: Span | undefined): Edit | undefined {
  const division = span && expressionAt(facts, span);
  if (division?.kind !== "binary" || (division.operator !== "/" && division.operator !== ">>")) return undefined;
  const [work, right] = [operandText(facts, division.left), operandText(facts, division.right)];
  if (!work || !right) return undefined;
  const each = division.operator === "/" ? right : `(1 << ${right})`;
  const spare = /^[1-9]\d*$/.test(each) ? String(Number(each) - 1) : `${each} - 1`;
  return replace(facts, span, `(${work} + ${spare}) ${division.operator} ${right}`);
}

/** Along every axis that drops a remainder. */
export function roundUp(facts: ProgramFacts, { divisions, scenario }: LaunchCase, isSafe: boolean): Fix | undefined {
  const short = AXES.filter((axis) => {
    const rounding = scenario.rounding[axis];
    return rounding?.direction === "down" && rounding.work % rounding.perBlock !== 0;
  });
  const spans = new Set(short.map((axis) => divisions[axis]));
  return fixOf(l10n.t("Round the number of blocks up"), isSafe, ...[...spans].map((span) => roundedUp(facts, span)));
}
