import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runDoctor } from "../../toolchain/doctor/doctor";
import { gpuStatus } from "../../toolchain/doctor/gpu-status";
import { reportAsMarkdown, withoutUserName } from "../../toolchain/doctor/markdown";
import { parseCudaCeiling, parseGpus } from "../../toolchain/find/nvidia-smi";
import { terminalVariables } from "../../toolchain/find/toolkit-environment";
import { findToolkits } from "../../toolchain/find/toolkits";
import { simulate } from "./simulated-machine";
import { linuxToolkit, NOT_LOADED, SMI, toolkit, UBUNTU } from "./simulated-parts";

const recorded = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

describe("nvidia-smi's output, as recorded on an H100", () => {
  it("is read by its header, whatever was asked", () => {
    expect(parseGpus(recorded("nvidia-smi-query.csv"), ["index", "name"])).toEqual({
      driverVersion: "580.178.04",
      gpus: [
        {
          index: 0,
          name: "NVIDIA H100 80GB HBM3",
          architecture: "sm_90",
          memoryTotalMiB: 81559,
          memoryUsedMiB: 0,
          utilizationPercent: 0,
          temperatureC: 38,
          powerWatts: 140.48,
        },
      ],
    });
  });

  it("gives the ceiling, under its newer name too", () => {
    expect(["nvidia-smi.txt", "nvidia-smi-version.txt"].map(recorded).map(parseCudaCeiling)).toEqual(["13.0", "13.0"]);
    expect(parseCudaCeiling("KMD Version: 610.43   CUDA UMD Version: 13.3")).toBe("13.3");
    expect(parseCudaCeiling("CUDA Version: N/A")).toBeUndefined();
  });
});

describe("live status", () => {
  it("is read from what an H200's nvidia-smi printed", async () => {
    const replay = ({ args }) => recorded(args[0].startsWith("--query-gpu") ? "h200-gpus.csv" : "h200-processes.csv");
    expect(await gpuStatus(simulate("linux", UBUNTU, { files: { [SMI]: replay } }))).toMatchObject({
      gpus: [{ name: "NVIDIA H200", architecture: "sm_90", memoryUsedMiB: 1551, powerWatts: 121.62 }],
      processes: JSON.parse(recorded("h200-status.json")).processes,
    });
  });

  it("names who holds the memory, the greatest first, and leaves out what is [N/A]", async () => {
    const status = await gpuStatus(simulate("linux", UBUNTU));
    expect(status).toMatchObject({ kind: "ok", gpus: [{ memoryUsedMiB: 6100, temperatureC: undefined }] });
    expect(status.processes).toEqual([
      { pid: 4242, name: "python", gpuIndex: 0, memoryMiB: 6000 },
      { pid: 7, name: "C:\\a, b.exe", gpuIndex: 0 },
    ]);
  });

  it("gives the cause and cure when the driver cannot be reached", async () => {
    const status = await gpuStatus(simulate("linux", UBUNTU, { files: { [SMI]: NOT_LOADED } }));
    expect(status).toMatchObject({
      kind: "unavailable",
      explanation: { command: expect.stringContaining("modprobe") },
    });
  });
});

it("reaches the verdicts that it reached on a real H200, from the same answers", async () => {
  const replay = ({ args }) => recorded(args.length > 0 ? "h200-gpus.csv" : "nvidia-smi.txt");
  const report = await runDoctor(simulate("linux", UBUNTU, linuxToolkit("13.0"), { files: { [SMI]: replay } }));
  const real = JSON.parse(recorded("h200-doctor.json"));
  expect([report.status, report.chain, report.driver]).toEqual([real.status, real.chain, real.driver]);
});

it("shows the driver's ceiling apart from the toolkit", async () => {
  const { chain } = await runDoctor(simulate("linux", UBUNTU, linuxToolkit("12.4")));
  expect(chain.map(({ id, value, fit }) => [id, value, fit])).toEqual([
    ["gpu", "NVIDIA GeForce RTX 4060", undefined],
    ["driver", "580.95.05", "ok"],
    ["toolkit", "CUDA 12.4", "ok"],
    ["host-compiler", "gcc 13.3.0", "ok"],
  ]);
  expect(chain[1].note).toBe("runs CUDA up to 13.0");
});

it("gives a terminal the chosen toolkit, and never an empty entry in LD_LIBRARY_PATH", async () => {
  const system = simulate("linux", UBUNTU, linuxToolkit("12.4"), linuxToolkit("13.0"));
  const { selected } = await findToolkits(system, { toolkit: "12" });
  expect(terminalVariables(system, selected)).toEqual({
    prepend: { PATH: "/usr/local/cuda-12.4/bin:" },
    replace: {
      CUDA_HOME: "/usr/local/cuda-12.4",
      CUDA_PATH: "/usr/local/cuda-12.4",
      LD_LIBRARY_PATH: "/usr/local/cuda-12.4/lib64",
    },
  });
});

describe("the report for a forum", () => {
  it("leaves out the user's name and the GPU's UUID, and keeps text as text", async () => {
    const system = simulate("linux", UBUNTU, toolkit("/home/mei/cuda-13.0", "13.0"), {
      env: { CUDA_HOME: "/scratch/mei/cuda|<b>" },
    });
    const markdown = reportAsMarkdown(system, await runDoctor(system));
    expect(markdown).not.toMatch(/mei|GPU-0000/);
    expect(markdown).toContain("~/cuda-13.0");
    expect(markdown).toContain("/scratch/USER/cuda\\|\\<b\\>");
  });

  it.each([
    ["C:\\Users\\张三", "张三", "c:\\users\\张三\\cuda and D:\\张三\\x", "~\\cuda and D:\\USER\\x"],
    [
      "/home/li",
      "li",
      "/mnt/c/Users/Li Wei/cuda /home/lisa/x /usr/lib",
      "/mnt/c/Users/USER/cuda /home/USER/x /usr/lib",
    ],
    ["/home/nvidia", "nvidia", "/home/nvidia/bin/nvidia-smi", "~/bin/nvidia-smi"],
  ])("takes %s out", (home, userName, text, expected) => {
    expect(withoutUserName({ home, userName }, text)).toBe(expected);
  });
});
