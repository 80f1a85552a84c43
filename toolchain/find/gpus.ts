import * as l10n from "@vscode/l10n";
import { variable } from "../system/environment";
import { excerpt, probe } from "../system/probe";
import { findProgram, pathFolders } from "../system/search";
import type { System } from "../system/system";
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
  return smi ? queryFields(system, smi, FIELDS, signal) : { kind: "unavailable", problem: "absent", detail: "" };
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
  return smi && parseCudaCeiling((await probe(system, smi, [], { signal })).stdout);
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

/** The GPUs that a program will see: the chosen one, or those that CUDA_VISIBLE_DEVICES leaves. */
export function visibleGpus(system: System, gpus: readonly Gpu[], chosen?: string): readonly Gpu[] {
  const list = chosen || system.env.CUDA_VISIBLE_DEVICES;
  // A MIG instance's name does not say which GPU it is part of.
  if (list === undefined || list.startsWith("MIG-")) return gpus;
  const named = list.split(",").map((name) => gpuNamed(gpus, name.trim()));
  // CUDA ignores all that follows an invalid entry.
  const firstInvalid = named.indexOf(undefined);
  return (firstInvalid < 0 ? named : named.slice(0, firstInvalid)) as Gpu[];
}
