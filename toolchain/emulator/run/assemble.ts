// From the processes' records to the report's part, with the names that the user gave to memory.
import * as v from "valibot";
import { decode } from "../../../server/src/api";
import { emulatedFindingSchema } from "../../report/schema/emulation";
import { groupBy, sum } from "../../report/statistics";
import type { EmulatedAccess, EmulatedFinding, EmulatedKernel, Emulation, Site } from "../../report/types";
import { field, items } from "../../system/stored";
import type { System } from "../../system/system";
import { allocatedOn, localArrayOn, parameterOf, plainLines, variableOf, type Declared } from "./declarations";
import type { ProcessState } from "./records";

type LinesOf = (site: Site) => Promise<readonly string[]>;
type Fields = Readonly<Record<string, unknown>>;

interface Memory {
  readonly space: string;
  readonly bytes: number;
  readonly allocation?: number;
  readonly name?: string;
  /** The kernel's parameters that point at its very start. */
  readonly startedBy?: readonly number[];
  readonly allocatedAt?: Site;
}

function sourceLines(system: System): LinesOf {
  const known = new Map<string, Promise<string[]>>();
  const read = async (file: string): Promise<string[]> => {
    try {
      return plainLines(decode((await system.files.readBytes(file)) ?? new Uint8Array()).text);
    } catch {
      return [];
    }
  };
  return ({ file }) => known.get(file) ?? known.set(file, read(file)).get(file)!;
}

async function parameterNamed(
  linesOf: LinesOf,
  kernel: EmulatedKernel | undefined,
  index: number | undefined,
): Promise<Declared | undefined> {
  if (!kernel?.site || index === undefined) return undefined;
  return parameterOf(await linesOf(kernel.site), kernel.site.line, kernel.name, index);
}

/** Offsets count from a block's start, so a parameter that points further in cannot lend its name. */
async function declarationOf(
  linesOf: LinesOf,
  memory: Memory,
  site?: Site,
  kernel?: EmulatedKernel,
): Promise<Declared | undefined> {
  const { name, space, bytes, startedBy, allocatedAt } = memory;
  if (name) return site && variableOf(await linesOf(site), site.line, name, bytes);
  if (space === "local") return site && localArrayOn(await linesOf(site), site.line, bytes);
  const parameters = await Promise.all(items(startedBy).map((index) => parameterNamed(linesOf, kernel, Number(index))));
  const text = site ? ((await linesOf(site))[site.line - 1] ?? "") : "";
  const parameter =
    parameters.find((each) => each && text.split(/\W+/).includes(each.name)) ?? parameters.find(Boolean);
  return parameter ?? (allocatedAt && allocatedOn(await linesOf(allocatedAt), allocatedAt.line));
}

async function findingOf(
  linesOf: LinesOf,
  kernels: readonly EmulatedKernel[],
  record: Fields,
): Promise<EmulatedFinding> {
  const fields = { ...(record.fault as Fields | undefined), ...record };
  const kernel = kernels.find(({ name }) => name === record.kernel);
  const parts = [fields, ...items(field(fields, "waits"))].map((part) => ({
    holder: (field(part, "access") ?? part) as { object?: Memory },
    site: field(part, "site") as Site | undefined,
  }));
  // The origin is that of the first memory that the finding names.
  const first = parts.find(({ holder }) => holder.object)?.holder.object;
  for (const { holder, site } of parts) {
    if (!holder.object) continue;
    const origin = holder.object.allocation === first?.allocation ? (record.origin as Memory | undefined) : undefined;
    const memory = { ...holder.object, ...origin };
    holder.object = { ...memory, ...(await declarationOf(linesOf, memory, site, kernel)) };
  }
  return v.parse(emulatedFindingSchema, fields);
}

async function accessesOf(linesOf: LinesOf, kernel: ProcessState["kernels"][number]): Promise<EmulatedAccess[]> {
  // The maths library reads tables of its own, which the user cannot lay out.
  const own = kernel.accesses.filter(({ each }) => !each.object.name?.startsWith("__cudart_"));
  const each = own.map(async ({ each: { object, ...count }, launches }) => ({
    ...count,
    kernel: kernel.name,
    name: object.name ?? (await parameterNamed(linesOf, kernel, object.parameter))?.name,
    requests: count.requests * launches,
    transactions: count.transactions * launches,
    ideal: count.ideal * launches,
  }));
  return Promise.all(each);
}

/** One row for each key, with the given fields added up. */
function merged<Row extends Record<Summed, number>, Summed extends string>(
  rows: readonly Row[],
  keyOf: (row: Row) => unknown,
  summed: readonly Summed[],
): Row[] {
  return groupBy(rows, (row) => JSON.stringify(keyOf(row))).map((group) => ({
    ...group[0]!,
    ...Object.fromEntries(summed.map((name) => [name, sum(group.map((row) => row[name]))])),
  }));
}

export async function assembleEmulation(
  system: System,
  states: readonly ProcessState[],
  limitBytes: number,
): Promise<Emulation> {
  const linesOf = sourceLines(system);
  const recorded = states.flatMap((state) => state.kernels);
  const kernels = recorded.map(({ name, site, launchSite, grid, block, launches, blocks, threads }) => ({
    name,
    site,
    launchSite,
    grid,
    block,
    launches,
    blocks,
    threads,
  }));
  const accesses = (await Promise.all(recorded.map((kernel) => accessesOf(linesOf, kernel)))).flat();
  const records = states.flatMap(({ findings }) => findings);
  const findings = await Promise.all(records.map((record) => findingOf(linesOf, kernels, record)));
  // One line may allocate by many call stacks.
  const leaks = merged(
    findings.filter((finding) => finding.kind === "leak"),
    ({ site, object }) => [site, object.memory],
    ["count", "bytes"],
  );
  return {
    kernels: merged(kernels, ({ name, site }) => [name, site], ["launches", "blocks", "threads"]),
    copies: merged(
      states.flatMap(({ copies }) => copies),
      ({ direction, site }) => [direction, site],
      ["count", "bytes"],
    ),
    accesses: merged(accesses, (row) => [row.kernel, row.site, row.space, row.operation, row.name], [
      "requests",
      "transactions",
      "ideal",
    ]),
    findings: [...findings.filter(({ kind }) => kind !== "leak"), ...leaks],
    peakBytes: Math.max(0, ...states.map(({ peakBytes }) => peakBytes)),
    limitBytes,
    interrupted: states.find(({ interrupted }) => interrupted)?.interrupted,
    isComplete: states.every(({ isComplete }) => isComplete),
  };
}
