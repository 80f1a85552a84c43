import { variable } from "../system/environment";
import { isFile } from "../system/search";
import type { System } from "../system/system";

/** What a cure must suit. */
export interface Host {
  readonly kind: "linux" | "wsl" | "windows" | "macos";
  readonly name: string;
  readonly container: boolean;
  /** Its driver and toolkit come with JetPack, and a desktop's would break it. */
  readonly isJetson?: boolean;
  readonly family?: "ubuntu" | "debian" | "fedora" | "arch" | "suse";
  /** This system's folder in NVIDIA's package repository, such as "ubuntu2404". */
  readonly repository?: string;
}

const FAMILIES = ["ubuntu", "debian", "fedora", "arch", "suse"] as const;

export async function describeHost(system: System): Promise<Host> {
  if (system.platform === "windows") return { kind: "windows", name: "Windows", container: false };
  if (system.platform === "macos") return { kind: "macos", name: "macOS", container: false };
  const [release = "", kernel = "", docker, podman, isX64, isJetson] = await Promise.all([
    system.files.readText("/etc/os-release"),
    system.files.readText("/proc/sys/kernel/osrelease"),
    isFile(system, "/.dockerenv"),
    isFile(system, "/run/.containerenv"),
    isFile(system, "/lib64/ld-linux-x86-64.so.2"),
    isFile(system, "/etc/nv_tegra_release"),
  ]);
  const entry = (key: string): string => new RegExp(`^${key}="?([^"\\n]*)`, "m").exec(release)?.[1] ?? "";
  const ids = `${entry("ID")} ${entry("ID_LIKE")}`.split(" ");
  const container = docker || podman || ["container", "KUBERNETES_SERVICE_HOST"].some((name) => variable(system, name));
  // A container on Docker Desktop runs on WSL's kernel, but its cures are a container's.
  const kind = /microsoft/i.test(kernel) && !container ? "wsl" : "linux";
  const ownRepository = entry("ID") + entry("VERSION_ID").replace(".", "");
  return {
    kind,
    name: entry("PRETTY_NAME") || "Linux",
    container,
    isJetson,
    family: FAMILIES.find((family) => ids.includes(family)),
    repository: !isX64 ? undefined : kind === "wsl" && ids.includes("ubuntu") ? "wsl-ubuntu" : ownRepository,
  };
}
