// Indices that come from data, and that the kernel's own limit lets run one past their array.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { simpleName } from "../interpreter/shapes";
import { Data } from "../values/lanes";
import type { NumberValue } from "../values/value";
import { siteOf, type LooseLimit } from "./faults";
import type { Trace } from "./trace";

function isEquality(node: IrNode): boolean {
  return node.kind === "binary" && (node.operator === "==" || node.operator === "!=");
}

/** What compares the variable with something, or gives it a value that is held below something. */
function limitsOn(name: string, nodes: readonly IrNode[]): IrNode[] {
  return nodes.flatMap((node): IrNode[] => {
    if (node.kind === "binary")
      return /^[<>]=?$|^[!=]=$/.test(node.operator) && [node.left, node.right].map(simpleName).includes(name)
        ? [node]
        : [];
    if (node.kind === "assign") return simpleName(node.target) === name ? [node.value] : [];
    return node.kind === "variable" && node.name === name && node.initialiser ? [node.initialiser] : [];
  });
}

export function findLooseLimits(kernel: FunctionDeclaration, { accesses, limits }: Trace): LooseLimit[] {
  if (limits.size === 0) return [];
  return accesses.flatMap((access): LooseLimit[] => {
    const { memory, offset, unit, origin, span, array } = access;
    if (!(offset instanceof Data) || memory.extent?.basis !== 0 || origin !== 0) return [];
    const length = memory.extent.value / unit;
    if (![...limits.values()].includes(length)) return [];
    const nodes = descendants(kernel);
    const use = nodes.find(
      (node) => node.kind === "index" && contains(span, node.span) && simpleName(node.base) === array,
    );
    const name = use?.kind === "index" ? simpleName(use.index) : undefined;
    const [limit, ...others] = (name ? limitsOn(name, nodes) : []).filter(
      (node) => limits.get(node.span)! > 0 || isEquality(node),
    );
    const isLoose = limit && others.length === 0 && limits.get(limit.span) === length && limit.span.last < span.first;
    return isLoose ? [{ kind: "loose-limit", site: siteOf(access), limit: limit.span, length, basis: 0 }] : [];
  });
}

export function noteLimit({ limits }: Trace, operator: string, { scalar }: NumberValue, span: Span): void {
  if (typeof scalar !== "number") return;
  if (operator === "<=" || operator === ">" || operator === "min") limits.set(span, scalar);
  else if (operator === "<" || operator === ">=" || operator === "%") limits.set(span, scalar - 1);
}
