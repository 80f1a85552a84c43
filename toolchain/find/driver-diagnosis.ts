import * as l10n from "@vscode/l10n";
import { findProgram, isFile } from "../system/search";
import type { System } from "../system/system";
import { installDriver, installToolkit } from "./cures";
import { findNvidiaSmi, WSL_DRIVER_FOLDER } from "./gpus";
import type { Host } from "./host";
import type { DriverProblem, Explanation } from "./types";

export interface DriverDiagnosis extends Explanation {
  readonly problem: string;
}

const NVIDIA_VENDOR = "0x10de";
const SECURE_BOOT_VARIABLE = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

/** Why nvidia-smi could not reach a GPU, from what else the machine shows. */
export async function diagnoseDriver(system: System, host: Host, problem: DriverProblem): Promise<DriverDiagnosis> {
  if (host.kind === "macos")
    return {
      problem: "unsupported-system",
      cause: l10n.t("No NVIDIA GPU or driver was found."),
      ...installToolkit(host),
    };
  const outOfReach = problem === "absent" || problem === "not-loaded" || problem === "no-library";
  if (host.isJetson && outOfReach) return diagnoseJetson(host);
  const inWsl = host.kind === "wsl" && (outOfReach || problem === "version-mismatch");
  if (inWsl) return diagnoseWsl(system, host);
  const onLinux = host.kind === "linux" && outOfReach ? await diagnoseLinux(system, host, problem) : undefined;
  return onLinux ?? diagnosePlainly(host, problem);
}

/** Its GPU is on no PCI bus, and JetPack 5 has no nvidia-smi: the driver itself was asked. */
function diagnoseJetson(host: Host): DriverDiagnosis {
  return {
    problem: "jetson-driver",
    cause: l10n.t("This Jetson's GPU could not be reached through its driver."),
    ...(host.container
      ? { cure: l10n.t("Start the container with --runtime nvidia.") }
      : {
          cure: l10n.t("Install JetPack, never a desktop driver. Join the group video, and log in again."),
          command: 'sudo apt update && sudo apt install nvidia-jetpack\nsudo usermod -aG video "$USER"',
        }),
  };
}

async function diagnoseWsl(system: System, host: Host): Promise<DriverDiagnosis> {
  if (/^4\.4\..*Microsoft/.test((await system.files.readText("/proc/sys/kernel/osrelease")) ?? ""))
    return {
      problem: "wsl-1",
      cause: l10n.t("This is WSL 1, where no GPU or driver can be reached."),
      cure: l10n.t("Convert this distribution to WSL 2."),
      command: 'wsl.exe --set-version "$WSL_DISTRO_NAME" 2',
    };
  const own = `${WSL_DRIVER_FOLDER}/nvidia-smi`;
  const used = await findNvidiaSmi(system);
  if (used && (await isFile(system, own)) && (await system.files.realPath(used)) !== own)
    return {
      problem: "wsl-linux-driver",
      cause: l10n.t(
        "A Linux NVIDIA driver is installed inside WSL, and hides the Windows driver that reaches the GPU.",
      ),
      cure: l10n.t("Remove the Linux driver's packages. WSL needs only the driver in Windows."),
      command:
        host.family === "ubuntu"
          ? "sudo apt purge 'nvidia-driver-*' 'nvidia-utils-*' 'libnvidia-compute-*'"
          : undefined,
    };
  return {
    problem: "wsl-no-driver",
    cause: l10n.t("No NVIDIA GPU or driver was found from WSL."),
    ...installDriver(host),
  };
}

/** Undefined where the PCI bus cannot be seen. */
async function hasNvidiaCard(system: System): Promise<boolean | undefined> {
  const bus = "/sys/bus/pci/devices";
  const devices = await system.files.list(bus);
  const vendors = await Promise.all(devices.map((name) => system.files.readText(`${bus}/${name}/vendor`)));
  return devices.length === 0 ? undefined : vendors.some((vendor) => vendor?.trim() === NVIDIA_VENDOR);
}

async function diagnoseLinux(system: System, host: Host, problem: DriverProblem): Promise<DriverDiagnosis | undefined> {
  const card = await hasNvidiaCard(system);
  if (host.container && card !== false)
    return {
      problem: "container-without-gpu",
      cause: l10n.t("No NVIDIA GPU or driver was found: this container was started without the GPU."),
      cure: l10n.t(
        'Install the NVIDIA Container Toolkit on the host, and start the container with --gpus all (in devcontainer.json: "runArgs": ["--gpus", "all"]).',
      ),
      command: "docker run --rm --gpus all ubuntu nvidia-smi",
    };
  if (card === false && (await findProgram(system, "srun")))
    return {
      problem: "login-node",
      cause: l10n.t("No NVIDIA GPU or driver was found: this looks like a cluster's login node."),
      cure: l10n.t("Build here, and run through the scheduler by setting a launcher such as srun --gres=gpu:1."),
      command: "srun --gres=gpu:1 nvidia-smi",
    };
  if (card === false && problem === "absent")
    return {
      problem: "no-nvidia-gpu",
      cause: l10n.t("No NVIDIA GPU or driver was found: there is no NVIDIA card on this machine's PCI bus."),
      cure: l10n.t(
        "Checking and building work here. To run on a GPU, use a machine with an NVIDIA GPU and its driver, over Remote-SSH if you like. A virtual machine needs the GPU passed through.",
      ),
    };
  if (problem === "absent" && (await system.files.stat("/proc/driver/nvidia/version")))
    return {
      problem: "driver-tools-absent",
      cause: l10n.t("The NVIDIA kernel driver is loaded, but nvidia-smi, which comes with its libraries, is missing."),
      ...installDriver(host),
    };
  return problem === "not-loaded" ? diagnoseUnloadedModule(system, host) : undefined;
}

