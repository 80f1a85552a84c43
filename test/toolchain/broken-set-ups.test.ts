import { describe, expect, it } from "vitest";
import { runDoctor, type DoctorOptions } from "../../toolchain/doctor/doctor";
import { HANGS, simulate, type Part } from "./simulated-machine";
import * as parts from "./simulated-parts";

const {
  clPath,
  exits,
  gcc,
  linuxToolkit,
  nvidiaSmi,
  toolkit,
  visualStudio,
  windowsToolkit,
  NOT_LOADED,
  SMI,
  WSL_SMI,
  WINDOWS_SMI,
} = parts;

const files = (entries: Part["files"]): Part => ({ files: entries });
const env = (entries: Part["env"]): Part => ({ env: entries });
const smi = (options: Parameters<typeof nvidiaSmi>[0], at = SMI) => files({ [at]: nvidiaSmi(options) });
const cudnn = (folder: string, major: number, minor: number) =>
  files({
    [`${folder}cudnn_version.h`]: `#define CUDNN_MAJOR ${major}\n#define CUDNN_MINOR ${minor}\n#define CUDNN_PATCHLEVEL 0\n`,
  });

const CUDA_13 = linuxToolkit("13.0");
const CUDA_12 = linuxToolkit("12.4");
const NVCC = "/usr/local/cuda-13.0/bin/nvcc";
const NO_CARD = files({ "/sys/bus/pci/devices/0000:01:00.0/vendor": "0x8086\n", [SMI]: undefined });
const VS_2022 = visualStudio("14.44.35207");
const WINDOWS_13 = windowsToolkit("13.0");

/** What is broken, the parts that break it, the expected "status check problem", and words of the cure. */
type SetUp = [title: string, parts: Part[], rootCause: string, cure: string, options?: DoctorOptions];

