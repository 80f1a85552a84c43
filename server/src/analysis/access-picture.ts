// One warp's request at one access. It runs the kernel again, since traces are not kept.
import { printSpan } from "../syntax/print";
import { fullestWarp, warpCost } from "./device/costs";
import type { BlockRun } from "./device/execution";
import { startKernel } from "./device/kernel";
import { MAX_BLOCK_THREADS } from "./device/shape";
import { laneCount, threadOfLane, WARP_SIZE, type Access } from "./device/trace";
import type { Trial } from "./facts";
import { innermost, lengthAround, type Inspected } from "./inspected";
import { volume, type Scenario } from "./scenario";
import type { AccessPicture, Dim3, InspectionOptions, Lane } from "./summary";
import { NOT_OWN, UNSIZED } from "./values/basis";
import { inLane } from "./values/lanes";
import { LONG } from "./values/types";
import { numberValue } from "./values/value";

function withArguments({ kernel, case: { scenario } }: Trial, values: Readonly<Record<string, number>> = {}): Scenario {
  const args = kernel.parameters.map(({ name }, i) =>
    Object.hasOwn(values, name) && Number.isSafeInteger(values[name])
      ? numberValue(LONG, values[name]!)
      : scenario.args[i],
  );
  return { ...scenario, args };
}

function laneOf(run: BlockRun, access: Access | undefined, lane: number): Lane {
  const thread = threadOfLane(run.shape.block, lane);
  if (lane >= laneCount(run)) return { thread, state: "absent" };
  if (!access || inLane(access.active, lane) === 0) return { thread, state: "idle" };
  const offset = access.basis & UNSIZED ? NaN : inLane(access.offset, lane);
  return Number.isNaN(offset) ? { thread, state: "unknown" } : { thread, state: "active", offset };
}

function isValidBlock(block: Dim3 | undefined): block is Dim3 {
  return (
    block !== undefined &&
    block.every((extent) => Number.isInteger(extent) && extent > 0) &&
    volume(block) <= MAX_BLOCK_THREADS
  );
}

export function accessPicture(
  { unit, program, trials }: Inspected,
  offset: number,
  options: InspectionOptions = {},
): AccessPicture | undefined {
  const sites = trials.flatMap((trial) => trial.run.costs.map(({ site }) => ({ trial, site })));
  const found = innermost(sites, ({ site }) => lengthAround(unit, site.span, offset));
  if (!found) return undefined;
  const { trial, site } = found;
  const block = isValidBlock(options.block) ? options.block : undefined;
  const { first: run } = startKernel(program, trial.kernel, withArguments(trial, options.arguments), block);
  const access = run.accesses.find(({ span, op }) => span === site.span && op === site.op);
  const warpCount = Math.ceil(laneCount(run) / WARP_SIZE);
  const wanted = Number.isInteger(options.warp) ? options.warp! : access ? fullestWarp(run, access) : 0;
  const warp = Math.max(0, Math.min(wanted, warpCount - 1));
  const cost = access ? warpCost(run, access, warp) : { transactions: 0, ideal: 0 };
  return {
    kind: "access",
    kernel: trial.kernel.name,
    text: printSpan(unit, site.span),
    array: site.array,
    space: site.space,
    op: site.op,
    bytesPerLane: site.size,
    block: run.shape.block,
    blockOrigin: block ? "user" : run.shape.blockBasis & NOT_OWN ? "assumed" : "program",
    warp,
    warpCount,
    arguments: [...run.integers].map(([name, { scalar, basis }]) => ({
      name,
      value: scalar as number,
      origin: Object.hasOwn(options.arguments ?? {}, name) ? "user" : basis & NOT_OWN ? "assumed" : "program",
    })),
    lanes: Array.from({ length: WARP_SIZE }, (_, lane) => laneOf(run, access, warp * WARP_SIZE + lane)),
    transactions: cost?.transactions ?? null,
    ideal: cost?.ideal ?? null,
  };
}
