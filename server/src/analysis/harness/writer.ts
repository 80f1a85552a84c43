// Which thread stores to an element of a buffer.
import { lastWhere } from "../../source/halving";
import { threadOfLane, type ThreadId } from "../device/trace";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES } from "../values/basis";
import { probe, type Probe, type Started } from "./probe";
import type { Call } from "./subject";

/** Where the blocks' stores lie in no order, this many steps are spent on trying one after another. */
const MOST_STEPS = 300_000;

function writerIn(started: Started, buffer: string, offset: number): ThreadId | undefined {
  const { grid, block } = started.shape;
  const probes = new Map<string, Probe>();
  let steps = 0;
  const at = (index: Dim3): Probe => {
    let known = probes.get(index.join());
    if (!known) {
      probes.set(index.join(), (known = probe(started, index, { target: { buffer, offset } })));
      steps += known.run.steps + volume(block);
    }
    return known;
  };
  const startOf = (index: Dim3): number => Math.min(...(at(index).uses.get(buffer)?.stored ?? []));
  const moved = (index: Dim3, axis: number, to: number): Dim3 => index.with(axis, to) as unknown as Dim3;
  const found = (): ThreadId | undefined => {
    const { writer, run } = [...probes.values()].find((each) => each.writer !== undefined) ?? {};
    return run && { thread: threadOfLane(block, writer!), block: run.blockIndex };
  };

  let index: Dim3 = [0, 0, 0];
  const use = at(index).uses.get(buffer);
  if (use?.atomic || (!use?.isWritten && !at(grid.map((n) => n - 1) as unknown as Dim3).uses.get(buffer)?.isWritten))
    return undefined;
  const axes = AXES.filter((axis) => grid[axis] > 1);
  const seconds = new Map(axes.map((axis) => [axis, startOf(moved(index, axis, 1))]));
  for (const axis of axes.sort((a, b) => seconds.get(b)! - seconds.get(a)!)) {
    const block = lastWhere(0, grid[axis], (each) => startOf(moved(index, axis, each)) <= offset);
    at((index = moved(index, axis, block)));
  }
  for (let next = 0; next < volume(grid) && steps < MOST_STEPS && !found(); next++)
    at([next % grid[0], Math.floor(next / grid[0]) % grid[1], Math.floor(next / (grid[0] * grid[1]))]);
  return found();
}

/** In the last launch that stores there. Undefined where none is found, as when data decides the address. */
export function writerOf(call: Call, buffer: string, offset: number): (ThreadId & { kernel: string }) | undefined {
  for (const started of call.launches.toReversed()) {
    const writer = writerIn(started, buffer, offset);
    if (writer) return { ...writer, kernel: started.execution.kernel.name };
  }
  return undefined;
}
