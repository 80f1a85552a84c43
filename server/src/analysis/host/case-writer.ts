// Writes down a launch under one choice of values, as a scenario that the device analysis can run.
import type { Span } from "../../syntax/ir";
import { WARP_SIZE } from "../device/trace";
import { asNumber } from "../interpreter/conversions";
import type { TemplateValue } from "../interpreter/scope";
import type { DeviceMemory, LaunchCase, PassedBuffer, Quantity, Scenario } from "../scenario";
import type { Dim3 } from "../summary";
import { wrap } from "../values/arithmetic";
import { CALLERS_ARGUMENT, FROM_CALLER, GUESSED_ARGUMENT, type Basis } from "../values/basis";
import type { Scalar } from "../values/scalar";
import { Variable } from "../values/term";
import { elementOf, LONG, sizeOf, VOID } from "../values/types";
import {
  aggregateFrom,
  LAMBDA,
  numberValue,
  partOf,
  ZEROS,
  type AddressValue,
  type Aggregate,
  type NumberValue,
  type PointerValue,
  type Value,
} from "../values/value";
import { buffersIn, isBuffer } from "./buffers";
import { Choice } from "./choices";
import { hostOriginOf } from "./kernel-arguments";
import type { HostMachine } from "./machine";
import { isMultipleOf, roundingOf } from "./rounding";
import { hasSizeOf } from "./units";

export interface LaunchValues {
  /** The condition under which this kernel is the one launched. */
  readonly when: Scalar;
  readonly templateArguments: readonly TemplateValue[];
  readonly grid: Value;
  readonly block: Value;
  readonly sharedBytes?: NumberValue;
  readonly args: readonly Value[];
  readonly argSpans: readonly Span[];
}

const MAX_STRUCT_DEPTH = 2;

export function fieldsOf(value: Aggregate, depth: number): [string, Value][] {
  if (depth > MAX_STRUCT_DEPTH) return [];
  if (value.type.kind !== "record") return [...value.parts];
  return [...value.type.fields].map(([name, { type }]) => [name, partOf(value, name, type)]);
}

/** A choice that leaves a block one thread shows nothing. */
function isLoneByChoice(block: readonly Quantity[]): boolean {
  return block.every(({ value }) => value === 1) && block.some(({ basis }) => basis !== 0);
}

function asArgument(basis: Basis): Basis {
  return basis & FROM_CALLER ? basis | CALLERS_ARGUMENT : basis;
}

/** Builds one case from one choice of values. */
export class CaseWriter {
  private readonly buffers = new Map<string, PassedBuffer>();
  private readonly memories = new Map<object, DeviceMemory>();
  private readonly inGrid: ReadonlySet<Variable>;
  private readonly inArguments: ReadonlySet<Variable>;
  private readonly inExtents: ReadonlySet<Variable>;

  constructor(
    private readonly m: HostMachine,
    private readonly launch: LaunchValues,
    private readonly parts: Parts,
    private readonly choice: Choice,
  ) {
    const ingredients = (values: readonly NumberValue[]): Set<Variable> =>
      new Set(values.flatMap(({ scalar }) => choice.ingredients(scalar)));
    this.inGrid = ingredients([...parts.grid, ...parts.block]);
    this.inArguments = ingredients(parts.numbers);
    this.inExtents = ingredients(parts.sizes);
  }

  private quantity({ scalar, type }: NumberValue): Quantity | undefined {
    const basis = this.choice.basisOf(scalar);
    const value = wrap(this.choice.valueOf(scalar), type);
    return basis & GUESSED_ARGUMENT || Number.isNaN(value) ? undefined : { value, basis };
  }

  /** A caller out of sight may tie its parameters together, so a size counts only if the launch itself uses it. */
  private extentOf(size: NumberValue | undefined): Quantity | undefined {
    const extent = size && this.quantity(size);
    if (!extent || extent.value <= 0) return undefined;
    const own = this.choice.ingredients(size.scalar);
    const isUsed = own.every(
      (variable) => variable.freedom !== "opaque" && (this.inGrid.has(variable) || this.inArguments.has(variable)),
    );
    const isGridCovered = [...this.inGrid].every((variable) => this.inExtents.has(variable));
    return own.length === 0 || (isUsed && isGridCovered) ? extent : undefined;
  }

  private memoryFor(storage: object, passed: PassedBuffer, size?: NumberValue): DeviceMemory {
    let memory = this.memories.get(storage);
    if (!memory) {
      const isSizedByGrid = size && this.parts.grid.some((blocks) => isMultipleOf(size, blocks));
      const key = `buffer ${this.memories.size}`;
      memory = { name: passed.name, key, space: "global", exists: 1, extent: this.extentOf(size), isSizedByGrid };
      this.memories.set(storage, memory);
      this.buffers.set(memory.key, passed);
    }
    return memory;
  }

  private pointer(value: PointerValue, argument: Span): Value | undefined {
    const buffer = value.memory;
    if (!buffer) return value;
    if (!isBuffer(buffer)) return undefined;
    const { id, name, allocation, element } = buffer;
    const offset = this.quantity(numberValue(LONG, value.offset));
    const size = allocation?.size;
    const isCounted =
      size &&
      !hasSizeOf(size) &&
      sizeOf(elementOf(element)) > 1 &&
      this.parts.numbers.some(({ scalar }) => scalar === size.scalar);
    const passed: PassedBuffer = {
      id,
      name,
      allocation: allocation?.span,
      argument,
      hostAllocator: hostOriginOf(this.m, buffer),
      countedSize: isCounted && allocation.sizeSpan ? { span: allocation.sizeSpan, element } : undefined,
    };
    const memory = offset ? this.memoryFor(buffer, passed, size) : this.memoryFor({}, passed);
    const type = value.type.to === VOID ? { ...value.type, to: element } : value.type;
    return { kind: "pointer", type, memory, offset: offset?.value ?? 0, basis: asArgument(offset?.basis ?? 0) };
  }

