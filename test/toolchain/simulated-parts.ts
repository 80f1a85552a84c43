// The pieces that simulated machines are made of. Each answers as the real tool does.
import type { Part, Program } from "./simulated-machine";

export const SMI = "/usr/bin/nvidia-smi";
export const WINDOWS_SMI = "C:\\Windows\\System32\\nvidia-smi.exe";
export const WSL_SMI = "/usr/lib/wsl/lib/nvidia-smi";
export const WINDOWS_CUDA = "C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA";
export const VISUAL_STUDIO = "C:\\Program Files\\Microsoft Visual Studio\\2022\\Community";
export const VSWHERE = "C:\\Program Files (x86)\\Microsoft Visual Studio\\Installer\\vswhere.exe";
export const CMD = "C:\\Windows\\System32\\cmd.exe";
export const SDK_HEADER = "C:\\Kits\\ucrt\\corecrt.h";

export function nvidiaSmi({
  driver = "580.95.05",
  ceiling = "13.0",
  cards = [["NVIDIA GeForce RTX 4060", "8.9"]],
  unknownField = "",
} = {}): Program {
  return ({ args }) => {
    const fields = /^--query-gpu=(.*)/.exec(args[0] ?? "")?.[1].split(",");
    if (args[0]?.startsWith("--query-compute-apps"))
      return "gpu_uuid, pid, used_gpu_memory [MiB], process_name\nGPU-0000, 7, [N/A], C:\\a, b.exe\nGPU-0000, 4242, 6000 MiB, python\n";
    if (!fields) return `| NVIDIA-SMI ${driver}   Driver Version: ${driver}   CUDA Version: ${ceiling}     |`;
    if (fields.includes(unknownField))
      return { exitCode: 2, stdout: `Field "${unknownField}" is not a valid field to query.\n` };
    const rows = cards.map(([name, capability], index) => {
      const values = {
        index,
        name,
        uuid: `GPU-000${index}`,
        driver_version: driver,
        compute_cap: capability,
        "memory.total": "8188 MiB",
        "memory.used": "6100 MiB",
      };
      return fields.map((field) => values[field] ?? "[N/A]");
    });
    return [fields, ...rows].map((row) => row.join(", ")).join("\r\n");
  };
}

export function exits(exitCode: number, stdout: string): Program {
  return () => ({ exitCode, stdout });
}

export const NOT_LOADED = exits(
  9,
  "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. Make sure that the latest NVIDIA driver is installed and running.",
);

const RELEASES = {
  "11.8": { gcc: 11, msvc: [1910, 1940], codes: [35, 50, 61, 75, 86, 89, 90] },
  "12.2": { gcc: 12, msvc: [1910, 1940], codes: [50, 61, 75, 86, 89, 90] },
  "12.4": { gcc: 13, msvc: [1910, 1950], codes: [50, 61, 75, 86, 89, 90] },
  "13.0": { gcc: 15, msvc: [1920, 1950], codes: [75, 86, 89, 90, 100, 120] },
  "14.1": { gcc: 17, msvc: [1930, 1970], codes: [86, 89, 90, 100, 120, 140] },
};

/** `compiled` is what each program that this nvcc makes will do. */
export function toolkit(
  root: string,
  version: keyof typeof RELEASES,
  compiled: Program = () => "error 0 sum 2016\n",
): Part {
  const { gcc, msvc, codes } = RELEASES[version];
  const onWindows = root.includes("\\");
  const nvcc: Program = async ({ args }, system) => {
    if (args[0] === "--version")
      return `nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release ${version}, V${version}.88\n`;
    if (args[0] === "--list-gpu-code") return codes.map((code) => `sm_${code}\n`).join("");
    await system.files.write(args[args.indexOf("-o") + 1], compiled as never);
    return "";
  };
  const exe = onWindows ? ".exe" : "";
  const files = {
    [`bin/nvcc${exe}`]: nvcc,
    [`bin/ncu${exe}`]: "",
    [`compute-sanitizer/compute-sanitizer${exe}`]: "",
    "bin/nvcc.profile": "",
    "include/cuda_runtime.h": "",
    "include/crt/host_config.h": `#if __GNUC__ > ${gcc}\n#if (__clang_major__ >= 18) || x\n#if _MSC_VER < ${msvc[0]} || _MSC_VER >= ${msvc[1]}\n`,
    "extras/CUPTI/include/cupti.h": "",
    [`extras/CUPTI/lib64/${onWindows ? "cupti.lib" : "libcupti.so"}`]: "",
    [onWindows ? "lib/x64/cudart.lib" : `lib64/libcudart.so.${parseInt(version)}`]: "",
  };
  const place = (name: string) => (onWindows ? `${root}\\${name.replaceAll("/", "\\")}` : `${root}/${name}`);
  return { files: Object.fromEntries(Object.entries(files).map(([name, content]) => [place(name), content])) };
}

