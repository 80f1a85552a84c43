import { diagnoseDriver } from "../find/driver-diagnosis";
import { queryGpus, queryProcesses } from "../find/gpus";
import { describeHost } from "../find/host";
import type { GpuStatus } from "../find/types";
import type { System } from "../system/system";

/** The GPUs' figures at this moment and who holds their memory, or why no GPU can be reached. */
export async function gpuStatus(system: System): Promise<GpuStatus> {
  const query = await queryGpus(system);
  if (query.kind === "ok") return { kind: "ok", gpus: query.gpus, processes: await queryProcesses(system, query.gpus) };
  return { kind: "unavailable", explanation: await diagnoseDriver(system, await describeHost(system), query.problem) };
}
