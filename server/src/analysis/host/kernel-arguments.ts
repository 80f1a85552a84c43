// What passing a value to a kernel means for the host.
import type { Span } from "../../syntax/ir";
import { isCopiedBitwise } from "../interpreter/copying";
import { destroy, needsDestruction } from "../interpreter/objects";
import type { Value } from "../values/value";
import { buffersIn, onlyTarget, type Buffer } from "./buffers";
import { isPossible } from "./evidence";
import type { HostMachine } from "./machine";

/** Stands for the allocator of the host's stand-in for a `__device__` or `__constant__` variable. */
export const SYMBOL = "symbol";

/** Where the buffer comes from, if it is host memory that the GPU cannot reach. */
export function hostOriginOf(m: HostMachine, buffer: Buffer): string | undefined {
  if (buffer.symbol) return SYMBOL;
  return buffer.residence === "host" && !m.registered.has(buffer) ? buffer.allocation?.allocator : undefined;
}

function checkInnerPointers(m: HostMachine, kernel: string, position: number, arg: Value, span: Span): void {
  const buffer = onlyTarget(arg)?.buffer;
  if (buffer?.residence !== "device" || !buffer.hostPointers || !isPossible(m, 1)) return;
  for (const [field, inner] of buffer.hostPointers) {
    if (hostOriginOf(m, inner) === undefined) continue;
    const allocation = inner.allocation?.span;
    m.report({ kind: "inner-host-pointer", span, kernel, position, name: buffer.name, field, allocation });
  }
  // The kernel may replace them.
  buffer.hostPointers = undefined;
}

/** A launch copies its arguments on the host, and destroys the copies when it returns. */
function destroyCopy(m: HostMachine, kernel: string, position: number, arg: Value, span: Span): void {
  const { type } = arg;
  if (type.kind !== "record" || !needsDestruction(m, type) || !isCopiedBitwise(type)) return;
  const declarations = m.program.named(kernel).filter((each) => each.kind === "function");
  const isByValue = declarations.every(({ parameters }) => {
    const declared = parameters[position]?.type;
    return declared?.kind === "named" && declared.name.at(-1)!.text === type.name;
  });
  if (declarations.length > 0 && isByValue) destroy(m, m.newLocal("", type, arg), span);
}

export function passToKernel(m: HostMachine, kernel: string, args: readonly Value[], spans: readonly Span[]): void {
  args.forEach((arg, position) => {
    if (arg.kind === "number") return;
    for (const buffer of buffersIn(arg)) {
      const isKnown = buffer.kernelUses?.some((use) => use.kernel === kernel && use.position === position);
      if (buffer.allocation && !isKnown) (buffer.kernelUses ??= []).push({ kernel, position });
    }
    checkInnerPointers(m, kernel, position, arg, spans[position]!);
    destroyCopy(m, kernel, position, arg, spans[position]!);
  });
}
