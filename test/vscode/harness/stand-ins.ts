// Programs that take the place of NVIDIA's on the editor's PATH, and note each time they are started. POSIX only.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { writeNew, type Sandbox } from "./sandbox";

/** What nvidia-smi gave on an H100, twice over, so that there is a GPU to choose. */
const NVIDIA_SMI = `case "$1" in
  --query-gpu=*)
    echo "index, uuid, driver_version, compute_cap, memory.total [MiB], memory.used [MiB], utilization.gpu [%], temperature.gpu, power.draw [W], name"
    for index in 0 1; do echo "$index, GPU-0000000$index, 580.178.04, 9.0, 81559 MiB, 0 MiB, 0 %, 38, 140.48 W, NVIDIA H100 80GB HBM3"; done ;;
  --query-compute-apps=*) echo "gpu_uuid, pid, used_gpu_memory [MiB], process_name" ;;
  *) echo "| NVIDIA-SMI 580.178.04             Driver Version: 580.178.04     CUDA Version: 13.0     |" ;;
esac`;

const logOf = (sandbox: Sandbox) => path.join(sandbox.root, "started.log");

export function writeStandIn(sandbox: Sandbox, file: string, body = "exit 1") {
  return writeNew(file, `#!/bin/sh\necho "${path.basename(file)} $*" >> '${logOf(sandbox)}'\n${body}\n`, 0o755);
}

export function putOnPath(sandbox: Sandbox, name: string, body?: string) {
  const folder = path.dirname(writeStandIn(sandbox, path.join(sandbox.root, "bin", name), body));
  sandbox.env.PATH = `${folder}${path.delimiter}${process.env.PATH}`;
}

export function pretendThereAreGpus(sandbox: Sandbox) {
  putOnPath(sandbox, "nvidia-smi", NVIDIA_SMI);
}

/** The command lines of the stand-ins so far. */
export function started(sandbox: Sandbox): string[] {
  return existsSync(logOf(sandbox)) ? readFileSync(logOf(sandbox), "utf8").trim().split("\n") : [];
}
