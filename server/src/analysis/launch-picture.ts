// A launch's grid, laid over its data.
import type { VariableDeclaration } from "../syntax/ir";
import { runBlock } from "./device/execution";
import { bufferPictures } from "./buffer-picture";
import { startKernel } from "./device/kernel";
import { FIRST_BLOCK } from "./device/shape";
import type { Trial } from "./facts";
import { assumptionsOf, innermost, lengthAround, type Inspected } from "./inspected";
import type { LaunchPicture, Remainder } from "./summary";
import { AXES, blockAxis, GUESSED, type Axis } from "./values/basis";
import { inLane, type DeviceScalar } from "./values/lanes";
import type { Cell, NumberValue } from "./values/value";

/** Whether some index that starts at a block's place in the grid moves on by the whole grid. */
function stridesOverGrid({ program }: Inspected, trial: Trial, axis: Axis): boolean {
  const { execution, first } = startKernel(program, trial.kernel, trial.case.scenario);
  const threads = first.shape.grid[axis] * first.shape.block[axis];
  const declared = new Map<Cell, VariableDeclaration>();
  const latest = new Map<VariableDeclaration, NumberValue>();
  const ofFirstThread = ({ scalar }: NumberValue): number => inLane(scalar as DeviceScalar, 0);
  let strides = false;
  runBlock(execution, first.shape, FIRST_BLOCK, (m) => {
    m.onDeclare = (declaration, cell) => declared.set(cell, declaration);
    m.watch = (cell, value) => {
      const variable = declared.get(cell);
      if (!variable || value.kind !== "number") return;
      const before = latest.get(variable);
      if (before && before.basis & blockAxis(axis))
        strides ||= ofFirstThread(value) - ofFirstThread(before) === threads;
      latest.set(variable, value);
    };
  });
  return strides;
}

/** Only what the analysis reports as a fault is called missed, so that the picture and Problems agree. */
function remainderAlong(inspected: Inspected, trial: Trial, axis: Axis): Remainder {
  if (trial.run.faults.some((fault) => fault.kind === "short-grid" && fault.axis === axis)) return "missed";
  return stridesOverGrid(inspected, trial, axis) ? "looped" : "unknown";
}

export function launchPicture(inspected: Inspected, offset: number): LaunchPicture | undefined {
  const { unit, trials } = inspected;
  const trial = innermost(trials, ({ launch }) => (launch ? lengthAround(unit, launch.span, offset) : Infinity));
  if (!trial || [trial.run.shape.blockBasis, ...trial.run.shape.gridBasis].some((basis) => basis & GUESSED))
    return undefined;
  const { shape, limits } = trial.run;
  const { rounding, sharedBytes } = trial.case.scenario;
  const threadsAlong = (axis: Axis): number => shape.grid[axis] * shape.block[axis];
  const dataAlong = (axis: Axis): number | null => {
    const work = rounding[axis]?.perBlock === shape.block[axis] ? rounding[axis].work : undefined;
    return limits[axis] ?? work ?? (threadsAlong(axis) === 1 ? 1 : null);
  };
  return {
    kind: "launch",
    kernel: trial.kernel.name,
    grid: shape.grid,
    block: shape.block,
    sharedBytes: sharedBytes?.value,
    data: [dataAlong(0), dataAlong(1), dataAlong(2)],
    remainder: AXES.map((axis) =>
      (dataAlong(axis) ?? 0) > threadsAlong(axis) ? remainderAlong(inspected, trial, axis) : null,
    ),
    assumptions: assumptionsOf(trial),
    buffers: bufferPictures(inspected.surroundings, trial),
  };
}
