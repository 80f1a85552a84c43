// A kernel's last run and its pinned one, each with its inputs' description and its outputs.
import type { HarnessPlan } from "../../server/src/api";
import { digest, field, readJson } from "../system/stored";
import type { System } from "../system/system";
import type { Made } from "./comparing";
import type { Timing } from "./schema";

export interface KeptRun extends Made {
  readonly createdAt: string;
  readonly gpu?: string;
  readonly timing?: Timing;
}

type Kernel = Pick<HarnessPlan, "file" | "name">;
type Slot = "last" | "pinned";

const VERSION = 1;
const KERNELS_KEPT = 20;

function folderOf({ path, cacheFolder }: System, { file, name }: Kernel, slot: Slot): string {
  return path.join(cacheFolder, "kernels", slot, digest(`${file}\n${name}`));
}

export async function keptRun(system: System, kernel: Kernel, slot: Slot): Promise<KeptRun | undefined> {
  const folder = folderOf(system, kernel, slot);
  const stored = await readJson(system, system.path.join(folder, "run.json"));
  if (field(stored, "version") !== VERSION) return undefined;
  const run = stored as KeptRun;
  return { ...run, outputs: run.outputs.map((name) => system.path.join(folder, name)) };
}

/** The old outputs stay until the new run is whole, since a file's name is its content's. */
export async function keepRun(system: System, run: KeptRun, slot: Slot): Promise<void> {
  const { path, files } = system;
  const folder = folderOf(system, run.plan, slot);
  const outputs = run.outputs.map((file) => path.basename(file));
  for (const [i, name] of outputs.entries()) await files.copy(run.outputs[i]!, path.join(folder, name));
  await files.write(path.join(folder, "run.json"), JSON.stringify({ ...run, version: VERSION, outputs }));
  for (const name of await files.list(folder))
    if (![...outputs, "run.json"].includes(name)) await files.remove(path.join(folder, name));
  if (slot === "pinned") return;
  const all = (await files.list(path.dirname(folder))).map((name) => path.join(path.dirname(folder), name));
  const dated = await Promise.all(all.map(async (each) => ({ each, ms: (await files.stat(each))?.modifiedMs ?? 0 })));
  for (const { each } of dated.sort((a, b) => b.ms - a.ms).slice(KERNELS_KEPT)) await files.remove(each);
}

/** False if the kernel's last run is not the one made at `createdAt`, or left no outputs. */
export async function pinKernelRun(system: System, run: Kernel & { readonly createdAt: string }): Promise<boolean> {
  const last = await keptRun(system, run, "last");
  if (last?.createdAt !== run.createdAt) return false;
  await keepRun(system, last, "pinned");
  return true;
}

export function unpinKernelRun(system: System, kernel: Kernel): Promise<void> {
  return system.files.remove(folderOf(system, kernel, "pinned"));
}

/** When the pinned run was made, if there is one. */
export async function pinnedKernelRun(system: System, kernel: Kernel): Promise<string | undefined> {
  return (await keptRun(system, kernel, "pinned"))?.createdAt;
}
