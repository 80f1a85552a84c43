// Whether a buffer may still be in use after the place where a fix would free it.
import { isStoredByKernel, type Leak } from "../../analysis/checks/leak";
import { definitionsOf, lookUpIn } from "../../analysis/declarations";
import { fatesOf } from "../../analysis/escapes";
import type { ProgramFacts } from "../../analysis/facts";
import { allocatorNamed } from "../../analysis/models/allocators";
import { contains, descendants } from "../../syntax/walk";
import { ancestorsOf } from "../support/code";
import { isAddressOf } from "./expressions";

export function mayBeKept(facts: ProgramFacts, leak: Leak): boolean {
  const { span, name } = leak;
  const unit = facts.unitOf(span);
  // Another stream may still be using memory that goes back to a pool.
  if (leak.isExposed || leak.isStillOwned || allocatorNamed(leak.allocator)?.isPooled) return true;
  if (leak.kernelUses.some((use) => definitionsOf(unit, use.kernel).length === 0) || isStoredByKernel(unit, leak))
    return true;
  const owner = ancestorsOf(facts, span)[0]!;
  // Through its address, even a plain copy can keep the pointer.
  const isCopied = descendants(owner).some(
    (node) => node.kind === "call" && !contains(node.span, span) && node.args.some((arg) => isAddressOf(arg, name)),
  );
  return (
    isCopied ||
    [...fatesOf(lookUpIn(unit), owner, name, span)].some((fate) => fate !== "freed" && fate !== "overwritten")
  );
}
