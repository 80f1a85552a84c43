// Reads what nvidia-smi prints. Nothing here trusts the text to be well formed.
import type { DriverProblem, Gpu, GpuProcess } from "./types";

type Row = ReadonlyMap<string, string>;

/** Columns are named by the header, without their units. Only the last column may hold commas. */
function readTable(text: string, requested: readonly string[]): Row[] {
  const lines = text.split(/\r?\n/).filter((line) => line.includes(","));
  const names = (line: string): string[] => line.split(",").map((cell) => cell.trim().split(" ")[0]!);
  const headerAt = lines.findIndex((line) => names(line).some((name) => requested.includes(name)));
  const columns = headerAt < 0 ? requested : names(lines[headerAt]!);
  return lines.slice(headerAt + 1).flatMap((line) => {
    const cells = line.split(",");
    if (cells.length < columns.length) return [];
    const values = [...cells.slice(0, columns.length - 1), cells.slice(columns.length - 1).join(",")];
    const known = columns.map((name, index) => [name, values[index]!.trim()] as const);
    return [new Map(known.filter(([, value]) => !/^(\[.*\]|N\/A|)$/.test(value)))];
  });
}

function matching(value: string | undefined, pattern: RegExp): string | undefined {
  return value !== undefined && pattern.test(value) ? value : undefined;
}

function quantity(value: string | undefined): number | undefined {
  const digits = matching(value, /^\d{1,12}(\.\d+)?( ?(MiB|%|W|C))?$/);
  return digits === undefined ? undefined : parseFloat(digits);
}

export function parseGpus(text: string, requested: readonly string[]): { gpus: Gpu[]; driverVersion?: string } {
  const rows = readTable(text, requested).filter((row) => matching(row.get("index"), /^\d{1,4}$/) && row.has("name"));
  const gpus = rows.map((row): Gpu => {
    const capability = matching(row.get("compute_cap"), /^\d{1,2}\.\d$/);
    return {
      index: Number(row.get("index")),
      name: row.get("name")!,
      uuid: matching(row.get("uuid"), /^GPU-[\w-]+$/),
      architecture: capability && `sm_${capability.replace(".", "")}`,
      memoryTotalMiB: quantity(row.get("memory.total")),
      memoryUsedMiB: quantity(row.get("memory.used")),
      utilizationPercent: quantity(row.get("utilization.gpu")),
      temperatureC: quantity(row.get("temperature.gpu")),
      powerWatts: quantity(row.get("power.draw")),
    };
  });
  return { gpus, driverVersion: matching(rows[0]?.get("driver_version"), /^\d+(\.\d+)+$/) };
}

export const PROCESS_FIELDS = ["gpu_uuid", "pid", "used_gpu_memory", "process_name"] as const;

/** Those that hold the most memory come first. */
export function parseProcesses(text: string, gpus: readonly Gpu[]): GpuProcess[] {
  const processes = readTable(text, PROCESS_FIELDS).flatMap((row): GpuProcess[] => {
    const pid = quantity(row.get("pid"));
    if (pid === undefined) return [];
    const gpuIndex = gpus.find((gpu) => gpu.uuid !== undefined && gpu.uuid === row.get("gpu_uuid"))?.index;
    return [{ pid, name: row.get("process_name") ?? "?", gpuIndex, memoryMiB: quantity(row.get("used_gpu_memory")) }];
  });
  return processes.sort((a, b) => (b.memoryMiB ?? 0) - (a.memoryMiB ?? 0));
}

/** Newer drivers call it "CUDA UMD Version". */
export function parseCudaCeiling(text: string): string | undefined {
  return /CUDA (?:UMD )?Version\s*:\s*(\d+\.\d+)/i.exec(text)?.[1];
}

const PROBLEM_OF_EXIT_CODE: Readonly<Record<number, DriverProblem>> = {
  4: "no-permission",
  6: "no-devices",
  8: "gpu-lost",
  9: "not-loaded",
  10: "gpu-lost",
  12: "no-library",
  15: "gpu-lost",
  17: "no-permission",
  18: "version-mismatch",
};

export function classifyFailure(exitCode: number | undefined, output: string): DriverProblem {
  // Older drivers exit with 255 for most of these.
  if (/version mismatch/i.test(output)) return "version-mismatch";
  if (/No devices were found/i.test(output)) return "no-devices";
  if (/GPU is lost|fallen off the bus|Unable to determine the device handle/i.test(output)) return "gpu-lost";
  if (/couldn't communicate with the NVIDIA driver|Driver Not Loaded/i.test(output)) return "not-loaded";
  if (/Insufficient Permissions|blocked by the operating system/i.test(output)) return "no-permission";
  return PROBLEM_OF_EXIT_CODE[exitCode ?? 0] ?? "unreadable";
}
