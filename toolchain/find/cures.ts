// How to install each part of a CUDA set-up on each system. These are shown, never run.
import * as l10n from "@vscode/l10n";
import { joinSentences } from "../system/sentences";
import type { Host } from "./host";
import type { Explanation, Toolkit } from "./types";

export type Cure = Omit<Explanation, "cause">;

export const NEWEST_KNOWN_CUDA = 13;

/** The major versions of CUDA that NVIDIA's apt repositories hold. */
const APT_REPOSITORIES: Readonly<Record<string, readonly number[]>> = {
  ubuntu2004: [11, 12],
  ubuntu2204: [11, 12, 13],
  ubuntu2404: [12, 13],
  debian12: [12, 13],
  "wsl-ubuntu": [11, 12, 13],
};

const LAST_RELEASE_OF: Readonly<Record<number, string>> = { 10: "10.2", 11: "11.8", 12: "12.9" };

function installPackages(
  host: Host,
  packages: Partial<Record<"apt" | "dnf" | "pacman" | "zypper", string>>,
): string | undefined {
  switch (host.family) {
    case "ubuntu":
    case "debian":
      return packages.apt && `sudo apt update && sudo apt install ${packages.apt}`;
    case "fedora":
      return packages.dnf && `sudo dnf install ${packages.dnf}`;
    case "arch":
      return packages.pacman && `sudo pacman -S ${packages.pacman}`;
    case "suse":
      return packages.zypper && `sudo zypper install ${packages.zypper}`;
    default:
      return undefined;
  }
}

function installJetPack(host: Host): Cure {
  return {
    cure: l10n.t(
      "Install JetPack, which holds this Jetson's driver and CUDA toolkit. Those for a desktop do not work on it.",
    ),
    command: installPackages(host, { apt: "nvidia-jetpack" }),
  };
}

export function installDriver(host: Host): Cure {
  if (host.isJetson) return installJetPack(host);
  if (host.kind === "windows")
    return {
      cure: l10n.t("Install the newest driver for your GPU from nvidia.com/drivers, then restart Windows."),
      command: "Start-Process 'https://www.nvidia.com/drivers'",
    };
  if (host.kind === "wsl")
    return {
      cure: l10n.t("Install the newest NVIDIA driver in Windows, never inside WSL. Then update and restart WSL."),
      command: "wsl.exe --update\nwsl.exe --shutdown",
    };
  if (host.container)
    return {
      cure: l10n.t("Install the newest NVIDIA driver on the host machine. A container uses its host's driver."),
    };
  if (host.family === "ubuntu")
    return { cure: l10n.t("Install the newest NVIDIA driver, then reboot."), command: "sudo ubuntu-drivers install" };
  return {
    cure: l10n.t(
      "Install the newest NVIDIA driver, then reboot. Debian keeps it in non-free, and Fedora in RPM Fusion; NVIDIA's own repository has newer ones.",
    ),
    command: installPackages(host, {
      apt: 'nvidia-driver "linux-headers-$(uname -r)"',
      dnf: "akmod-nvidia xorg-x11-drv-nvidia-cuda",
      pacman: "nvidia-open nvidia-utils",
    }),
  };
}

/** Installs the last release of a major version, beside any other and without a driver. */
function installToolkitCommand(host: Host, major: number = NEWEST_KNOWN_CUDA): string {
  const release = LAST_RELEASE_OF[major];
  if (host.kind === "windows")
    return `winget install --id Nvidia.CUDA${release ? ` --version ${release} --force` : ""}`;
  if (host.repository && APT_REPOSITORIES[host.repository]?.includes(major))
    return [
      `wget https://developer.download.nvidia.com/compute/cuda/repos/${host.repository}/x86_64/cuda-keyring_1.1-1_all.deb`,
      "sudo dpkg -i cuda-keyring_1.1-1_all.deb",
      `sudo apt update && sudo apt install cuda-toolkit${release ? `-${release.replace(".", "-")}` : `-${major}`}`,
    ].join("\n");
  if (host.family === "arch" && !release) return "sudo pacman -S cuda";
  return major >= 12
    ? `conda create -n cuda${major} -c conda-forge cuda-toolkit=${major}`
    : "xdg-open https://developer.nvidia.com/cuda-toolkit-archive";
}

