// This machine with a stand-in for nvidia-smi, so that programs which need no GPU are let run. Linux only.
import { chmodSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { runProgram } from "../../toolchain/run/run";
import { folderWith, realSystem } from "../toolchain/real-machine";

export const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Writes shell scripts into a new folder, and gives a function that names them. */
export function scripts(bodies: Record<string, string>) {
  const at = folderWith(
    Object.fromEntries(Object.entries(bodies).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`])),
  );
  for (const name of Object.keys(bodies)) chmodSync(at(name), 0o755);
  return at;
}

const nvidiaSmi = (cudaVersion: string) => `case "$1" in
  --query-gpu=*) echo "index, uuid, driver_version, compute_cap, name"; echo "0, GPU-0, 580.178.04, 9.0, Stand-in" ;;
  *) echo "| NVIDIA-SMI 580.178.04   Driver Version: 580.178.04   CUDA Version: ${cudaVersion} |" ;;
esac`;

export function pathWith(standIns: Record<string, string> = {}, cudaVersion = "99.0") {
  return [scripts({ "nvidia-smi": nvidiaSmi(cudaVersion), ...standIns })(), process.env.PATH].join(path.delimiter);
}

/** Runs a source file or an executable, and gathers its output. */
export async function run(file: string, options = {}, PATH = pathWith()) {
  const { input, onOutput, ...rest } = options as never as { input; onOutput };
  let output = "";
  const result = await runProgram(realSystem({ PATH }), {
    target: file.endsWith(".cu") ? { kind: "source", build: { files: [file] } } : { kind: "executable", path: file },
    packageRoot: PACKAGE_ROOT,
    console: { kind: "streamed", input, onOutput: (text) => ((output += text), onOutput?.(output)) },
    ...rest,
  });
  return { ...result, output } as never as { status; report; explanation; output: string };
}
