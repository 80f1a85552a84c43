import * as l10n from "@vscode/l10n";
import type { Race, Touch } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import type { MemorySpace } from "../../analysis/summary";
import { AXES, AXIS_NAMES, GUESSED_BLOCK, GUESSED_GRID } from "../../analysis/values/basis";
import type { Expression } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import { derivedFrom, mentions, withCallees } from "../fixes/threads";
import { ancestorsOf, expressionAt, isNull } from "./code";
import { premisesOf } from "../severity";
import { deviceFaults, type Description, type Found, type Remark } from "./rule";

export function racesIn(facts: ProgramFacts, space: MemorySpace): Found<Race>[] {
  return deviceFaults(facts, "race").filter(({ fault }) => fault.first.space === space);
}

export function otherAccessRemark(other: Touch, { span }: Touch): Remark | undefined {
  if (other.span === span) return undefined;
  return [
    other.span,
    other.op === "load" ? l10n.t("the other thread reads it here") : l10n.t("the other thread writes it here"),
  ];
}

/** An index, such as `blockIdx.x`, that tells the two threads apart and that the kernel never reads. */
export function ignoredAxis(
  { fault: { first, second }, trial: { kernel } }: Found<Race>,
  facts: ProgramFacts,
): string | undefined {
  const access = expressionAt(facts, first.calls[0] ?? first.span);
  // Threads that all update one counter need no index.
  if (!mentions(access, derivedFrom(kernel, ["threadIdx", "blockIdx"]))) return undefined;
  const nodes = withCallees(facts, kernel).flatMap(descendants);
  const read = nodes.flatMap((node) => (node.kind === "member" ? `${simpleName(node.base)}.${node.member.text}` : []));
  const differing = AXES.flatMap((axis) => [
    ...(first.block[axis] === second.block[axis] ? [] : [`blockIdx.${AXIS_NAMES[axis]}`]),
    ...(first.thread[axis] === second.thread[axis] ? [] : [`threadIdx.${AXIS_NAMES[axis]}`]),
  ]);
  return differing.some((index) => read.includes(index)) ? undefined : differing[0];
}

/** Two stores that stay apart under some other grid or block than the one that was guessed. */
function meetsByShape(
  { fault: { first, second, basis, isGuarded }, trial }: Found<Race>,
  facts: ProgramFacts,
): boolean {
  if (!(basis & (GUESSED_BLOCK | GUESSED_GRID)) || first.op !== "store" || second.op !== "store") return false;
  const indices = derivedFrom(trial.kernel, ["threadIdx", "blockIdx"]);
  const isUpdate = ancestorsOf(facts, first.span).some(
    (node) =>
      node.kind === "update" || (node.kind === "assign" && (node.operator || namesIn(node.value).has(first.array))),
  );
  return (isGuarded && !isUpdate) || mentions(expressionAt(facts, first.calls[0] ?? first.span), indices);
}

/** Every thread tests one value, as it would a flag. Its old and its new value often lead the same way. */
function isTestOfFlag({ fault: { first, second }, trial }: Found<Race>, facts: ProgramFacts): boolean {
  const { op, span } = first;
  if (op !== "load" || second.op !== "store") return false;
  const isTested = ancestorsOf(facts, span).some((node) => node.kind === "if" && contains(node.condition.span, span));
  return isTested && !mentions(expressionAt(facts, span), derivedFrom(trial.kernel, ["threadIdx"]));
}

/** Every thread takes the value into a variable, which only thread 0 goes on to use. */
function isReadForFirstThread({ fault: { first, second } }: Found<Race>, facts: ProgramFacts): boolean {
  const read = [first, second].find(({ op, thread }) => op === "load" && thread.some(Boolean));
  const path = read ? ancestorsOf(facts, read.calls[0] ?? read.span) : [];
  const [owner, variable] = [
    path.findLast(({ kind }) => kind === "function"),
    path.findLast(({ kind }) => kind === "variable"),
  ];
  if (!owner || variable?.kind !== "variable") return false;
  const indices = derivedFrom(owner, ["threadIdx"]);
  const singlesOut = (test: Expression): boolean =>
    test.kind === "binary" &&
    (test.operator === "&&"
      ? singlesOut(test.left) || singlesOut(test.right)
      : test.operator === "==" &&
        isNull(test.right) &&
        /^(name|member)$/.test(test.left.kind) &&
        mentions(test.left, indices));
  const nodes = descendants(owner);
  const alone = nodes.flatMap((node) => (node.kind === "if" && singlesOut(node.condition) ? node.then.span : []));
  const uses = nodes.filter((node) => node.kind === "name" && simpleName(node) === variable.name);
  return uses.length > 0 && uses.every((use) => alone.some((span) => contains(span, use.span)));
}

export function premisesOfRace(race: Found<Race>, facts: ProgramFacts): Description["assumes"] {
  const { reach, dependsOnData, basis } = race.fault;
  if (!dependsOnData && meetsByShape(race, facts)) return ["guessed-shape"];
  if (isTestOfFlag(race, facts) || isReadForFirstThread(race, facts)) return ["read-matters"];
  return [reach === "warp" && "warp-order", dependsOnData && "data", ...premisesOf(basis)];
}