// prettier-ignore
const LINUX: SetUp[] = [
  ["no driver", [CUDA_13, files({ [SMI]: undefined })], "fail driver driver-absent", "ubuntu-drivers install"],
  ["no driver, on Fedora", [CUDA_13, files({ [SMI]: undefined, "/etc/os-release": "ID=fedora\n" })], "fail driver driver-absent", "dnf install akmod-nvidia"],
  ["no NVIDIA card", [CUDA_13, NO_CARD], "fail driver no-nvidia-gpu", "Remote-SSH"],
  ["a cluster's login node", [CUDA_13, NO_CARD, files({ "/usr/bin/srun": "" })], "fail driver login-node", "srun --gres"],
  ["the module is not loaded", [CUDA_13, files({ [SMI]: NOT_LOADED })], "fail driver driver-not-loaded", "modprobe nvidia"],
  ["not loaded, in Chinese", [CUDA_13, files({ [SMI]: exits(9, "无法与驱动程序通信") })], "fail driver driver-not-loaded", "modprobe nvidia"],
  ["nouveau holds the card", [CUDA_13, files({ [SMI]: NOT_LOADED, "/proc/modules": "nouveau 2 1\n" })], "fail driver nouveau", "blacklist nouveau"],
  ["Secure Boot", [CUDA_13, files({ [SMI]: NOT_LOADED, "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c": Uint8Array.of(6, 0, 0, 0, 1) })], "fail driver secure-boot", "--enroll-key"],
  ["upgraded without a reboot", [CUDA_13, files({ [SMI]: exits(255, "Failed to initialize NVML: Driver/library version mismatch") })], "fail driver driver-version-mismatch", "sudo reboot"],
  ["no NVML", [CUDA_13, files({ [SMI]: exits(12, "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system.") })], "fail driver driver-library-missing", "ubuntu-drivers"],
  ["no right to the device", [CUDA_13, files({ [SMI]: exits(4, "Failed to initialize NVML: Insufficient Permissions") })], "fail driver driver-no-permission", "usermod"],
  ["a container without the GPU", [CUDA_13, files({ [SMI]: undefined, "/.dockerenv": "" })], "fail driver container-without-gpu", "--gpus all"],
  ["nvidia-smi hangs", [CUDA_13, files({ [SMI]: HANGS })], "fail driver driver-hung", "reboot"],
  ["nvidia-smi prints garbage", [CUDA_13, files({ [SMI]: () => "\0\xff,,,,,,,,,,,, <html>" })], "fail driver driver-unreadable", "nvidia-smi"],
  ["the driver sees no device", [CUDA_13, files({ [SMI]: exits(6, "No devices were found") })], "fail gpu no-devices", "dmesg"],
  ["the GPU fell off the bus", [CUDA_13, files({ [SMI]: exits(15, "Unable to determine the device handle for GPU0") })], "fail gpu gpu-lost", "Reboot"],
  ["every GPU is hidden", [CUDA_13, env({ CUDA_VISIBLE_DEVICES: "-1" })], "fail gpu gpu-hidden", "unset CUDA_VISIBLE_DEVICES"],
  ["no toolkit, for one who may have no GPU", [], "fail toolkit toolkit-absent", "cuda-nvcc-impl"],
  ["no NVIDIA card, but a CPU", [CUDA_13, NO_CARD], "fail driver no-nvidia-gpu", "run --emulate"],
  ["no toolkit", [], "fail toolkit toolkit-absent", "ubuntu2404/x86_64/cuda-keyring"],
  ["no toolkit, and a driver for CUDA 12", [smi({ driver: "550.90", ceiling: "12.4" })], "fail toolkit toolkit-absent", "cuda-toolkit-12-9"],
  ["no toolkit, and a Pascal card", [smi({ cards: [["GTX 1060", "6.1"]] })], "fail toolkit toolkit-absent", "cuda-toolkit-12-9"],
  ["nvcc hangs", [CUDA_13, files({ [NVCC]: HANGS })], "fail toolkit toolkit-broken", "cuda-toolkit-13"],
  ["a broken nvcc hides a good one", [CUDA_13, files({ "/opt/bin/nvcc": () => "hello" }), env({ PATH: "/opt/bin:/usr/local/cuda-13.0/bin:/usr/bin" })], "warn toolkit toolkit-broken", NVCC],
  ["nvcc without its headers", [CUDA_13, files({ "/usr/local/cuda-13.0/include/cuda_runtime.h": undefined })], "fail toolkit toolkit-incomplete", "cuda-cudart-dev-13-0"],
  ["the chosen toolkit is gone", [CUDA_13], "fail toolkit toolkit-choice-absent", "clear the choice", { toolkit: "/usr/local/cuda-12.1" }],
  ["the driver is too old", [CUDA_13, smi({ driver: "535.183.01", ceiling: "12.2" })], "fail compatibility driver-too-old", "ubuntu-drivers install"],
  ["too old, but another toolkit fits", [CUDA_12, CUDA_13, smi({ driver: "550.90", ceiling: "12.4" })], "fail compatibility driver-too-old", "--toolkit 12.4"],
  ["a 470 driver, which lacks compute_cap", [CUDA_12, smi({ driver: "470.256.02", ceiling: "11.4", unknownField: "compute_cap" })], "fail compatibility driver-too-old", "ubuntu-drivers"],
  ["a toolkit newer than any known", [linuxToolkit("14.1")], "fail compatibility driver-too-old", "ubuntu-drivers"],
  ["a newer minor version than the driver's", [CUDA_12, smi({ driver: "535.183.01", ceiling: "12.2" })], "warn compatibility toolkit-newer-than-driver", "ubuntu-drivers"],
  ["CUDA 13 on a Pascal card", [CUDA_13, smi({ cards: [["GTX 1060", "6.1"]] })], "fail compatibility gpu-too-old", "cuda-toolkit-12-9"],
  ["CUDA 12.4 on a Blackwell card", [CUDA_12, smi({ cards: [["RTX 5090", "12.0"]] })], "warn compatibility gpu-too-new", "cuda-toolkit-13"],
  ["an architecture of [N/A]", [CUDA_13, smi({ cards: [["Unknown GPU", "[N/A]"]] })], "warn compatibility architecture-unknown", "smoke test"],
  ["no g++", [CUDA_13, files({ "/usr/bin/g++": undefined })], "fail host-compiler host-compiler-absent", "apt install g++"],
  ["g++ hangs", [CUDA_13, files({ "/usr/bin/g++": HANGS })], "fail host-compiler host-compiler-unreadable", "apt install g++"],
  ["gcc is too new", [CUDA_12, gcc("14.2.0")], "fail host-compiler host-compiler-too-new", "apt install g++-13"],
  ["too new, with an older one beside it", [CUDA_12, gcc("14.2.0"), gcc("12.3.0", "-12"), gcc("13.3.0", "-13")], "warn host-compiler default-compiler-unsupported", "-ccbin /usr/bin/g++-13"],
  ["glibc 2.41", [CUDA_12, files({ "/usr/bin/getconf": () => "glibc 2.41\n" })], "fail host-compiler glibc-too-new", "cuda-toolkit-13"],
  ["nvcc is not on PATH", [CUDA_13, env({ PATH: "/usr/bin" })], "warn paths nvcc-not-on-path", "export PATH=/usr/local/cuda-13.0/bin"],
  ["CUDA_HOME dangles", [CUDA_13, env({ CUDA_HOME: "/usr/local/cuda-11.2" })], "warn paths path-dangling", "export CUDA_HOME=/usr/local/cuda-13.0"],
  ["CUDA_HOME names another toolkit", [CUDA_12, CUDA_13, env({ CUDA_HOME: "/usr/local/cuda-12.4" })], "warn paths paths-disagree", "CUDA_HOME=/usr/local/cuda-13.0"],
  ["LD_LIBRARY_PATH names another", [CUDA_12, CUDA_13, env({ LD_LIBRARY_PATH: "/usr/local/cuda-12.4/lib64" })], "warn paths paths-disagree", "LD_LIBRARY_PATH=/usr/local/cuda-13.0/lib64"],
  ["the stubs are on LD_LIBRARY_PATH", [CUDA_13, env({ LD_LIBRARY_PATH: "/opt/lib:/usr/local/cuda-13.0/lib64/stubs" })], "fail paths stubs-on-library-path", "export LD_LIBRARY_PATH=/opt/lib"],
  ["cuDNN 8 with CUDA 13", [CUDA_13, cudnn("/usr/local/cuda-13.0/include/", 8, 9)], "warn cudnn cudnn-too-old", "cudnn9-cuda-13"],
  ["cuDNN built for CUDA 12", [CUDA_13, cudnn("/usr/include/", 9, 13), files({ "/var/lib/dpkg/info/libcudnn9-cuda-12.md5sums": "" })], "warn cudnn cudnn-mismatch", "cudnn9-cuda-13"],
  ["no CUPTI", [CUDA_13, files({ "/usr/local/cuda-13.0/extras/CUPTI/include/cupti.h": undefined })], "warn cupti cupti-absent", "cuda-cupti-dev-13-0"],
  ["only a run shows the fault", [linuxToolkit("13.0", () => "error 803 sum 0\n")], "fail smoke-test smoke-test-run", "Reboot"],
  ["a kernel gives the wrong answer", [linuxToolkit("13.0", () => "error 0 sum 7\n")], "fail smoke-test smoke-test-run", "forum"],
];

