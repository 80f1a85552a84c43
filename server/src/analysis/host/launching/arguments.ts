// Turns a launch's arguments into the values that the kernel sees, under one choice.
import type { Span } from "../../../syntax/ir";
import { asNumber } from "../../interpreter/conversions";
import type { DeviceMemory, PassedBuffer, Quantity } from "../../scenario";
import { CALLERS_ARGUMENT, FROM_CALLER, GUESSED_ARGUMENT, type Basis } from "../../values/basis";
import { Variable } from "../../values/term";
import { elementOf, LONG, sizeOf, VOID } from "../../values/types";
import {
  aggregateFrom,
  LAMBDA,
  numberValue,
  ZEROS,
  type AddressValue,
  type Aggregate,
  type NumberValue,
  type PointerValue,
  type Value,
} from "../../values/value";
import { Buffer, buffersIn, isBuffer, isStandIn } from "../buffers";
import type { Choice } from "./choices";
import { fieldsOf, type Parts } from "./launch-values";
import type { Host } from "../host";
import { fitsGrid } from "./sides";
import { hasSizeOf } from "../units";

/** Stands for the allocator of the host's stand-in for a `__device__` or `__constant__` variable. */
export const SYMBOL = "symbol";

/** Where the buffer comes from, if it is host memory that the GPU cannot reach. */
export function hostOriginOf(m: Host, buffer: Buffer): string | undefined {
  if (buffer.variable?.isSymbol) return SYMBOL;
  return buffer.residence === "host" && !m.registered.has(buffer) ? buffer.allocation?.allocator.name : undefined;
}

function asArgument(basis: Basis): Basis {
  return basis & FROM_CALLER ? basis | CALLERS_ARGUMENT : basis;
}

export class ArgumentWriter {
  readonly buffers = new Map<string, PassedBuffer>();
  private readonly memories = new Map<object, DeviceMemory>();
  private readonly inGrid: ReadonlySet<Variable>;
  private readonly inArguments: ReadonlySet<Variable>;
  private readonly inExtents: ReadonlySet<Variable>;

  constructor(
    private readonly m: Host,
    private readonly parts: Parts,
    private readonly choice: Choice,
  ) {
    const ingredients = (values: readonly NumberValue[]): Set<Variable> =>
      new Set(values.flatMap(({ scalar }) => choice.ingredients(scalar)));
    this.inGrid = ingredients([...parts.grid, ...parts.block]);
    this.inArguments = ingredients(parts.numbers);
    this.inExtents = ingredients(parts.sizes);
  }

  /** Whether the kernel is told all that the amount was computed from. */
  isTied({ scalar }: NumberValue): boolean {
    return this.choice
      .ingredients(scalar)
      .every((variable) => this.inArguments.has(variable) || this.inExtents.has(variable) || variable.origin === "gpu");
  }

  /** A caller's value on which neither the grid nor a buffer rests may be an index into them, and smaller. */
  private isLoose({ scalar }: NumberValue): boolean {
    const isApart = (variable: Variable): boolean =>
      variable.freedom === "parameter" && !this.inGrid.has(variable) && !this.inExtents.has(variable);
    return this.parts.sizes.length > 0 && this.choice.ingredients(scalar).some(isApart);
  }

  /** A caller out of sight may tie its parameters together, so a size counts only if the launch itself uses it. */
  private extentOf(size: NumberValue | undefined): Quantity | undefined {
    const extent = size && this.choice.quantityOf(size);
    if (!extent || extent.value <= 0) return undefined;
    const own = this.choice.ingredients(size.scalar);
    const isUsed = own.every(
      (variable) => this.choice.isFree(variable) && (this.inGrid.has(variable) || this.inArguments.has(variable)),
    );
    // What is typed is tied to nothing.
    const isFree = (variable: Variable): boolean =>
      variable.freedom === "input" && own.every(({ freedom }) => freedom === "input");
    const isGridCovered = [...this.inGrid].every(
      (variable) =>
        this.inExtents.has(variable) ||
        variable.origin === "gpu" ||
        (isFree(variable) && this.inArguments.has(variable)),
    );
    return own.length === 0 || (isUsed && isGridCovered && fitsGrid(own, this.inGrid)) ? extent : undefined;
  }

  private memoryFor(storage: object, passed: PassedBuffer, size?: NumberValue): DeviceMemory {
    let memory = this.memories.get(storage);
    if (!memory) {
      const isGuessed =
        storage instanceof Buffer && storage.exists instanceof Variable && storage.exists.freedom === "parameter";
      const key = `buffer ${this.memories.size}`;
      memory = { name: passed.name, key, space: "global", exists: 1, extent: this.extentOf(size), isGuessed };
      this.memories.set(storage, memory);
      this.buffers.set(memory.key, passed);
    }
    return memory;
  }

  private pointer(value: PointerValue, argument: Span): Value | undefined {
    const buffer = value.memory;
    if (!buffer) return value;
    if (!isBuffer(buffer)) return undefined;
    const { id, name, allocation, element, size } = buffer;
    const offset = this.choice.quantityOf(numberValue(LONG, value.offset));
    const isCounted =
      size &&
      // A grid that is computed with a `sizeof` takes the size for bytes.
      ![size, ...this.parts.grid].some((each) => hasSizeOf(each)) &&
      sizeOf(elementOf(element)) > 1 &&
      this.parts.numbers.some(({ scalar }) => scalar === size.scalar);
    const passed: PassedBuffer = {
      id,
      name,
      allocation: allocation?.span,
      argument,
      hostAllocator: hostOriginOf(this.m, buffer),
      countedSize: isCounted && allocation?.sizeSpan ? { span: allocation.sizeSpan, element } : undefined,
    };
    // Two objects of a class out of sight may look alike and give the same answer, yet each own its memory.
    const storage = this.m.isAnswer(buffer) ? {} : buffer;
    const memory = offset ? this.memoryFor(storage, passed, size) : this.memoryFor({}, passed);
    const type = value.type.to === VOID ? { ...value.type, to: element } : value.type;
    return { kind: "pointer", type, memory, offset: offset?.value ?? 0, basis: asArgument(offset?.basis ?? 0) };
  }

  private address({ place, type }: AddressValue, argument: Span): Value | undefined {
    if (isStandIn(place) || this.m.registered.has(place.cell)) return undefined;
    const memory = this.memoryFor({}, { id: -1, name: place.cell.name, argument, hostAllocator: "" });
    return { kind: "pointer", type, memory, offset: 0, basis: 0 };
  }

  argument(value: Value, span: Span, depth = 0): Value | undefined {
    switch (value.kind) {
      case "number": {
        const known = value.type.isFloat ? { value: NaN, basis: 0 } : this.choice.quantityOf(value);
        return (
          known &&
          numberValue(value.type, known.value, this.isLoose(value) ? GUESSED_ARGUMENT : asArgument(known.basis))
        );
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
}
