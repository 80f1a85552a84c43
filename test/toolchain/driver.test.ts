// What only the driver can tell. The real program asks a stand-in for libcuda, compiled against the toolkit's cuda.h.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { readSettings } from "../../toolchain/build/settings";
import { resolveTarget } from "../../toolchain/build/target";
import { runDoctor } from "../../toolchain/doctor/doctor";
import { findNvidiaSmi } from "../../toolchain/find/gpus";
import { scripts } from "../run/machine";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, realSystem } from "./real-machine";
import { simulate } from "./simulated-machine";
import * as parts from "./simulated-parts";

const DRIVER = `#include <cuda.h>
#include <cstdlib>
#include <cstring>
struct Card { const char* name; int major, minor; };
static const Card desktop[] = {{"RTX 4090", 8, 9}, {"GTX 1650", 7, 5}}, jetson[] = {{"Orin", 8, 7}};
static const Card* cards = getenv("IS_JETSON") ? jetson : desktop;
CUresult cuInit(unsigned) { return getenv("CUDA_VISIBLE_DEVICES") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return *version = 99040, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return *count = cards == jetson ? 1 : 2, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int size, CUdevice at) { return strncpy(name, cards[at].name, size), CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return *bytes = size_t{8} << 30, CUDA_SUCCESS; }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute what, CUdevice at) {
  if (what == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return *value = cards[at].major, CUDA_SUCCESS;
  if (what == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return *value = cards[at].minor, CUDA_SUCCESS;
  return CUDA_ERROR_INVALID_VALUE;
}
#undef cuDeviceGetUuid
extern "C" CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice at) { return memset(uuid, 0xa0 + at, 16), CUDA_SUCCESS; }
`;
const uuid = (byte: string) => `GPU-${[4, 2, 2, 2, 6].map((count) => byte.repeat(count)).join("-")}`;

describe("with a stand-in for the driver", () => {
  const at = folderWith({ "driver.cpp": DRIVER });
  beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));
  beforeAll(() => {
    const includes = MACHINE_TOOLKIT?.includeFolders.map((folder) => `-I${folder}`);
    if (includes) execFileSync("g++", ["-shared", "-fPIC", ...includes, at("driver.cpp"), "-o", at("libcuda.so.1")]);
  });

  it("builds for the GPU that CUDA calls 1, which is not the one that nvidia-smi does", async () => {
    const rows = [`0, ${uuid("a1")}, 580.1, 7.5, GTX 1650`, `1, ${uuid("a0")}, 580.1, 8.9, RTX 4090`];
    const smi = scripts({ "nvidia-smi": `echo "index, uuid, driver_version, compute_cap, name\n${rows.join("\n")}"` });
    const targetOf = (env, options = {}) => {
      const system = realSystem({ LD_LIBRARY_PATH: at(), PATH: smi() + path.delimiter + process.env.PATH, ...env });
      return resolveTarget(system, options, readSettings(system, options));
    };
    expect((await targetOf({ CUDA_VISIBLE_DEVICES: "1" })).architectures).toEqual(["sm_75"]);
    expect((await targetOf({})).gpu.name).toBe("RTX 4090");
    const inTheRun = { runVariables: { CUDA_VISIBLE_DEVICES: "0" } };
    expect((await targetOf({ CUDA_VISIBLE_DEVICES: "1" }, inTheRun)).architectures).toEqual(["sm_89"]);
    // --gpu counts as nvidia-smi does.
    expect((await targetOf({}, { gpu: "1" })).architectures).toEqual(["sm_89"]);
  });

  it("finds a Jetson's GPU with no nvidia-smi", async (context) => {
    needs(context, !(await findNvidiaSmi(realSystem())), "this machine has nvidia-smi");
    const system = realSystem({ LD_LIBRARY_PATH: at(), IS_JETSON: "1" });
    const summaries = Object.fromEntries(
      (await runDoctor(system)).checks.map((each) => [each.id, `${each.status}: ${each.summary}`]),
    );
    expect(summaries).toMatchObject({
      driver: "ok: The driver runs CUDA up to 99.4.",
      gpu: "ok: Orin (sm_87, 8.0 GiB)",
    });
    expect((await resolveTarget(system, {}, readSettings(system, {}))).architectures).toEqual(["sm_87"]);
  });
});

it("never sends a Jetson's owner to a desktop driver", async () => {
  const system = simulate("linux", parts.UBUNTU, {
    files: {
      [parts.SMI]: undefined,
      "/lib64/ld-linux-x86-64.so.2": undefined,
      "/sys/bus/pci/devices/0000:01:00.0/vendor": "0x10ec\n",
      "/etc/nv_tegra_release": "# R35 (release), REVISION: 4.1\n",
    },
  });
  const { checks } = await runDoctor(system);
  expect(checks[0]).toMatchObject({ id: "driver", problem: "jetson-driver" });
  for (const id of ["driver", "toolkit"])
    expect(JSON.stringify(checks.find((each) => each.id === id))).toContain("nvidia-jetpack");
});

it("warns of a toolkit before the oldest that is supported", async () => {
  const nvcc = () => "Cuda compilation tools, release 10.2, V10.2.89\n";
  const system = simulate("linux", parts.UBUNTU, parts.linuxToolkit("11.8"), {
    files: { "/usr/local/cuda-11.8/bin/nvcc": nvcc },
  });
  expect((await runDoctor(system)).checks.find(({ id }) => id === "toolkit")).toMatchObject({
    status: "warn",
    summary: expect.stringContaining("CUDA 11.0 or later"),
  });
});