// prettier-ignore
const WSL: SetUp[] = [
  ["no driver in Windows", [CUDA_13, files({ [WSL_SMI]: undefined })], "fail driver wsl-no-driver", "never inside WSL"],
  ["a Linux driver inside", [CUDA_13, files({ [SMI]: NOT_LOADED })], "fail driver wsl-linux-driver", "apt purge"],
  ["WSL 1", [CUDA_13, files({ [WSL_SMI]: undefined, "/proc/sys/kernel/osrelease": "4.4.0-19041-Microsoft\n" })], "fail driver wsl-1", "--set-version"],
  ["no toolkit", [], "fail toolkit toolkit-absent", "repos/wsl-ubuntu/"],
  ["the Windows driver is too old", [CUDA_13, smi({ driver: "566.36", ceiling: "12.7" }, WSL_SMI)], "fail compatibility driver-too-old", "in Windows"],
];

// prettier-ignore
const WINDOWS: SetUp[] = [
  ["no driver", [WINDOWS_13, VS_2022, files({ [WINDOWS_SMI]: undefined })], "fail driver driver-absent", "Start-Process"],
  ["no toolkit", [VS_2022], "fail toolkit toolkit-absent", "winget install --id Nvidia.CUDA"],
  ["the driver is too old", [windowsToolkit("12.4"), VS_2022, smi({ driver: "527.56", ceiling: "12.0" }, WINDOWS_SMI)], "fail compatibility driver-too-old", "nvidia.com/drivers"],
  ["no Visual Studio", [WINDOWS_13], "fail host-compiler host-compiler-absent", "Workload.VCTools"],
  ["no C++ workload", [WINDOWS_13, visualStudio()], "fail host-compiler host-compiler-no-cpp-workload", "Desktop development with C++"],
  ["no Windows SDK", [WINDOWS_13, VS_2022, files({ [parts.SDK_HEADER]: undefined })], "fail host-compiler host-compiler-no-windows-sdk", "--includeRecommended"],
  ["vcvarsall fails, and exits with 0", [WINDOWS_13, VS_2022, files({ [parts.CMD]: () => "[ERROR:vcvarsall.bat] Invalid argument\r\nPath=C:\\\r\n" })], "fail host-compiler host-compiler-environment-failed", "repair"],
  ["Visual Studio 17.10 with CUDA 12.2", [windowsToolkit("12.2"), visualStudio("14.40.33807")], "fail host-compiler host-compiler-too-new", "Nvidia.CUDA"],
  ["Visual Studio 2026 with CUDA 13.0", [WINDOWS_13, visualStudio("14.50.35717")], "fail host-compiler host-compiler-too-new", "VisualStudio.2022.BuildTools"],
  ["Visual Studio 2017 with CUDA 13.0", [WINDOWS_13, visualStudio("14.16.27023")], "fail host-compiler host-compiler-too-old", "VisualStudio.2022.BuildTools"],
  ["the 32-bit cl is on PATH", [WINDOWS_13, VS_2022, env({ Path: `${clPath("14.44.35207", "x86").slice(0, -7)};${WINDOWS_13.env.Path}` })], "warn host-compiler default-compiler-32-bit", "x64 Native Tools"],
  ["CUDA_PATH names another toolkit", [windowsToolkit("12.4"), WINDOWS_13, VS_2022, env({ CUDA_PATH: `${parts.WINDOWS_CUDA}\\v12.4` })], "warn paths paths-disagree", "[Environment]::SetEnvironmentVariable('CUDA_PATH', 'C:\\Program Files"],
  ["cuDNN built for CUDA 12", [WINDOWS_13, VS_2022, cudnn("C:\\Program Files\\NVIDIA\\CUDNN\\v9.10\\include\\12.9\\", 9, 10)], "warn cudnn cudnn-mismatch", "Start-Process"],
];

