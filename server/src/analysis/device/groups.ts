// Cooperative groups: the grid, the block, and tiles of the block.
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { read } from "../interpreter/places";
import { AXES } from "../values/basis";
import { constantOf } from "../values/scalar";
import { INT, UNKNOWN_TYPE } from "../values/types";
import { aggregateFrom, numberValue, valueFrom, type NumberValue, type Value } from "../values/value";
import type { DeviceMachine } from "./machine";
import { WARP_SIZE } from "./trace";

/** A tile is told by its width; these two stand for the rest. */
const BLOCK = 0;
const GRID = -1;

const BUILT_IN_VECTORS = new Map([
  ["thread_index", "threadIdx"],
  ["group_index", "blockIdx"],
  ["block_index", "blockIdx"],
  ["group_dim", "blockDim"],
  ["dim_threads", "blockDim"],
]);

function group(m: DeviceMachine, width: number): Value {
  return aggregateFrom(m.unknown, UNKNOWN_TYPE, "", new Map([["#width", numberValue(INT, width)]]));
}

function widthOf(value: Value | undefined): number | undefined {
  const width = value?.kind === "aggregate" ? value.parts.get("#width") : undefined;
  return width?.kind === "number" ? constantOf(width.scalar) : undefined;
}

export function callGroupFunction(m: DeviceMachine, call: ForeignCall, values: readonly Value[]): Value | undefined {
  const { name, span, receiver, templateArguments } = call;
  if (name === "this_thread_block") return group(m, BLOCK);
  if (name === "this_grid") return group(m, GRID);
  const width = widthOf(receiver && receiver.kind !== "memory" ? read(m, receiver) : values[0]);
  if (width === undefined) return undefined;

  const calculate = (operator: "+" | "*" | "/" | "%", a: NumberValue, b: NumberValue): NumberValue =>
    arithmetic(m, operator, a, b, span);
  const sizeOf = (extents: string): NumberValue =>
    AXES.map((axis) => m.builtIns.part(extents, axis)).reduce((a, b) => calculate("*", a, b));
  const rankOf = (index: string, extents: string): NumberValue => {
    const { block, grid } = m.shape;
    const axes = AXES.filter((axis) => axis === 0 || (index === "threadIdx" ? block : grid)[axis] > 1);
    const outermost = m.builtIns.part(index, axes.pop()!);
    const rank = axes.reduceRight(
      (outer, axis) =>
        calculate("+", calculate("*", outer, m.builtIns.part(extents, axis)), m.builtIns.part(index, axis)),
      outermost,
    );
    // The other axes count as unused, so that an assumed launch stays flat.
    for (const axis of ["y", "z"]) m.trace.builtIns.delete(`${index}.${axis}`);
    return rank;
  };
  const tile = numberValue(INT, width);
  const rank = (): NumberValue => rankOf("threadIdx", "blockDim");

  switch (name) {
    case "tiled_partition": {
      const given = templateArguments[0]?.kind === "value" ? templateArguments[0].value : values[1];
      return group(m, (given && constantOf(asNumber(m, given).scalar)) ?? NaN);
    }
    case "sync":
      if (width > WARP_SIZE) m.onUnseenCode();
      else if (width > 0) m.order("warp");
      else m.barrier(span, width === GRID ? "grid" : "block");
      return valueFrom(m.unknown);
    case "thread_rank":
      if (width === GRID)
        return calculate("+", calculate("*", rankOf("blockIdx", "gridDim"), sizeOf("blockDim")), rank());
      return width === BLOCK ? rank() : calculate("%", rank(), tile);
    case "size":
    case "num_threads":
      if (width === GRID) return calculate("*", sizeOf("gridDim"), sizeOf("blockDim"));
      return width === BLOCK ? sizeOf("blockDim") : tile;
    case "meta_group_rank":
      return calculate("/", rank(), tile);
    case "meta_group_size":
      return calculate("/", sizeOf("blockDim"), tile);
    default:
      if (BUILT_IN_VECTORS.has(name)) return m.foreignName(BUILT_IN_VECTORS.get(name)!);
      m.contents.exposeArguments(call);
      if (!(width > 0 && width <= WARP_SIZE)) m.collectives.release();
      m.order(width > 0 && width <= WARP_SIZE ? "warp" : "block");
      return valueFrom(m.unknown);
  }
}
