// Pointers that are given to code out of sight, which may free them or go on using them.
import type { Path } from "../interpreter/state";
import type { Buffer, Loan } from "./buffers";
import type { HostMachine } from "./machine";

export function lend(m: HostMachine, buffers: Iterable<Buffer>, to: string, terms: Loan["terms"]): void {
  for (const buffer of buffers) {
    buffer.isExposed = true;
    if (buffer.allocation) (buffer.loans ??= []).push({ to, terms, path: m.state.path });
  }
}

function leadsTo(earlier: Path, path: Path): boolean {
  let step: Path | undefined = path;
  while (step && step.depth > earlier.depth) step = step.parent;
  return step === earlier;
}

/** A program that uses or frees a buffer after a call shows what that function does with any of its buffers. */
export function learnFrom(m: HostMachine, { loans }: Buffer, act: "use" | "free"): void {
  for (const { to, terms, path } of loans ?? []) {
    if ((act === "free" || terms === "may-free") && leadsTo(path, m.state.path)) m.borrowers.add(to);
  }
}

/** A library's object has been destroyed, and is taken to be the one that kept them. */
export function endLoans(m: HostMachine, library: string): void {
  for (const buffer of m.buffers) buffer.loans &&= buffer.loans.filter(({ to }) => to !== library);
}

/** Whether another may have freed the buffer, or may still need it. */
export function isOnLoan(m: HostMachine, { loans }: Buffer, isProgramEnd: boolean): boolean {
  return loans?.some(({ to, terms }) => !m.borrowers.has(to) && !(isProgramEnd && terms === "keeps")) ?? false;
}
