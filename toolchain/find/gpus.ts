import * as l10n from "@vscode/l10n";
import { variable } from "../system/environment";
import { excerpt, probe } from "../system/probe";
import { findProgram, pathFolders } from "../system/search";
import { digest, items, readJson } from "../system/stored";
import type { System } from "../system/system";
import { askDriver, hasDriverLibrary } from "./driver-query";
import { classifyFailure, parseCudaCeiling, parseGpus, parseProcesses, PROCESS_FIELDS } from "./nvidia-smi";
import type { Explanation, Gpu, GpuProcess, GpuQuery } from "./types";

export const WSL_DRIVER_FOLDER = "/usr/lib/wsl/lib";

const FIELDS = [
  "index",
  "uuid",
  "driver_version",
  "compute_cap",
  "memory.total",
  "memory.used",
  "utilization.gpu",
  "temperature.gpu",
  "power.draw",
  "name",
];
const ESSENTIAL_FIELDS = ["index", "driver_version", "name"];

export function findNvidiaSmi(system: System): Promise<string | undefined> {
  const usual =
    system.platform === "windows"
      ? [
          `${variable(system, "SystemRoot") ?? "C:\\Windows"}\\System32`,
          `${variable(system, "ProgramFiles") ?? "C:\\Program Files"}\\NVIDIA Corporation\\NVSMI`,
        ]
      : [WSL_DRIVER_FOLDER, "/usr/bin", "/usr/local/nvidia/bin"];
  return findProgram(system, "nvidia-smi", [...pathFolders(system), ...usual]);
}

export async function queryGpus(system: System, signal?: AbortSignal): Promise<GpuQuery> {
  const smi = await findNvidiaSmi(system);
  if (smi) {
    const query = await queryFields(system, smi, FIELDS, signal);
    return query.kind === "ok" ? { ...query, gpus: await withCudaOrder(system, query.gpus, signal) } : query;
  }
  const answer = (await hasDriverLibrary(system)) ? await askDriver(system, signal) : undefined;
  return answer ? { kind: "ok", gpus: answer.gpus } : { kind: "unavailable", problem: "absent", detail: "" };
}

function areAlike(gpus: readonly Gpu[]): boolean {
  return new Set(gpus.map(({ name }) => name)).size <= 1;
}

/** The order is kept for each set of GPUs, because asking the driver wakes them all. */
async function withCudaOrder(system: System, gpus: readonly Gpu[], signal?: AbortSignal): Promise<readonly Gpu[]> {
  if (areAlike(gpus)) return gpus;
  const file = system.path.join(
    system.cacheFolder,
    "driver",
    `order-${digest(gpus.map(({ uuid }) => uuid).join())}.json`,
  );
  const stored = items(await readJson(system, file));
  const order = stored.length > 0 ? stored : ((await askDriver(system, signal))?.gpus.map(({ uuid }) => uuid) ?? []);
  if (!gpus.every(({ uuid }) => order.includes(uuid))) return gpus;
  if (order !== stored) await system.files.write(file, JSON.stringify(order)).catch(() => {});
  return gpus.map((gpu) => ({ ...gpu, cudaIndex: order.indexOf(gpu.uuid) }));
}

async function queryFields(
  system: System,
  smi: string,
  fields: readonly string[],
  signal?: AbortSignal,
): Promise<GpuQuery> {
  const answer = await probe(system, smi, [`--query-gpu=${fields.join(",")}`, "--format=csv"], { signal });
  const detail = excerpt(answer.output || answer.stderr);
  if (answer.outcome === "timed-out") return { kind: "unavailable", problem: "hung", detail };

  // One field that this driver does not know fails the whole query.
  const unknown = /Field "([\w.]+)" is not a valid field/.exec(answer.output)?.[1];
  if (unknown || answer.exitCode === 2) {
    const fewer = unknown ? fields.filter((name) => name !== unknown) : ESSENTIAL_FIELDS;
    if (fewer.length < fields.length) return queryFields(system, smi, fewer, signal);
  }

  const { gpus, driverVersion } = parseGpus(answer.stdout, fields);
  // Exit code 14 warns of a corrupt infoROM; the GPU still works.
  const answered = answer.exitCode === 0 || answer.exitCode === 14;
  if (answered && gpus.length > 0) return { kind: "ok", driverVersion, gpus };
  return { kind: "unavailable", problem: classifyFailure(answer.exitCode, answer.output), detail };
}

/** The newest CUDA that the driver runs. Only the plain table has it on every driver. */
export async function queryCudaCeiling(system: System, signal?: AbortSignal): Promise<string | undefined> {
  const smi = await findNvidiaSmi(system);
  if (smi) return parseCudaCeiling((await probe(system, smi, [], { signal })).stdout);
  return (await hasDriverLibrary(system)) ? (await askDriver(system, signal))?.ceiling : undefined;
}

export async function queryProcesses(system: System, gpus: readonly Gpu[]): Promise<GpuProcess[]> {
  const smi = await findNvidiaSmi(system);
  if (!smi) return [];
  const answer = await probe(system, smi, [`--query-compute-apps=${PROCESS_FIELDS.join(",")}`, "--format=csv"]);
  return answer.exitCode === 0 ? parseProcesses(answer.stdout, gpus) : [];
}

/** By index, or by the start of its UUID. */
export function gpuNamed(gpus: readonly Gpu[], name: string): Gpu | undefined {
  return gpus.find((gpu) => String(gpu.index) === name || (name.startsWith("GPU-") && gpu.uuid?.startsWith(name)));
}

export function explainAbsentGpu(gpus: readonly Gpu[], name: string): Explanation {
  return {
    cause: l10n.t("There is no GPU {0}.", name),
    cure: l10n.t("Choose one of these: {0}.", gpus.map((gpu) => `${gpu.index} (${gpu.name})`).join(", ")),
  };
}

/** The GPUs that a program will see, in its own order: the chosen one, or those that CUDA_VISIBLE_DEVICES leaves. */
export function visibleGpus({ env }: Pick<System, "env">, gpus: readonly Gpu[], chosen?: string): readonly Gpu[] {
  const isBusOrder = Boolean(chosen) || env.CUDA_DEVICE_ORDER === "PCI_BUS_ID" || areAlike(gpus);
  const counted = isBusOrder ? gpus : gpus.toSorted((a, b) => (a.cudaIndex ?? 0) - (b.cudaIndex ?? 0));
  const list = chosen || env.CUDA_VISIBLE_DEVICES;
  // A MIG instance's name does not say which GPU it is part of.
  if (list === undefined || list.startsWith("MIG-")) return counted;
  const names = list.split(",").map((name) => name.trim());
  const isNumber = (name: string): boolean => !isBusOrder && /^\d+$/.test(name);
  const named = names.map((name) => (isNumber(name) ? counted[Number(name)] : gpuNamed(gpus, name)));
  // Where the driver did not tell its order, a number may mean any of them.
  if (named[0] && named[0].cudaIndex === undefined && names.some(isNumber)) return gpus;
  // CUDA ignores all that follows an invalid entry.
  const firstInvalid = named.indexOf(undefined);
  return (firstInvalid < 0 ? named : named.slice(0, firstInvalid)) as Gpu[];
}