  private address({ place, type }: AddressValue, argument: Span): Value | undefined {
    if (place.origin || this.m.registered.has(place.cell)) return undefined;
    const memory = this.memoryFor({}, { id: -1, name: place.cell.name, argument, hostAllocator: "" });
    return { kind: "pointer", type, memory, offset: 0, basis: 0 };
  }

  private argument(value: Value, span: Span, depth = 0): Value | undefined {
    switch (value.kind) {
      case "number": {
        const known = value.type.isFloat ? { value: NaN, basis: 0 } : this.quantity(value);
        return known && numberValue(value.type, known.value, asArgument(known.basis));
      }
      case "pointer":
        return this.pointer(value, span);
      case "address":
        return this.address(value, span);
      case "either": {
        const chosen = this.choice.valueOf(value.when) ? value.then : value.otherwise;
        const isHost = buffersIn(value).some(({ residence }) => residence === "host");
        return isHost ? undefined : this.argument(chosen, span, depth);
      }
      case "aggregate": {
        if (value.type.kind === "foreign" && !value.parts.has("#pointer") && !value.parts.has(LAMBDA))
          return this.foreign(value, span, depth);
        const parts = fieldsOf(value, depth).flatMap(([key, part]): [string, Value][] => {
          const known = this.argument(part, span, depth + 1);
          return known ? [[key, known]] : [];
        });
        return aggregateFrom(ZEROS, value.type, "", new Map(parts));
      }
      case "function":
        return depth > 0 ? value : undefined;
    }
  }

  /** A value of unknown type, such as `tensor.size(0)`, is passed as the number that the grid was computed from. */
  private foreign(value: Aggregate, span: Span, depth: number): Value | undefined {
    const number = asNumber(this.m, value);
    return this.choice.ingredients(number.scalar).some((variable) => this.inGrid.has(variable))
      ? this.argument(number, span, depth)
      : undefined;
  }

  write(): LaunchCase {
    const { launch, parts, choice } = this;
    const roundings = parts.grid.map((blocks) => roundingOf(blocks, ({ scalar }) => choice.valueOf(scalar)));
    // Rounding up shows that the code expects any size.
    for (const rounding of roundings) if (rounding?.direction === "up") choice.vouchFor(rounding.dividend.scalar);
    const grid = parts.grid.map((blocks, axis) => {
      const isTied =
        roundings[axis] ||
        choice
          .ingredients(blocks.scalar)
          .every((variable) => this.inArguments.has(variable) || this.inExtents.has(variable));
      return isTied ? this.quantity(blocks) : undefined;
    });
    const block = parts.block.map((extent) => this.quantity(extent));
    // A whole dim3 from elsewhere could have any shape, and the kernel is a better guide to it.
    const isBlockKnown =
      block.every((extent): extent is Quantity => extent !== undefined) &&
      !(parts.block[2]!.scalar instanceof Variable) &&
      !isLoneByChoice(block);
    const templateArguments = launch.templateArguments.map((argument): TemplateValue => {
      if (argument.kind === "type") return argument;
      const known =
        argument.value.kind === "number" && typeof argument.value.scalar === "number" ? argument.value : undefined;
      if (known) return { kind: "value", value: numberValue(known.type, known.scalar) };
      return argument.value.kind === "function" && !argument.value.closure
        ? argument
        : { kind: "value", value: numberValue(LONG, NaN) };
    });
    const scenario: Scenario = {
      templateArguments,
      grid: isBlockKnown ? grid : grid.map((blocks) => (blocks?.value === 1 ? blocks : undefined)),
      block: isBlockKnown
        ? {
            size: block.map(({ value }) => value) as unknown as Dim3,
            basis: block.reduce((all, { basis }) => all | basis, 0),
          }
        : undefined,
      sharedBytes: launch.sharedBytes ? this.quantity(launch.sharedBytes) : { value: 0, basis: 0 },
      rounding: roundings.map((rounding, axis) =>
        rounding && grid[axis] && isBlockKnown
          ? {
              direction: rounding.direction,
              work: rounding.work,
              perBlock: rounding.perBlock,
              hasSpare: rounding.hasSpare,
            }
          : undefined,
      ),
      args: launch.args.map((arg, i) => this.argument(arg, launch.argSpans[i]!)),
    };
    const threads = roundingOf(parts.block[0]!, ({ scalar }) => choice.valueOf(scalar));
    return {
      scenario,
      assumptions: choice.assumptions(),
      buffers: this.buffers,
      divisions: roundings.map((rounding) => rounding?.span),
      blockIsQuotientOf:
        threads && threads.perBlock === grid[0]?.value && threads.perBlock % WARP_SIZE === 0 ? threads.work : undefined,
    };
  }
}

export interface Parts {
  readonly grid: readonly NumberValue[];
  readonly block: readonly NumberValue[];
  readonly numbers: readonly NumberValue[];
  readonly sizes: readonly NumberValue[];
}
