// Gives a first value to what is added to, and brings a result back.
import * as l10n from "@vscode/l10n";
import { changesIn } from "../../analysis/changes";
import type { UnusedResult } from "../../analysis/checks/results";
import type { UnwrittenInput } from "../../analysis/checks/unwritten";
import type { GarbageUse } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { isPlain, namesIn, simpleName } from "../../analysis/interpreter/shapes";
import type { Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, expressionAt, functionAt, sourceOf } from "../support/code";
import { argumentText, fixOf, insertBeside, statementAt, surround } from "./editing";
import { calledName, rootOf } from "./expressions";
import { variableNamed } from "./scope";

/** Zero is the right start only for a sum. */
function isOnlyAddedTo(owner: IrNode, name: string): boolean {
  const updates = descendants(owner).flatMap((node) => {
    if (node.kind === "update") return rootOf(node.target) === name ? [true] : [];
    if (node.kind === "assign")
      return rootOf(node.target) === name ? [node.operator === "+" || node.operator === "-"] : [];
    const isAtomic = node.kind === "call" && calledName(node).startsWith("atomic") && node.args[0] !== undefined;
    return isAtomic && namesIn(node.args[0]!).has(name) ? [/^atomic(Add|Sub)/.test(calledName(node))] : [];
  });
  return updates.length > 0 && updates.every(Boolean);
}

export function startAtZero({ source }: GarbageUse, facts: ProgramFacts): Fix | undefined {
  if (source.what !== "variable" || !source.isNeverSet) return undefined;
  const path = ancestorsOf(facts, source.span);
  const [owner, variable] = [functionAt(facts, source.span), path.findLast((node) => node.kind === "variable")];
  if (!owner || variable?.type.kind !== "named" || !isOnlyAddedTo(owner, source.name)) return undefined;
  const hasFields = descendants(owner).some((node) => node.kind === "member" && simpleName(node.base) === source.name);
  return fixOf(
    l10n.t("Start {0} at 0", source.name),
    false,
    ...surround(facts, source.span, "", hasFields ? " = {}" : " = 0"),
  );
}

/** The launch's argument and its size in bytes, as they can be written beside the launch. */
function namesAt(facts: ProgramFacts, argument: Span, size: Span | undefined): [string, string] | undefined {
  const [pointer, bytes] = [expressionAt(facts, argument), size && expressionAt(facts, size)];
  const [name, owner] = [pointer && simpleName(pointer), functionAt(facts, argument)];
  if (!size || !name || !owner || !bytes || !isPlain(bytes) || functionAt(facts, size) !== owner) return undefined;
  const { set, updated } = changesIn(owner);
  const isAssigned = (each: string): boolean =>
    updated.has(each) || descendants(owner).some((node) => node.kind === "assign" && simpleName(node.target) === each);
  const isSame = [name, ...namesIn(bytes)].every(
    (each) =>
      variableNamed(facts, each, size) === variableNamed(facts, each, argument) &&
      !(set.has(each) && isAssigned(each)) &&
      !updated.has(each),
  );
  const isPlainLaunch = ancestorsOf(facts, argument).every(
    (node) =>
      node.kind !== "loop" && node.kind !== "range-loop" && (node.kind !== "launch" || node.configuration.length < 4),
  );
  const text = argumentText(facts, bytes);
  return isSame && isPlainLaunch && text ? [name, text] : undefined;
}

export function clearFirst(input: UnwrittenInput, facts: ProgramFacts): Fix | undefined {
  const { span, size, witness, blankSource, hasHostValues } = input;
  const { fault, trial } = witness!;
  const [name, bytes] = namesAt(facts, span, size) ?? [];
  const isSum =
    "touch" in fault.source && fault.source.isUntouched && isOnlyAddedTo(trial.kernel, fault.source.touch.array);
  if (!name || !isSum || blankSource || hasHostValues) return undefined;
  const call = insertBeside(facts, statementAt(facts, span), "before", `cudaMemset(${name}, 0, ${bytes});`);
  return fixOf(l10n.t("Clear {0} before the launch", name), false, ...call);
}

export function copyBack({ span, size, twins: [twin], overwrite }: UnusedResult, facts: ProgramFacts): Fix | undefined {
  const [name, bytes] = namesAt(facts, span, size) ?? [];
  const type = variableNamed(facts, twin!.name, span)?.type;
  const isVector = type?.kind === "named" && type.name.at(-1)!.text === "vector";
  if (!name || !twin!.isForResult || overwrite || !type || sourceOf(facts, span) === undefined) return undefined;
  if (type.kind !== "pointer" && type.kind !== "array" && !isVector) return undefined;
  const copy = `cudaMemcpy(${twin!.name}${isVector ? ".data()" : ""}, ${name}, ${bytes}, cudaMemcpyDeviceToHost);`;
  const title = l10n.t("Copy {0} back into {1}", name, twin!.name);
  return fixOf(title, false, ...insertBeside(facts, statementAt(facts, span), "after", copy));
}
