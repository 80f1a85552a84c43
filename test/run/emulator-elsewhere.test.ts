// The emulator's runtime with the second toolkit, and as a Windows library under Wine.
import { execa } from "execa";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { fatBinariesIn } from "../../toolchain/emulator/build/fat-binaries";
import { makeRuntime } from "../../toolchain/emulator/build/runtime";
import { makeStandIns } from "../../toolchain/emulator/build/stand-ins";
import { translationsOf } from "../../toolchain/emulator/build/translations";
import { assembleEmulation } from "../../toolchain/emulator/run/assemble";
import { readStates } from "../../toolchain/emulator/run/records";
import { findProgram } from "../../toolchain/system/search";
import {
  CUDA_12,
  folderWith,
  MACHINE_TOOLKIT,
  MINGW,
  needs,
  NO_CUDA_12,
  NO_MINGW,
  NO_NVCC,
  realSystem,
} from "../toolchain/real-machine";
import { PACKAGE_ROOT, run } from "./machine";

const WINE = await findProgram(realSystem(), "wine");
const SLOW = { timeout: 600_000 };
const MEMORY_LIMIT = 256 << 20;

it("runs a template on the CPU with the second toolkit", SLOW, async (context) => {
  needs(context, CUDA_12, NO_CUDA_12);
  const file = path.join(PACKAGE_ROOT, "templates", "hello", "main.cu");
  const target = { kind: "source", build: { files: [file], toolkit: CUDA_12 } };
  const { output, report, explanation } = await run(file, { mode: "emulate", target }, process.env.PATH);
  expect(output, explanation?.cause).toContain("PASS: all 8 threads ran");
  expect(report.emulation).toMatchObject({ kernels: [{ name: "hello" }], findings: [] });
});

const KERNELS = `#include <cstdio>
extern "C" __global__ void sum(int* total) {
  __shared__ int part[64];
  part[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(total, part[63 - threadIdx.x]);
  if (threadIdx.x == 0) printf("block %d of %lld\\n", blockIdx.x, 1LL << 40);
}
extern "C" __global__ void overrun(int* total) { total[threadIdx.x] = 0; }
`;

/** nvcc cannot write a Windows program here, so this registers the kernels as its generated code would. */
const hostProgram = (fatBinary: Buffer) => `#include <cuda_runtime_api.h>
#include <cstdio>
extern "C" void** __cudaRegisterFatBinary(void*);
extern "C" void __cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*, void*, void*, int*);
alignas(8) static const unsigned char binary[] = {${fatBinary.join()}};
static struct { int magic, version; const void *data, *parts; } wrapper = {0x466243b1, 1, binary, nullptr};
static const char sum[] = "sum", overrun[] = "overrun";
int main() {
  void** handle = __cudaRegisterFatBinary(&wrapper);
  __cudaRegisterFunction(handle, sum, nullptr, sum, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
  __cudaRegisterFunction(handle, overrun, nullptr, overrun, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
  int *total, result = 0;
  void* arguments[] = {&total};
  cudaMalloc(reinterpret_cast<void**>(&total), sizeof result);
  cudaMemset(total, 0, sizeof result);
  cudaLaunchKernel(sum, dim3(2), dim3(64), arguments, 0, nullptr);
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d\\n", result);
  cudaLaunchKernel(overrun, dim3(1), dim3(2), arguments, 0, nullptr);
  cudaDeviceSynchronize();
  fflush(stdout);
  // Seen through the exception handler.
  return *static_cast<volatile int*>(total);
}
`;

it(
  "builds for Windows with no warning, and under Wine gives the right sum and finds each fault",
  SLOW,
  async (context) => {
    needs(context, MACHINE_TOOLKIT, NO_NVCC);
    needs(context, MINGW, NO_MINGW);
    const at = folderWith({ "kernels.cu": KERNELS, "run/.keep": "" });
    const real = realSystem();
    const workshopWith = (flags: string[]) => ({
      system: {
        ...real,
        platform: "windows" as const,
        run: (request) => real.run({ ...request, args: [...request.args, ...flags] }),
      },
      toolkit: MACHINE_TOOLKIT,
      compiler: {
        kind: "gcc" as const,
        path: MINGW,
        version: "",
        env: process.env,
        nvccFlags: [],
        outputEncoding: "utf8",
      },
      sourceFolder: path.join(PACKAGE_ROOT, "toolchain", "emulator"),
    });
    const runtime = await makeRuntime(workshopWith(["-Wall", "-Wextra", "-Werror"]), "windows", () => {});
    needs(context, WINE, "it built; running it needs Wine");

    const workshop = workshopWith(["-static"]);
    const plainPtx = ["-arch=compute_80", "-lineinfo", "-Xcicc", "-O0", "-Xfatbin=-compress=false"];
    await execa(MACHINE_TOOLKIT.nvcc, ["-fatbin", ...plainPtx, at("kernels.cu"), "-o", at("kernels.fatbin")]);
    const fatBinary = readFileSync(at("kernels.fatbin"));
    const [translation] = translationsOf(workshop, "windows", fatBinariesIn(fatBinary));
    await translation.makeWhole(() => {});
    writeFileSync(at(`run/${translation.binaries[0].id}.binary`), translation.folder);

    writeFileSync(at("main.cpp"), hostProgram(fatBinary));
    const functions = hostProgram(fatBinary).match(/\b(?:__)?cuda[A-Z]\w+(?=\()/g);
    const standIns = await makeStandIns(workshop, [{ libraries: [], folders: [], functions }]);
    const includes = MACHINE_TOOLKIT.includeFolders.flatMap((folder) => ["-isystem", folder]);
    await execa(MINGW, [...includes, at("main.cpp"), standIns, "-static", "-o", at("main.exe")]);

    const env = {
      ...{ WINEPREFIX: at("wine"), WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree,mshtml,winedbg.exe=", DISPLAY: "" },
      WINEPATH: [runtime, standIns].map((file) => `Z:${path.dirname(file).replaceAll("/", "\\")}`).join(";"),
      WARPWISE_EMULATOR_FOLDER: at("run"),
      WARPWISE_EMULATOR_MEMORY: String(MEMORY_LIMIT),
      WARPWISE_EMULATOR_ARCHITECTURE: "80",
    };
    onTestFinished(async () => void (await execa("wineserver", ["--kill"], { env, reject: false })));
    const { stdout, stderr } = await execa(WINE, [at("main.exe")], { env, reject: false });
    expect(stdout.split(/\r?\n/), stderr).toEqual([`block 0 of ${2 ** 40}`, `block 1 of ${2 ** 40}`, String(63 * 64)]);

    const states = await readStates({ system: real, folder: at("run"), toolkit: MACHINE_TOOLKIT } as never);
    const { kernels, findings } = await assembleEmulation(real, states, MEMORY_LIMIT);
    expect(kernels.map(({ name }) => name)).toEqual(["sum", "overrun"]);
    expect(findings).toMatchObject([
      { kind: "out-of-bounds", site: { file: at("kernels.cu"), line: 9 } },
      { kind: "host-access" },
    ]);
  },
);
