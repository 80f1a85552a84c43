// Inline PTX: plain loads and stores, and shared memory as tensor-core code uses it, by 32-bit address, through
// asynchronous copies and matrix loads.
import type { Assembly, Span } from "../../syntax/ir";
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { memoryPlace, strideOf } from "../interpreter/places";
import type { DeviceMemory } from "../scenario";
import type { AccessOperation } from "../summary";
import { inLane, lanesFrom, type DeviceScalar } from "../values/lanes";
import { apply, constantOf } from "../values/scalar";
import { BUILT_IN_TYPES, LONG, pointerTo, UNSIGNED } from "../values/types";
import { numberValue, type PointerValue, type Value } from "../values/value";
import type { DeviceMachine } from "./machine";
import { laneCount, WARP_SIZE, type Access } from "./trace";

/** Each array gets a stretch of addresses larger than any GPU's shared memory. */
const STRETCH = 2 ** 20;
const ROW_BYTES = 16;
/** Every fragment shape has at least this many rows, of at least ROW_BYTES. */
const MATRIX_ROWS = 8;

interface Copy {
  readonly target: PointerValue;
  readonly bytes: number;
  readonly span: Span;
}

/** `ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4 + 16]`, with no predicate. */
const PLAIN_ACCESS =
  /^\s*(ld|st)((?:\.[\w:]+)*?)(?:\.v([248]))?\.[bfsu](\d+)(x2)?\s[^[;]*\[\s*%(\d+)\s*(?:\+\s*(\d+)\s*)?\][^;]*;\s*$/;
const TYPES_BY_SIZE: Readonly<Record<number, string>> = { 1: "char", 2: "short", 4: "int", 8: "int2", 16: "int4" };
/** A function this short only gives the instruction a name, so the access is its caller's. */
const WRAPPER_STATEMENTS = 4;

export function accessInAssembly(
  m: DeviceMachine,
  { code, outputs, span }: Assembly,
  inputs: readonly Value[],
): boolean {
  const [, op, modifiers = "", count = 1, bits, pair, operand, offset = 0] =
    PLAIN_ACCESS.exec(code.replace(/\\[nt]/g, " ")) ?? [];
  const pointer = inputs[Number(operand) - outputs.length];
  const type = BUILT_IN_TYPES.get(TYPES_BY_SIZE[(Number(count) * Number(bits) * (pair ? 2 : 1)) / 8] ?? "");
  if (pointer?.kind !== "pointer" || !type) return false;
  const isOrdered = /volatile|acquire|release|relaxed|mmio/.test(modifiers);
  const { call, declaration } = m.frame!;
  const site = call && declaration.body!.statements.length <= WRAPPER_STATEMENTS ? call : span;
  const target = {
    ...pointer,
    type: pointerTo(type, isOrdered),
    offset: apply("+", LONG, pointer.offset, Number(offset)),
  };
  m.record(op === "ld" ? "load" : "store", memoryPlace(target, type, site));
  return true;
}

export class SharedWindow {
  private readonly arrays: PointerValue[] = [];
  /** Copies in flight, by commit group; the last group is still open. */
  private groups: Copy[][] = [[]];

  constructor(private readonly m: DeviceMachine) {}

  /** `__cvta_generic_to_shared`. */
  addressOf(pointer: Value): Value | undefined {
    if (pointer.kind !== "pointer" || (pointer.memory as DeviceMemory | undefined)?.space !== "shared")
      return undefined;
    let index = this.arrays.findIndex(({ memory }) => memory === pointer.memory);
    if (index < 0) index = this.arrays.push(pointer) - 1;
    return numberValue(UNSIGNED, apply("+", LONG, pointer.offset, (index + 1) * STRETCH), pointer.basis);
  }

  private pointerAt(address: Value | undefined): PointerValue | undefined {
    if (address?.kind !== "number") return undefined;
    const index = Math.floor(inLane(address.scalar as DeviceScalar, 0) / STRETCH) - 1;
    const array = this.arrays[index];
    return array && { ...array, offset: apply("-", LONG, address.scalar, (index + 1) * STRETCH), basis: address.basis };
  }

  private touch(op: AccessOperation, { target, bytes, span }: Copy): Access | undefined {
    const type = BUILT_IN_TYPES.get(`int${bytes / 4}`);
    return type && this.m.record(op, memoryPlace({ ...target, type: pointerTo(type) }, type, span), undefined, true);
  }

  /** `load_matrix_sync` and `store_matrix_sync`, as the corner that every shape covers. */
  touchMatrix(op: AccessOperation, corner: Value | undefined, pitch: Value | undefined, span: Span): void {
    const elements = pitch && constantOf(asNumber(this.m, pitch).scalar);
    if (corner?.kind !== "pointer" || !elements || (corner.memory as DeviceMemory | undefined)?.space !== "shared")
      return;
    const rows = lanesFrom(
      laneCount(this.m.trace),
      (lane) => (lane % MATRIX_ROWS) * elements * strideOf(corner.type.to),
    );
    this.touch(op, { target: { ...corner, offset: apply("+", LONG, corner.offset, rows) }, bytes: ROW_BYTES, span });
  }

  /** A copy may land at any time up to the wait for it, so it counts as a store at both ends. */
  private finishAllBut(latest: number): void {
    for (const copy of this.groups.splice(0, this.groups.length - 1 - latest).flat()) this.touch("store", copy);
  }

  /** `__pipeline_memcpy_async` and the calls that go with it. Says whether it is one of them. */
  callPipeline({ name, span, argSpans }: ForeignCall, [first, , size, ...rest]: readonly Value[]): boolean {
    const { m } = this;
    const constant = (value: Value | undefined): number => (value?.kind === "number" && constantOf(value.scalar)) || 0;
    if (name === "__pipeline_commit") this.groups.push([]);
    else if (name === "__pipeline_wait_prior" && first?.kind === "number" && constantOf(first.scalar) !== undefined)
      this.finishAllBut(constant(first));
    else if (name === "__pipeline_memcpy_async" && first?.kind === "pointer" && rest.length === 0) {
      const copy = { target: first, bytes: constant(size), span: argSpans[0] ?? span };
      const access = m.state.path.active === 1 && !m.state.path.supposition ? this.touch("store", copy) : undefined;
      if (!access) return false;
      m.contents.beginCopy(access);
      this.groups.at(-1)!.push(copy);
    } else return false;
    return true;
  }

  forgetCopies(): void {
    if (this.groups.some((group) => group.length > 0)) this.m.contents.loseOrder();
    this.groups = this.groups.map(() => []);
  }

  run({ code, span }: Assembly, inputs: readonly Value[]): boolean {
    const constantAt = (position: number): number | undefined => {
      const input = inputs.at(position);
      return input?.kind === "number" ? constantOf(input.scalar) : undefined;
    };
    if (code.split(";").filter((instruction) => /\w{2}/.test(instruction)).length > 1) return false;
    if (/cp\.async\.c[ag]\.shared/.test(code)) {
      const target = this.pointerAt(inputs[0]);
      const copy = target && { target, bytes: Number(/\], *(\d+)/.exec(code)?.[1] ?? constantAt(2)), span };
      // With a fourth operand, the source may be shorter than the copy.
      const source = /\],[^,\]]*,[^\]]*$/.test(code) ? undefined : inputs[1];
      if (copy && source?.kind === "pointer") this.touch("load", { ...copy, target: source });
      if (copy) this.touch("store", copy);
      if (copy && this.m.state.path.active === 1) this.groups.at(-1)!.push(copy);
    } else if (code.includes("cp.async.commit_group")) this.groups.push([]);
    else if (/cp\.async\.wait_(all|group)/.test(code)) {
      const isAll = code.includes("wait_all");
      if (isAll) this.groups.push([]);
      this.finishAllBut(isAll ? 0 : Number(/wait_group (\d+)/.exec(code)?.[1] ?? constantAt(0) ?? Infinity));
    } else if (/ldmatrix\S*\.x[124]/.test(code)) {
      const target = this.pointerAt(inputs.at(-1));
      // Only the first 8, 16 or 32 lanes give a row's address.
      const givers = MATRIX_ROWS * Number(/\.x([124])/.exec(code)![1]);
      const offset = lanesFrom(laneCount(this.m.trace), (lane) =>
        inLane((target?.offset ?? NaN) as DeviceScalar, lane - (lane % WARP_SIZE) + (lane % givers)),
      );
      this.m.order("warp");
      if (target) this.touch("load", { target: { ...target, offset }, bytes: ROW_BYTES, span });
      this.m.order("warp");
    } else return false;
    return true;
  }
}
