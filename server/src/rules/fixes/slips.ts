// Mends of one token or two, where the code shows what was meant.
import * as l10n from "@vscode/l10n";
import type { Refusal } from "../../analysis/checks/refusals";
import type { Misdealt, WrongMask } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import { AXIS_NAMES } from "../../analysis/values/basis";
import type { Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { expressionAt, sourceOf } from "../support/code";
import type { Found } from "../support/rule";
import { fixOf, replace } from "./editing";
import { withoutCasts } from "./expressions";

function isBuiltIn(node: IrNode, variable: string, axis: string): boolean {
  return node.kind === "member" && simpleName(node.base) === variable && node.member.text === axis;
}

/** Only where the kernel computes its index in one declaration, and uses these built-ins nowhere else. */
export function mendIndex({ fault, trial: { kernel, run } }: Found<Misdealt>, facts: ProgramFacts): Fix | undefined {
  const axis = AXIS_NAMES[fault.axis];
  const nodes = descendants(kernel);
  const uses = nodes.filter((node) => isBuiltIn(node, "threadIdx", axis));
  const index = nodes.find((node) => node.kind === "variable" && uses.every((use) => descendants(node).includes(use)));
  const value = index?.kind === "variable" ? index.initialiser : undefined;
  const isOnlyBuiltIns =
    value && [...namesIn(value)].every((name) => name === axis || /^(thread|block|grid)(Idx|Dim)$/.test(name));
  if (
    !isOnlyBuiltIns ||
    uses.length !== 1 ||
    run.synchronises ||
    descendants(value).some(({ kind }) => kind === "number")
  )
    return undefined;
  const text = `blockIdx.${axis} * blockDim.${axis} + threadIdx.${axis}`;
  return fixOf(l10n.t("Use {0}", text), false, replace(facts, value.span, text));
}

export function joinGuard(guard: Span, facts: ProgramFacts): Fix | undefined {
  const node = expressionAt(facts, guard);
  if (node?.kind !== "binary" || sourceOf(facts, guard) === undefined) return undefined;
  const [left, right] = [facts.locate(node.left.span), facts.locate(node.right.span)];
  const start = left.file.text.indexOf(node.operator, left.end);
  const text = node.operator === "||" ? "&&" : "||";
  const edit =
    start >= 0 && start < right.start ? { location: { file: left.file, start, end: start + 2 }, text } : undefined;
  return fixOf(l10n.t("Use {0}", text), false, edit);
}

export function nameAllLanes({ span, isLeftOut, isWholeWarp }: WrongMask, facts: ProgramFacts): Fix | undefined {
  const call = expressionAt(facts, span);
  const mask = call?.kind === "call" ? call.args[0] : undefined;
  if (!isLeftOut || !isWholeWarp || mask?.kind !== "number") return undefined;
  return fixOf(l10n.t("Use {0}", "0xffffffff"), false, replace(facts, mask.span, "0xffffffff"));
}

export function passSymbol({ reason, span }: Refusal, facts: ProgramFacts): Fix | undefined {
  const argument = reason === "not-a-symbol" ? expressionAt(facts, span) : undefined;
  const address = argument && withoutCasts(argument);
  const name = address?.kind === "unary" && address.operator === "&" ? simpleName(address.operand) : undefined;
  return name ? fixOf(l10n.t("Use {0}", name), false, replace(facts, span, name)) : undefined;
}
