// `threadIdx`, `blockIdx`, `blockDim` and `gridDim`, for one block.
import { LRUCache } from "lru-cache";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXIS_NAMES, blockAxis, threadAxis, type Axis } from "../values/basis";
import { lanesFrom, type Lanes } from "../values/lanes";
import { DIM3, INT, UNSIGNED } from "../values/types";
import { numberValue, valueFrom, type Aggregate, type NumberValue, type Value } from "../values/value";
import type { Trace } from "./trace";
import { UNKNOWN_DATA } from "./unknowns";

const VARIABLES: ReadonlySet<string> = new Set(["threadIdx", "blockIdx", "blockDim", "gridDim"]);
const KEPT_BLOCK_SHAPES = 32;

const threadIndices = new LRUCache<string, (number | Lanes)[]>({ max: KEPT_BLOCK_SHAPES });

function threadIndicesOf(block: Dim3): (number | Lanes)[] {
  const along = (extent: number, stride: number): number | Lanes =>
    extent > 1 ? lanesFrom(volume(block), (lane) => Math.floor(lane / stride) % extent) : 0;
  const [x, y, z] = block;
  let indices = threadIndices.get(block.join());
  if (!indices) threadIndices.set(block.join(), (indices = [along(x, 1), along(y, x), along(z, x * y)]));
  return indices;
}

export class BuiltIns {
  readonly threadIndex: readonly (number | Lanes)[];
  private readonly vectors = new Map<string, Aggregate>();

  constructor(private readonly trace: Trace) {
    this.threadIndex = threadIndicesOf(trace.shape.block);
  }

  /** Notes in the trace that it was read. */
  part(variable: string, axis: Axis): NumberValue {
    const { shape, blockIndex, builtIns } = this.trace;
    const { grid, block, gridBasis, blockBasis } = shape;
    builtIns.add(`${variable}.${AXIS_NAMES[axis]}`);
    if (variable === "threadIdx") return numberValue(UNSIGNED, this.threadIndex[axis]!, blockBasis | threadAxis(axis));
    if (variable === "blockIdx") return numberValue(UNSIGNED, blockIndex[axis], gridBasis[axis] | blockAxis(axis));
    return variable === "blockDim"
      ? numberValue(UNSIGNED, block[axis], blockBasis)
      : numberValue(UNSIGNED, grid[axis], gridBasis[axis]);
  }

  named(variable: string): Aggregate | undefined {
    let vector = this.vectors.get(variable);
    if (vector || !VARIABLES.has(variable)) return vector;
    const read: NumberValue[] = [];
    const part = (key: string): Value => {
      const axis = (AXIS_NAMES as readonly string[]).indexOf(key);
      return axis < 0 ? valueFrom(UNKNOWN_DATA, INT) : (read[axis] ??= this.part(variable, axis as Axis));
    };
    this.vectors.set(variable, (vector = { kind: "aggregate", type: DIM3, parts: new Map(), rest: { part } }));
    return vector;
  }
}