export function linuxToolkit(version: keyof typeof RELEASES, compiled?: Program): Part {
  return {
    ...toolkit(`/usr/local/cuda-${version}`, version, compiled),
    env: { PATH: `/usr/local/cuda-${version}/bin:/usr/bin` },
  };
}

export function windowsToolkit(version: keyof typeof RELEASES): Part {
  const root = `${WINDOWS_CUDA}\\v${version}`;
  return { ...toolkit(root, version), env: { Path: `${root}\\bin;C:\\Windows\\System32`, CUDA_PATH: root } };
}

export function gcc(version: string, suffix = ""): Part {
  const banner = (name: string) => () => `${name}${suffix} (Ubuntu ${version}-6ubuntu2~24.04) ${version}\n`;
  return { files: { [`/usr/bin/g++${suffix}`]: banner("g++"), [`/usr/bin/gcc${suffix}`]: banner("gcc") } };
}

export const UBUNTU: Part = {
  files: {
    "/etc/os-release": 'PRETTY_NAME="Ubuntu 24.04 LTS"\nID=ubuntu\nID_LIKE=debian\nVERSION_ID="24.04"\n',
    "/lib64/ld-linux-x86-64.so.2": "",
    "/sys/bus/pci/devices/0000:01:00.0/vendor": "0x10de\n",
    [SMI]: nvidiaSmi(),
    ...gcc("13.3.0").files,
  },
  env: { PATH: "/usr/bin" },
};

export const WSL: Part = {
  files: {
    ...UBUNTU.files,
    "/proc/sys/kernel/osrelease": "5.15.167.4-microsoft-standard-WSL2\n",
    [SMI]: undefined,
    [WSL_SMI]: nvidiaSmi({ driver: "581.29" }),
  },
  env: UBUNTU.env,
};

export function clPath(toolset: string, arch = "x64"): string {
  return `${VISUAL_STUDIO}\\VC\\Tools\\MSVC\\${toolset}\\bin\\Host${arch}\\${arch}\\cl.exe`;
}

export function visualStudio(...toolsets: string[]): Part {
  return {
    files: {
      [VSWHERE]: ({ args }) =>
        args.join(" ").includes("-products *")
          ? JSON.stringify([{ installationPath: VISUAL_STUDIO, displayName: "Visual Studio 生成工具" }])
          : "[]",
      [CMD]: ({ env }) =>
        [
          "** Visual Studio 2022 开发人员命令提示",
          `Path=C:\\Kits\\bin;${env.Path}`,
          "INCLUDE=C:\\Kits\\ucrt",
          "VSCMD_ARG_TGT_ARCH=x64",
          `TOKEN=${env.TOKEN}`,
          "",
        ].join("\r\n"),
      [SDK_HEADER]: "",
      ...Object.fromEntries(toolsets.flatMap((toolset) => ["x64", "x86"].map((arch) => [clPath(toolset, arch), ""]))),
    },
  };
}

export const WINDOWS: Part = {
  files: {
    [WINDOWS_SMI]: nvidiaSmi({ driver: "581.29" }),
    "C:\\Windows\\System32\\chcp.com": () => "»î¶¯´úÂëÒ³: 936\r\n",
  },
  env: { Path: "C:\\Windows\\System32", TOKEN: "not-to-be-stored" },
};
