// Makes the host wait for the GPU.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import type { MissingSync } from "../../analysis/checks/waits";
import { hasJump } from "../../analysis/interpreter/shapes";
import { contains } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, functionAt } from "../support/code";
import { appendTo, fixOf, insertBeside, statementAt, type Edits } from "./editing";
import { graphCapture, isInPlainSight } from "./unseen";

const WAIT = "cudaDeviceSynchronize();";

/** Outside any loop that holds only the work or only the read, so that it waits once. */
function waitBefore(facts: ProgramFacts, { span, work }: MissingSync): Edits {
  const path = ancestorsOf(facts, span);
  const block =
    path.findLast((node) => node.kind === "block" && contains(node.span, work)) ??
    path.find((node) => node.kind === "block");
  const statement = block?.kind === "block" ? block.statements.find((each) => contains(each.span, span)) : undefined;
  const holdsBoth = !statement || contains(statement.span, work) || !contains(block!.span, work);
  return insertBeside(facts, holdsBoth ? statementAt(facts, span) : { statement, isBare: false }, "before", WAIT);
}

function waitAtEnd(facts: ProgramFacts, { span: launch, work: exit }: MissingSync): Edits {
  const path = ancestorsOf(facts, exit);
  const body = path.find((node) => node.kind === "block");
  const statement = body?.statements.find(({ span }) => contains(span, launch));
  if (statement && !hasJump(statement)) return insertBeside(facts, { statement, isBare: false }, "after", WAIT);
  return path.at(-1) === body
    ? [body && appendTo(facts, body, WAIT)]
    : insertBeside(facts, statementAt(facts, exit), "before", WAIT);
}

export function waitForGpu(fault: MissingSync, facts: ProgramFacts): Fix | undefined {
  const place = fault.reason === "exit" ? fault.work : fault.span;
  // Device code cannot make this call.
  if (functionAt(facts, place)?.space !== "host") return undefined;
  const edits = fault.reason === "exit" ? waitAtEnd(facts, fault) : waitBefore(facts, fault);
  const loop = ancestorsOf(facts, fault.span).findLast((node) => node.kind === "loop");
  // A timer may be meant for the launch alone, and a loop that polls may be talking to the running kernel.
  const isPolling = loop?.condition !== undefined && contains(loop.condition.span, fault.span);
  const isSafe = fault.reason !== "timer" && !isPolling && !graphCapture(facts, place) && isInPlainSight(facts, place);
  return fixOf(l10n.t("Wait for the GPU"), isSafe, ...edits);
}
