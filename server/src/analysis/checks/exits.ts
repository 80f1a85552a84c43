// The ways out of a function.
import type { FunctionDeclaration } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { GUESS } from "../guesses";
import type { Buffer } from "../host/buffers";
import type { Effect } from "../host/effects";
import { failedStatus, restsOnOpaque } from "../host/evidence";
import type { Host } from "../host/host";
import type { Frame } from "../interpreter/machine";
import { needsDestruction } from "../interpreter/objects";
import { onceEach } from "../../source/remembering";
import { namesIn } from "../interpreter/shapes";
import { conditionsOf } from "../interpreter/state";
import { Variable, variablesOf, type Operand } from "../values/term";

export function isLastExit({ from, exit }: Effect<"return">): boolean {
  return !exit || exit === from.declaration.body!.statements.at(-1)?.span;
}

export function endsProgram(m: Host, { from }: Effect<"return">): boolean {
  return !from.caller && m.isWholeProgram;
}

/** `main` giving up is as good as `exit`. */
export function givesUp(m: Host, effect: Effect<"return">): boolean {
  const result = m.state.get(effect.from.result);
  return endsProgram(m, effect) && !isLastExit(effect) && result?.kind === "number" && result.scalar !== 0;
}

/** The allocation has most likely failed, going by `if (!check(cudaMalloc(…)))`, or by the last error just after it. */
export function followsVerdictOn(m: Host, { path, number }: Effect<"return">, buffer: Buffer): boolean {
  const last = m.history.findLast((effect) => effect.number !== number && effect.kind !== "error-check");
  const status = failedStatus(path.condition);
  if (status && last?.kind === "allocate" && last.buffer === buffer) return true;
  const statuses: readonly unknown[] = variablesOf(buffer.exists as Operand);
  return variablesOf(path.condition as Operand).some(({ origin }) => statuses.includes(origin));
}

/** Whether an error code, or what a function out of sight made of one, decides that this exit is taken. */
export function turnsOnStatus({ path }: Effect<"return" | "throw">): boolean {
  return variablesOf(path.condition as Operand).some(
    ({ freedom, origin }) => freedom === "status" || (origin instanceof Variable && origin.freedom === "status"),
  );
}

const hasTry = onceEach((declaration: FunctionDeclaration) =>
  descendants(declaration).some(({ kind }) => kind === "try"),
);

function mayBeCaught(m: Host, { caller }: Frame): boolean {
  return caller ? hasTry(caller.declaration) || mayBeCaught(m, caller) : !m.isWholeProgram;
}

/** Few programs mean to go on after a call into CUDA, or into one of its libraries, has failed. */
function followsFailedCall({ from: { declaration }, span: exit, path }: Effect<"throw">): boolean {
  const testsStatus = (node: IrNode): boolean =>
    node.kind === "if" &&
    [...namesIn(node.condition)].some(GUESS.meansSuccess) &&
    descendants(node).some(({ span }) => span === exit);
  const variables = variablesOf(path.condition as Operand);
  return variables.some(({ freedom }) => freedom === "status") || descendants(declaration).some(testsStatus);
}

/** Whether the program is shown to go on after it, with nothing tidied. It is not followed to a handler. */
export function isBareThrow(m: Host, effect: Effect<"throw">): boolean {
  const { from, path } = effect;
  if (hasTry(from.declaration) || !mayBeCaught(m, from)) return false;
  // Many a `throw` guards against what cannot happen, so it takes a witness that this one is reached.
  if (conditionsOf(path).some(restsOnOpaque) || followsFailedCall(effect)) return false;
  return !m.state.stack.slice(from.stackBase, m.stackSize).some((value) => value && needsDestruction(m, value.type));
}
