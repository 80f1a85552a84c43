import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { ARCHITECTURES, computeOccupancy, findArchitecture, occupancyCurve } from "../../server/src/analysis/occupancy";
import { warpwise } from "../cli/warpwise";
import { compile, hasNvcc, NO_NVCC, readTable } from "../content/nvcc";

const on = (name: string, registers: number, block: number, sharedBytes = 0) =>
  computeOccupancy(findArchitecture(name)!, { registers, sharedBytes }, block);

describe("occupancy", () => {
  it("equals what the CUDA runtime answered on an H100", () => {
    const rows = readTable("test/features/occupancy-h100.tsv");
    expect(rows).toHaveLength(420);
    const computed = rows.map((row) => on(row.arch, +row.registers, +row.block, +row.shared_bytes).blocksPerSm);
    expect(computed).toEqual(rows.map((row) => +row.blocks_per_sm));
  });

  it("equals NVIDIA's own calculator on every architecture that it knows", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    const calculator = await compile(
      `#include <cstdio>
      #include <cuda_occupancy.h>
      int main() {
        cudaOccDeviceProp gpu; cudaOccFuncAttributes kernel; cudaOccDeviceState state; cudaOccResult result;
        int capability, block; size_t shared;
        while (scanf("%d %d %d %zu %zu %zu %d %d %zu", &capability, &gpu.maxThreadsPerMultiprocessor, &gpu.regsPerBlock,
                     &gpu.sharedMemPerMultiprocessor, &gpu.sharedMemPerBlockOptin, &gpu.reservedSharedMemPerBlock,
                     &kernel.numRegs, &block, &shared) == 9) {
          gpu.computeMajor = capability / 10; gpu.computeMinor = capability % 10;
          gpu.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024;
          gpu.regsPerMultiprocessor = 65536; gpu.warpSize = 32; gpu.sharedMemPerBlock = 49152; gpu.numSms = 1;
          kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN; kernel.maxDynamicSharedSizeBytes = shared;
          bool failed = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, block, shared);
          printf("%d\\n", failed ? -1 : result.activeBlocksPerMultiprocessor);
        }
      }`,
      ["-cudart", "none"],
      "calculator.cpp",
    );
    const cases = ARCHITECTURES.flatMap((gpu) =>
      [0, 16, 33, 40, 64, 65, 96, 130, 168, 255].flatMap((registers) =>
        [1, 32, 96, 160, 256, 300, 416, 672, 1024, 1025].flatMap((block) =>
          [0, 1, 3000, 12345, 49152, 49153, 65536, 101376, 101377, 232448].map((shared) => ({
            gpu,
            registers,
            block,
            shared,
          })),
        ),
      ),
    );
    const lines = cases.map(({ gpu, registers, block, shared }) =>
      [gpu.name.slice(3), gpu.maxWarpsPerSm * 32, gpu.maxRegistersPerBlock, gpu.sharedBytesPerSm]
        .concat([gpu.maxSharedBytesPerBlock, gpu.reservedSharedBytes, registers, block, shared])
        .join(" "),
    );
    const answers = (await execa(calculator, { input: lines.join("\n") })).stdout.split("\n").map(Number);
    // An older toolkit refuses the newest architectures.
    expect(answers.filter((blocks) => blocks >= 0).length).toBeGreaterThan(cases.length / 2);
    const differing = cases.filter(
      ({ gpu, registers, block, shared }, index) =>
        answers[index] >= 0 && answers[index] !== on(gpu.name, registers, block, shared).blocksPerSm,
    );
    expect(differing.slice(0, 3)).toEqual([]);
  });

  it("names what limits it, and the hardware's own limit in a tie", () => {
    expect(on("sm_90", 40, 256, 8192)).toMatchObject({ blocksPerSm: 6, occupancy: 0.75, limiter: "registers" });
    expect(on("sm_86", 16, 128, 40000)).toMatchObject({ blocksPerSm: 2, limiter: "shared" });
    expect(on("sm_75", 16, 32)).toMatchObject({ blocksPerSm: 16, occupancy: 0.5, limiter: "blocks" });
    expect(on("sm_80", 32, 256)).toMatchObject({ occupancy: 1, limiter: "warps" });
  });

  it("gives no blocks for a launch that cannot run", () => {
    expect(on("sm_90", 32, 2048)).toMatchObject({ blocksPerSm: 0, occupancy: 0, limiter: "warps" });
    expect(on("sm_90", 32, 0)).toMatchObject({ blocksPerSm: 0, limiter: "warps" });
    expect(on("sm_90", 65, 1024)).toMatchObject({ blocksPerSm: 0, limiter: "registers" });
    expect(on("sm_61", 32, 32, 49153)).toMatchObject({ blocksPerSm: 0, limiter: "shared", needsSharedOptIn: false });
    expect(on("sm_90", 32, 32, 49153)).toMatchObject({ blocksPerSm: 4, needsSharedOptIn: true });
  });

  it("draws a curve over every whole number of warps", () => {
    const curve = occupancyCurve(findArchitecture("sm_86")!, { registers: 32, sharedBytes: 0 });
    expect(curve.map(({ blockSize }) => blockSize / 32)).toEqual(Array.from({ length: 32 }, (_, i) => i + 1));
    expect([curve[7].occupancy, curve[31].occupancy]).toEqual([1, 2 / 3]);
  });

  it("finds an architecture by any usual spelling, and guesses none", () => {
    const found = ["sm_90a", "9.0", "90", "compute_90", "12.0", "sm_100f", "sm_99", "native"].map(findArchitecture);
    expect(found.map((each) => each?.name)).toEqual([
      ...Array(4).fill("sm_90"),
      "sm_120",
      "sm_100",
      undefined,
      undefined,
    ]);
  });
});

describe("warpwise occupancy", () => {
  const run = (flags: string) => warpwise(["occupancy", ...flags.split(" ")]);

  it("prints JSON, and text", async () => {
    const flags = "--arch sm_90 --registers 40 --block 256 --shared 8192";
    const { stdout } = await run(`${flags} --format json`);
    expect(JSON.parse(stdout)).toMatchObject({ blocksPerSm: 6, occupancy: 0.75, limiter: "registers" });
    expect((await run(flags)).stdout).toMatch(/75% \(48 of 64 warps\)[^]*Limited by registers/);
  });

  it("exits with 0 for a launch that cannot run", async () => {
    const result = await run("--arch sm_90 --registers 40 --block 2048");
    expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("cannot run") });
  });

  it.each([
    ["--arch sm_35 --registers 40 --block 256", "sm_50"],
    ["--arch sm_90 --registers many --block 256", "--registers"],
    ["--arch sm_90 --registers 40", "--block"],
  ])("refuses %s", async (flags, cause) => {
    expect(await run(flags)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});