describe.each([
  ["Linux", "linux", parts.UBUNTU, [CUDA_13], LINUX],
  ["WSL", "linux", parts.WSL, [CUDA_13], WSL],
  ["Windows", "windows", parts.WINDOWS, [WINDOWS_13, VS_2022], WINDOWS],
] as const)("the doctor on a simulated %s", (_name, platform, base, sound, setUps) => {
  it("finds nothing wrong with a sound set-up", async () => {
    const report = await runDoctor(simulate(platform, base, ...sound), { smokeTest: true });
    expect(report.checks.filter(({ status }) => status !== "ok").map(({ id }) => id)).toEqual(["cudnn"]);
    expect(report).toMatchObject({ status: "ok", rootCause: undefined, driver: { cudaCeiling: "13.0" } });
  });

  it.each(setUps)("%s", async (_title, broken, rootCause, cure, options = {}) => {
    const report = await runDoctor(simulate(platform, base, ...broken), { smokeTest: true, ...options });
    const [first] = report.checks;
    expect(`${first.status} ${report.rootCause} ${first.problem}`).toBe(rootCause);
    expect(`${first.fix}\n${first.command}`).toContain(cure);
    expect(report.checks).toHaveLength(11);
    for (const check of report.checks)
      expect(Boolean(check.fix)).toBe(check.status === "warn" || check.status === "fail");
    // One fault is one failure: its effects are not reported as faults of their own.
    expect(report.checks.filter(({ status }) => status === "fail").length).toBeLessThanOrEqual(1);
    expect(JSON.stringify(report)).not.toMatch(/undefined|NaN/);
    if (platform === "windows") expect(JSON.stringify(report)).not.toMatch(/sudo|export /);
  });
});

it("accepts a driver, a GPU and a toolkit that are newer than any known", async () => {
  const future = smi({ driver: "700.12", ceiling: "14.2", cards: [["NVIDIA Z9000, Special Edition", "14.0"]] });
  const report = await runDoctor(simulate("linux", parts.UBUNTU, linuxToolkit("14.1"), gcc("17.1.0"), future));
  expect(report.status).toBe("ok");
  expect(report.gpus).toMatchObject([{ name: "NVIDIA Z9000, Special Edition", architecture: "sm_140" }]);
});

it("sees through Debian's wrapper to its layout and its own compiler", async () => {
  const root = "/usr/lib/nvidia-cuda-toolkit";
  const real = toolkit(root, "12.4").files;
  const system = simulate("linux", parts.UBUNTU, gcc("14.2.0"), {
    files: {
      "/usr/bin/nvcc": (request, machine) =>
        request.args[0] === "--dryrun"
          ? { stderr: `#$ _HERE_=${root}/bin\n` }
          : (real[`${root}/bin/nvcc`] as never as typeof HANGS)(request, machine),
      [`${root}/bin/nvcc.profile`]: "",
      [`${root}/bin/g++`]: () => "g++-13 (Debian 13.3.0-16) 13.3.0\n",
      [`${root}/bin/gcc`]: () => "gcc-13 (Debian 13.3.0-16) 13.3.0\n",
      "/usr/include/cuda_runtime.h": "",
      "/usr/include/cupti.h": "",
      "/usr/lib/x86_64-linux-gnu/libcupti.so": "",
    },
    env: { CUDA_HOME: "/usr" },
  });
  const report = await runDoctor(system);
  expect(report.toolkits).toEqual([{ root, nvcc: "/usr/bin/nvcc", version: "12.4", selected: true }]);
  expect(report.hostCompiler.version).toBe("13.3.0");
  expect(report.checks.filter(({ fix }) => fix).map(({ id }) => id)).toEqual(["sanitizer", "profiler"]);
});