export function installToolkit(host: Host, major: number = NEWEST_KNOWN_CUDA): Cure {
  if (host.isJetson) return installJetPack(host);
  if (host.kind === "macos")
    return {
      cure: l10n.t(
        "macOS has no nvcc. Reopen a new Warpwise project in its dev container and run on the CPU there, or work on a Linux or Windows machine over Remote-SSH.",
      ),
    };
  return {
    cure: l10n.t(
      "Install CUDA Toolkit {0} (developer.nvidia.com/cuda-downloads). If it is installed somewhere unusual, put its bin folder on PATH.",
      major,
    ),
    command: installToolkitCommand(host, major),
  };
}

/** The compiler and the runtime's headers, with no driver and no library: all that a run on the CPU needs of CUDA. */
const LEAST_TOOLKIT = "cuda-nvcc-impl";

/** For a machine with no toolkit at all, which may have no GPU either. */
export function installFirstToolkit(host: Host, major: number): Cure {
  const whole = installToolkit(host, major);
  if (host.kind === "macos" || host.isJetson) return whole;
  const least = l10n.t(
    "To run programs on the CPU only, a far smaller install is enough: {0}",
    `conda create -n cuda -c conda-forge ${LEAST_TOOLKIT}`,
  );
  return { ...whole, cure: joinSentences([whole.cure, least]) };
}

export function installHostCompiler(host: Host, newestGcc?: number): Cure {
  if (host.kind === "windows")
    return {
      cure: l10n.t('Install Visual Studio 2022 or its Build Tools, with the workload "Desktop development with C++".'),
      command:
        "winget install --id Microsoft.VisualStudio.2022.BuildTools --force --override '--passive --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended'",
    };
  if (newestGcc === undefined)
    return {
      cure: l10n.t("Install g++."),
      command: installPackages(host, { apt: "g++", dnf: "gcc-c++", pacman: "gcc", zypper: "gcc-c++" }),
    };
  return {
    cure: l10n.t(
      "Install g++ {0} beside the one you have. Warpwise finds it; for nvcc alone, add -ccbin g++-{0}.",
      newestGcc,
    ),
    command:
      installPackages(host, { apt: `g++-${newestGcc}`, dnf: `gcc${newestGcc}-c++`, zypper: `gcc${newestGcc}-c++` }) ??
      `conda install -c conda-forge gxx=${newestGcc}`,
  };
}

/** By conda-forge's names. */
const WHEELS: Readonly<Record<string, string>> = {
  "cuda-cudart-dev": "nvidia-cuda-runtime",
  "cuda-cupti-dev": "nvidia-cuda-cupti",
  "cuda-nvdisasm": "nvidia-cuda-nvdisasm",
  "cuda-sanitizer-api": "nvidia-cuda-sanitizer-api",
};

/** A part of the toolkit, by its package names in conda-forge and in NVIDIA's repository. */
export function installComponentCommand(
  host: Host,
  toolkit: Toolkit,
  conda: string,
  nvidia: string,
): string | undefined {
  if (toolkit.layout === "conda") return `conda install -c conda-forge ${conda} cuda-version=${toolkit.version}`;
  if (toolkit.layout === "wheel") return WHEELS[conda] && `pip install "${WHEELS[conda]}==${toolkit.version}.*"`;
  if (toolkit.layout === "distribution")
    return installPackages(host, { apt: "--install-recommends nvidia-cuda-toolkit" });
  const name = `${nvidia}-${toolkit.version.replace(".", "-")}`;
  return installPackages(host, { apt: name, dnf: name.replace("-dev-", "-devel-") });
}

export function installCudnn(host: Host, toolkit: Toolkit): Cure {
  const major = parseInt(toolkit.version);
  return {
    cure: l10n.t("Install the cuDNN that is built for CUDA {0} (developer.nvidia.com/cudnn-downloads).", major),
    command:
      toolkit.layout === "conda"
        ? installComponentCommand(host, toolkit, "cudnn", "")
        : toolkit.layout === "wheel" && host.kind !== "windows"
          ? `pip install nvidia-cudnn-cu${major}`
          : host.kind === "windows"
            ? "Start-Process 'https://developer.nvidia.com/cudnn-downloads'"
            : installPackages(host, { apt: `cudnn9-cuda-${major}`, dnf: `cudnn9-cuda-${major}`, pacman: "cudnn" }),
  };
}

export function installBuildTool(host: Host, tool: "cmake" | "make"): string | undefined {
  if (host.kind === "windows") return `winget install --id ${tool === "cmake" ? "Kitware.CMake" : "ezwinports.make"}`;
  return installPackages(host, { apt: tool, dnf: tool, pacman: tool, zypper: tool });
}
