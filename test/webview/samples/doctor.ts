// Results of the doctor: one recorded on a real GPU, and made-up ones for a healthy machine and a broken one.
import type { EnvironmentState } from "../../../client/src/panel/protocol";
import type { Check, DoctorReport } from "../../../toolchain/doctor/report";
import type { GpuStatus } from "../../../toolchain/find/types";
import recordedReport from "../../toolchain/fixtures/h200-doctor.json";
import recordedStatus from "../../toolchain/fixtures/h200-status.json";
import type { Scene } from "../harness/panel";

const GPU = { index: 0, name: "NVIDIA GeForce RTX 4060 Laptop GPU", architecture: "sm_89", memoryTotalMiB: 8188 };

const PASSED: Check[] = [
  { id: "driver", title: "Driver", status: "ok", summary: "Driver 550.54.14 is loaded." },
  { id: "gpu", title: "GPU", status: "ok", summary: `${GPU.name}, 8 GiB.` },
  { id: "host-compiler", title: "Host compiler", status: "ok", summary: "gcc 12.2.0 is supported." },
  { id: "smoke-test", title: "Smoke test", status: "skip", summary: "Not run." },
];

export const HEALTHY: DoctorReport = {
  version: 1,
  status: "ok",
  checks: PASSED,
  chain: [
    { id: "gpu", title: "GPU", status: "ok", value: GPU.name, note: "sm_89, 8 GiB" },
    { id: "driver", title: "Driver", status: "ok", value: "550.54.14", note: "runs CUDA up to 12.4", fit: "ok" },
    { id: "toolkit", title: "Toolkit", status: "ok", value: "CUDA 12.2", fit: "ok" },
    { id: "host-compiler", title: "Host compiler", status: "ok", value: "gcc 12.2.0", fit: "ok" },
  ],
  system: { kind: "linux", name: "Debian GNU/Linux 12", container: false },
  gpus: [GPU],
  driver: { version: "550.54.14", cudaCeiling: "12.4" },
  toolkits: [{ root: "/usr/local/cuda-12.2", nvcc: "/usr/local/cuda-12.2/bin/nvcc", version: "12.2", selected: true }],
  variables: [
    { name: "PATH", state: "toolkit", value: "/usr/local/cuda-12.2/bin", version: "12.2" },
    { name: "CUDA_HOME", state: "unset" },
  ],
};

export const TOO_NEW: DoctorReport = {
  ...HEALTHY,
  status: "fail",
  rootCause: "compatibility",
  checks: [
    {
      id: "compatibility",
      title: "Driver and toolkit",
      status: "fail",
      summary: "CUDA 13.0 needs driver 580 or later, and this is 550.54.14.",
      fix: "Use the CUDA 12.2 toolkit that is also installed, or update the driver.",
      command: 'export PATH="/usr/local/cuda-12.2/bin:$PATH"\nhash -r',
    },
    {
      id: "paths",
      title: "Paths",
      status: "warn",
      summary: "CUDA_HOME points to a folder that does not exist.",
      fix: "Unset it.",
      command: "unset CUDA_HOME",
      detail: "No such file or directory",
    },
    ...PASSED,
  ],
  chain: HEALTHY.chain.map((link) => (link.id === "toolkit" ? { ...link, value: "CUDA 13.0", fit: "fail" } : link)),
  toolkits: [
    { ...HEALTHY.toolkits[0]!, selected: false },
    { root: "/usr/local/cuda-13.0", nvcc: "/usr/local/cuda-13.0/bin/nvcc", version: "13.0", selected: true },
  ],
  variables: [
    { name: "PATH", state: "toolkit", value: "/usr/local/cuda-13.0/bin", version: "13.0" },
    { name: "CUDA_HOME", state: "dangling", value: "/usr/local/cuda-11.8" },
    { name: "LD_LIBRARY_PATH", state: "other" },
  ],
};

const NO_DRIVER: Check = {
  id: "driver",
  title: "Driver",
  status: "fail",
  problem: "no-nvidia-gpu",
  summary: "No NVIDIA GPU or driver was found.",
  fix: "Use a machine with an NVIDIA GPU.",
};

export function withNoCard(...failures: Check[]): DoctorReport {
  return {
    ...HEALTHY,
    status: "fail",
    rootCause: "driver",
    checks: [NO_DRIVER, ...failures],
    chain: HEALTHY.chain.map((link, index) =>
      index < 2
        ? { ...link, note: undefined, fit: link.fit && "skip", status: index ? "fail" : "skip", value: "not found" }
        : { ...link, fit: index === 2 ? "skip" : link.fit },
    ),
    gpus: [],
    driver: undefined,
  };
}

export const BUSY_GPU: GpuStatus = {
  kind: "ok",
  gpus: [{ ...GPU, memoryUsedMiB: 6400, utilizationPercent: 37, temperatureC: 61 }],
  processes: [
    { pid: 812, name: "/usr/lib/xorg/Xorg", gpuIndex: 0, memoryMiB: 256 },
    { pid: 4242, name: "/usr/bin/python3", gpuIndex: 0, memoryMiB: 6144 },
  ],
};

export function environmentScene(state: Partial<EnvironmentState>, status?: GpuStatus): Scene {
  const scene: Scene = {
    page: "environment",
    messages: [{ type: "environment", state: { isTrusted: true, activity: "idle", ...state } }],
  };
  if (status) scene.messages.push({ type: "gpuStatus", status });
  return scene;
}

export const ENVIRONMENT_SCENES = {
  "recorded-environment": environmentScene({ report: recordedReport as DoctorReport }, recordedStatus as GpuStatus),
  "environment-checking": environmentScene({ activity: "checking" }),
  "environment-healthy": environmentScene({ report: HEALTHY }, BUSY_GPU),
  "environment-no-card": environmentScene({ report: withNoCard() }),
  "environment-broken": environmentScene({ report: TOO_NEW }, BUSY_GPU),
};
