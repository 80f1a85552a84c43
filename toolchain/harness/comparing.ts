// Sets the outputs of two calls against each other.
import * as l10n from "@vscode/l10n";
import type { HarnessPlan, PlannedBuffer } from "../../server/src/api";
import type { System } from "../system/system";
import { compareOutputs, type Output } from "./outputs";
import type { KernelRun, OutputCheck } from "./schema";

/** A call that was made, and the files of its outputs. */
export interface Made {
  readonly plan: HarnessPlan;
  readonly outputs: readonly string[];
}

export interface Judging {
  /** Relative, in place of the one that suits each type. */
  readonly tolerance?: number;
  /** The buffers that count, where the others are scratch. By default, all that are written. */
  readonly outputs?: readonly string[];
}

export function writtenBuffers({ buffers }: HarnessPlan): PlannedBuffer[] {
  return buffers.filter(({ isWritten }) => isWritten);
}

export function refuseUnknownOutputs(plan: HarnessPlan, { outputs = [] }: Judging): void {
  const written = writtenBuffers(plan).map(({ path }) => path);
  const unknown = outputs.find((name) => !written.includes(name));
  if (unknown !== undefined)
    throw new Error(
      l10n.t("'{0}' writes no buffer called {1}. It writes: {2}.", plan.name, unknown, written.join(", ") || "-"),
    );
}

export async function loadOutput(
  system: System,
  { plan, outputs }: Made,
  buffer: PlannedBuffer,
): Promise<Output | undefined> {
  const bytes = await system.files.readBytes(outputs[writtenBuffers(plan).indexOf(buffer)] ?? "");
  return bytes && bytes.length >= buffer.count.value * buffer.elementBytes ? { buffer, bytes } : undefined;
}

function shapeOf({ launch }: HarnessPlan): string {
  return [launch?.block, launch?.grid.map(({ value }) => value)].join();
}

/** Buffers belong together if they had the same seed. */
export async function compareCalls(
  system: System,
  actual: Made,
  expected: Made,
  { tolerance, outputs }: Judging,
): Promise<OutputCheck[]> {
  const { reference } = expected.plan;
  const checks: OutputCheck[] = [];
  for (const buffer of writtenBuffers(actual.plan)) {
    const twin = writtenBuffers(expected.plan).find(({ seed }) => seed === buffer.seed);
    const isWanted = (outputs?.length ? outputs : reference?.outputs)?.includes(buffer.path) ?? true;
    if (!twin || !isWanted || buffer.fields.length === 0) continue;
    const [ours, theirs] = await Promise.all([loadOutput(system, actual, buffer), loadOutput(system, expected, twin)]);
    if (!ours || !theirs) throw new Error(l10n.t("The saved contents of {0} are missing or cut short.", buffer.path));
    const isTotal = reference?.result?.buffer === buffer.path && reference.result.kind === "total";
    const mayBeReordered =
      buffer.isSparse && !buffer.isAccumulated && actual.plan.buffers.some((each) => each.isAccumulated);
    const isRegrouped = (buffer.isPerBlock || twin.isPerBlock) && shapeOf(actual.plan) !== shapeOf(expected.plan);
    const comparing = { tolerance, mayBeReordered, isByTotal: isTotal || isRegrouped };
    checks.push(compareOutputs(ours, isTotal ? { ...theirs, count: 1 } : theirs, comparing));
  }
  return checks;
}

/** What a report says of its plan. */
export function describePlan(
  plan: HarnessPlan,
): Pick<
  KernelRun,
  "version" | "createdAt" | "name" | "file" | "line" | "values" | "buffers" | "bytes" | "notes" | "caveat" | "launch"
> {
  const { name, file, line, templateArguments, scalars, buffers, launch } = plan;
  const moved = buffers.map(
    (each) => each.count.value * each.elementBytes * (Number(each.isRead) + Number(each.isWritten)),
  );
  return {
    ...{ version: 1, createdAt: new Date().toISOString(), name, file, line },
    values: [
      ...templateArguments.map(({ name, text, origin }) => ({ name, text, origin, isDerived: false })),
      ...scalars.map(({ path, value, origin, role }) => ({
        name: path.replace("#", ""),
        text: String(value),
        origin,
        isDerived: role === "derived",
      })),
    ],
    buffers: buffers.map(({ path, type, count, isRead, isWritten }) => ({
      name: path,
      type,
      count: count.value,
      isRead,
      isWritten,
    })),
    bytes: buffers.some(({ isSparse }) => isSparse) ? undefined : moved.reduce((sum, each) => sum + each, 0),
    notes: [...plan.notes, ...plan.faults],
    caveat: plan.caveat,
    launch: launch && {
      grid: [launch.grid[0]!.value, launch.grid[1]!.value, launch.grid[2]!.value],
      block: launch.block,
      sharedBytes: launch.sharedBytes,
    },
  };
}

export function refuseMissing({ missing }: HarnessPlan): void {
  if (missing.length > 0)
    throw new Error(
      l10n.t(
        "Warpwise cannot make up {0}. Keep the harness as a file, and fill in the marked place.",
        missing.map(({ path, type }) => `${path} (${type})`).join(", "),
      ),
    );
}
