import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { LaunchCase } from "../../analysis/scenario";
import type { Fix } from "../finding";
import { expressionAt, fixOf, operandText, replace } from "./editing";

/** Rewrites `n / b` as `(n + b - 1) / b`. */
export function roundUp(
  facts: ProgramFacts,
  { divisions, scenario }: LaunchCase,
  axis: number,
  isSafe: boolean,
): Fix | undefined {
  const span = scenario.rounding[axis]?.direction === "down" ? divisions[axis] : undefined;
  const division = span && expressionAt(facts, span);
  if (division?.kind !== "binary" || division.operator !== "/") return undefined;
  const [work, each] = [operandText(facts, division.left), operandText(facts, division.right)];
  const spare = each && /^[1-9]\d*$/.test(each) ? String(Number(each) - 1) : `${each} - 1`;
  return fixOf(
    l10n.t("Round the number of blocks up"),
    isSafe,
    replace(facts, span, work && each && `(${work} + ${spare}) / ${each}`),
  );
}
