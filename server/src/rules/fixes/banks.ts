// Pads the rows of a shared tile, so that a column lies in different banks.
import * as l10n from "@vscode/l10n";
import type { CostlyAccess } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { Expression, TypeSyntax, VariableDeclaration } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf } from "../support/code";
import type { Found } from "../support/rule";
import { fixOf, operandText, replace } from "./editing";
import { isAtomic } from "./expressions";

export function canPad({ tile, stride, site }: CostlyAccess): boolean {
  return tile !== undefined && stride === tile.rowBytes && site.size === tile.elementBytes && site.size >= 4;
}

function lengthsOf(type: TypeSyntax): (Expression | undefined)[] {
  return type.kind === "array" ? [type.length, ...lengthsOf(type.of)] : [];
}

/** Code that takes an address in the tile, or passes a part of it on, counts on its layout. */
function isUsedByElement(facts: ProgramFacts, tile: VariableDeclaration): boolean {
  const rank = lengthsOf(tile.type).length;
  const [scope] = ancestorsOf(facts, tile.nameSpan);
  const users = scope?.kind === "function" ? [scope] : facts.unit.declarations;
  return users.flatMap(descendants).every((node) => {
    if (node.kind === "sizeof" || node.kind === "unknown" || node.kind === "unreadable")
      return !facts.unit.tokens(node.span).includes(tile.name);
    if (node.kind !== "name" || simpleName(node) !== tile.name) return true;
    const around = ancestorsOf(facts, node.span).slice(0, -1).reverse();
    const [outer, call] = around.slice(rank);
    const takesAddress = outer?.kind === "unary" && outer.operator === "&" && !isAtomic(call);
    const isReinterpreted = outer?.kind === "cast" && outer.type.kind === "reference";
    return around.slice(0, rank).every(({ kind }) => kind === "index") && !takesAddress && !isReinterpreted;
  });
}

export function padRows({ fault }: Found<CostlyAccess>, facts: ProgramFacts): Fix | undefined {
  const tile = canPad(fault)
    ? ancestorsOf(facts, fault.tile!.name).findLast((node) => node.kind === "variable")
    : undefined;
  const length = tile && isUsedByElement(facts, tile) ? lengthsOf(tile.type).at(-1) : undefined;
  const text = length && operandText(facts, length);
  return fixOf(
    l10n.t("Pad the rows of {0}", fault.site.array),
    false,
    replace(facts, length?.span, text && `${text} + 1`),
  );
}