async function diagnoseUnloadedModule(system: System, host: Host): Promise<DriverDiagnosis | undefined> {
  if (/^nouveau /m.test((await system.files.readText("/proc/modules")) ?? "")) {
    const refresh = { ubuntu: "update-initramfs -u", debian: "update-initramfs -u", arch: "mkinitcpio -P" };
    return {
      problem: "nouveau",
      cause: l10n.t("The NVIDIA driver is not loaded: the nouveau driver holds the GPU, and cannot run CUDA."),
      cure: l10n.t("Turn nouveau off, then reboot."),
      command: [
        "echo 'blacklist nouveau' | sudo tee /etc/modprobe.d/blacklist-nouveau.conf",
        `sudo ${refresh[host.family as keyof typeof refresh] ?? "dracut --force"}`,
      ].join("\n"),
    };
  }
  if ((await system.files.readBytes(SECURE_BOOT_VARIABLE))?.at(-1) !== 1) return undefined;
  return {
    problem: "secure-boot",
    cause: l10n.t(
      "The NVIDIA driver is not loaded. Secure Boot is on, and refuses a driver whose key is not enrolled.",
    ),
    cure: l10n.t("Enrol the key, reboot, and confirm it on the blue screen. Or turn Secure Boot off in the firmware."),
    command:
      host.family === "ubuntu"
        ? "sudo update-secureboot-policy --enroll-key"
        : `sudo mokutil --import ${host.family === "fedora" ? "/etc/pki/akmods/certs/public_key.der" : "/var/lib/dkms/mok.pub"}`,
  };
}

function diagnosePlainly(host: Host, problem: DriverProblem): DriverDiagnosis {
  const onLinux = host.kind === "linux";
  const reboot = host.container
    ? undefined
    : { windows: "Restart-Computer", wsl: "wsl.exe --shutdown", linux: "sudo reboot", macos: undefined }[host.kind];
  switch (problem) {
    case "absent":
      return {
        problem: "driver-absent",
        cause: l10n.t("No NVIDIA GPU or driver was found: nvidia-smi, which comes with the driver, is missing."),
        ...installDriver(host),
      };
    case "not-loaded":
      return {
        problem: "driver-not-loaded",
        cause: l10n.t("The NVIDIA driver is installed but not loaded, so no GPU can be reached."),
        ...(onLinux
          ? {
              cure: l10n.t("Load it, or reboot. After a kernel update, its module may first need to be built again."),
              command: "sudo modprobe nvidia || (sudo dkms autoinstall && sudo modprobe nvidia)",
            }
          : installDriver(host)),
      };
    case "version-mismatch":
      return {
        problem: "driver-version-mismatch",
        cause: l10n.t("The NVIDIA driver was upgraded, but the old one is still loaded, so no GPU can be reached."),
        cure: l10n.t("Reboot the machine."),
        command: reboot,
      };
    case "no-library":
      return {
        problem: "driver-library-missing",
        cause: l10n.t(
          "The NVIDIA driver is only partly installed: its NVML library is missing, so no GPU can be reached.",
        ),
        ...installDriver(host),
      };
    case "no-permission":
      return {
        problem: "driver-no-permission",
        cause: l10n.t("You do not have the right to use the GPU's driver."),
        ...(onLinux
          ? {
              cure: l10n.t(
                "Join the group that owns /dev/nvidiactl and log in again. On a cluster, ask the scheduler for a GPU.",
              ),
              command: 'sudo usermod -aG "$(stat -c %G /dev/nvidiactl)" "$USER"',
            }
          : {
              ...installDriver(host),
              cure: l10n.t("Check that the GPU is enabled in Device Manager, and update its driver."),
            }),
      };
    case "no-devices":
      return {
        problem: "no-devices",
        cause: l10n.t("The driver is loaded, but finds no GPU that it can use."),
        cure: l10n.t(
          "Check that the card is seated, powered and enabled, and that this driver supports it. RTX 50 cards on Linux need the open kernel modules.",
        ),
        command: onLinux ? "sudo dmesg | grep -i nvrm" : undefined,
      };
    case "gpu-lost":
      return {
        problem: "gpu-lost",
        cause: l10n.t("The driver has lost contact with a GPU."),
        cure: l10n.t("Reboot. If it happens again, check the card's power cables and cooling."),
        command: reboot,
      };
    case "hung":
      return {
        problem: "driver-hung",
        cause: l10n.t("nvidia-smi did not answer in time: the driver or a GPU may be stuck."),
        cure: l10n.t("Try again in a moment. If it still hangs, end the programs that use the GPU, or reboot."),
        command: reboot,
      };
    case "unreadable":
      return {
        problem: "driver-unreadable",
        cause: l10n.t("nvidia-smi's answer could not be understood, so the state of the GPU and driver is unknown."),
        cure: l10n.t("Run nvidia-smi to see what it says. If it fails, install the driver again."),
        command: "nvidia-smi",
      };
  }
}
