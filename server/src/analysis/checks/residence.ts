// Memory that is used on the wrong side: the device's by the host, or the host's through a struct on the device.
import type { Expression, FunctionDeclaration, Span } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { definitionsOf } from "../declarations";
import { pointerUsedBy } from "../escapes";
import { isBuffer, onlyTarget, type Buffer } from "../host/buffers";
import type { Effect, Listener } from "../host/effects";
import { isPossible } from "../host/evidence";
import type { Host } from "../host/host";
import { hostOriginOf } from "../host/launching/arguments";
import { Marks } from "../host/ledgers";
import { containerOf, contentsOf } from "../interpreter/places";
import { simpleName } from "../interpreter/shapes";
import type { Value } from "../values/value";
import type { Check, Report } from "./check";
import type { KernelUse } from "./custody";

export interface DevicePointerOnHost {
  readonly kind: "device-pointer-on-host";
  readonly span: Span;
  readonly name: string;
  readonly allocation?: Span;
  /** It is a `__device__` or `__constant__` variable. */
  readonly isSymbol: boolean;
}

/** A struct or a table went to the device with a pointer to host memory in it, and a kernel is given it. */
export interface InnerHostPointer extends KernelUse {
  readonly kind: "inner-host-pointer";
  /** The launch's argument. */
  readonly span: Span;
  readonly name: string;
  /** Empty for the elements of a table. */
  readonly field: string;
  readonly allocation?: Span;
}

type Misplaced = DevicePointerOnHost | InnerHostPointer;
/** Pointers to ordinary host memory, by field. */
type HostPointers = ReadonlyMap<string, Buffer>;

/** Stands for the field, where the pointers are a table's elements. */
const ELEMENTS = "";

function hostBufferIn(value: Value): Buffer | undefined {
  return value.kind === "pointer" && isBuffer(value.memory) && value.memory.residence === "host"
    ? value.memory
    : undefined;
}

/**
 * Where a kernel goes through a pointer that it loads from its argument, if it never replaces that pointer.
 * @param field Empty for the elements of a table.
 */
export function useOfInnerPointer(kernel: FunctionDeclaration, position: number, field: string): IrNode | undefined {
  const name = kernel.parameters[position]?.name;
  const isElement = (node: Expression): boolean => {
    const base = pointerUsedBy(node);
    return name !== undefined && base !== undefined && simpleName(base) === name;
  };
  const isInner = (node: Expression | undefined): boolean => {
    if (node?.kind !== "member") return node !== undefined && !field && isElement(node);
    return node.member.text === field && isElement(node.isArrow ? node : node.base);
  };
  const nodes = descendants(kernel);
  const isReplaced = nodes.some((node) => node.kind === "assign" && isInner(node.target));
  return isReplaced ? undefined : nodes.find((node) => isInner(pointerUsedBy(node)));
}

function start(m: Host, report: Report<Misplaced>): Listener {
  const inside = new Map<Buffer, HostPointers | undefined>();
  /** The host has a variable of its own under a symbol's name, and some programs knowingly keep a value there. */
  const written = new Marks<Buffer>(m);
  /** Using one of these is another fault. */
  const freed = new Marks<Buffer>(m);

  function hostPointersAt(source: Value): HostPointers | undefined {
    if (source.kind !== "address") return [onlyTarget(source)].map((target) => target && inside.get(target.buffer))[0];
    const whole = source.place.isPunned ? undefined : contentsOf(m, containerOf(source.place));
    if (whole?.kind !== "aggregate") return undefined;
    const isArray = whole.type.kind === "array";
    const found = [...whole.parts].flatMap(([key, part]) => {
      const buffer = hostBufferIn(part);
      return buffer ? [[isArray ? ELEMENTS : key, buffer] as const] : [];
    });
    return isArray && found.length < whole.parts.size ? undefined : new Map(found);
  }

  function access({ kind, buffer, span, frame }: Effect<"read" | "write">): void {
    const { name, residence, allocation, variable } = buffer;
    if (variable?.isSymbol && kind === "write") written.add(buffer);
    const isSymbol =
      variable?.isSymbol === true &&
      !variable.isMirrored &&
      !written.has(buffer) &&
      frame?.declaration.space === "host";
    if ((residence === "device" || isSymbol) && !freed.has(buffer) && isPossible(m, 1))
      report({ kind: "device-pointer-on-host", span, name, allocation: allocation?.span, isSymbol });
  }

  function passToKernel(kernel: string, position: number, buffer: Buffer | undefined, span: Span): void {
    const pointers = buffer?.residence === "device" && inside.get(buffer);
    if (!pointers || pointers.size === 0 || !isPossible(m, 1)) return;
    for (const [field, inner] of pointers) {
      const allocation = inner.allocation?.span;
      if (hostOriginOf(m, inner) !== undefined)
        report({ kind: "inner-host-pointer", span, kernel, position, name: buffer.name, field, allocation });
    }
    // The kernel may replace them.
    inside.delete(buffer);
  }

  return {
    read: access,
    write(effect) {
      const { buffer: table, stored } = effect;
      access(effect);
      if (table.residence !== "host" || stored?.type.kind !== "pointer") return;
      const row = table.element.kind === "pointer" && !table.contents ? hostBufferIn(stored) : undefined;
      inside.set(table, row && new Map([[ELEMENTS, row]]));
    },
    overwrite({ target: { buffer, pointer, when }, source }) {
      if (buffer.variable?.isSymbol) written.add(buffer);
      inside.delete(buffer);
      if (source && buffer.residence === "device" && pointer.offset === 0 && when === 1)
        inside.set(buffer, hostPointersAt(source));
    },
    free: ({ target: { buffer } }) => buffer.residence === "device" && freed.add(buffer),
    launch: ({ launch, args, argSpans }) =>
      args.forEach((arg, i) => passToKernel(launch.kernel.at(-1)!, i, onlyTarget(arg)?.buffer, argSpans[i]!)),
  };
}

/** OpenACC and OpenMP can run a part of a host function on the GPU. */
function mayBeOffloaded(unit: TranslationUnit, access: Span): boolean {
  const owner = unit.hostDeclarations.find(({ span }) => contains(span, access));
  const { file, start } = unit.locate(access);
  const before = owner ? file.text.slice(unit.locate(owner.span).start, start) : "";
  return /^\s*#\s*pragma\s+(acc\s+(parallel|kernels|serial)|omp\s+target)\b/m.test(before);
}

export const residence: Check<Misplaced> = {
  start,
  isSame: (a, b) => a.kind !== "inner-host-pointer" || b.kind !== "inner-host-pointer" || a.field === b.field,
  confirm(fault, { unit }) {
    if (fault.kind !== "inner-host-pointer") return !mayBeOffloaded(unit, fault.span);
    const kernels = definitionsOf(unit, fault.kernel);
    return kernels.length > 0 && kernels.every((kernel) => useOfInnerPointer(kernel, fault.position, fault.field));
  },
};
