// Warpwise's own C++, with warnings as errors: on each toolkit that is here, as CUDA 11 sees it, and for Windows.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, it } from "vitest";
import { DRIVER_QUERY_SOURCE } from "../../toolchain/find/driver-query";
import { explainRuntimeError } from "../../toolchain/find/runtime-errors";
import { selectToolkit } from "../../toolchain/find/toolkits";
import { tracerArguments } from "../../toolchain/trace/libraries";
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
import { PACKAGE_ROOT } from "./machine";

const STRICT = ["-std=c++17", "-Wall", "-Wextra", "-Werror"];
const tracerFile = (name: string) => path.join(PACKAGE_ROOT, "toolchain", "tracer", name);
const TRACER = tracerFile("tracer.cpp");
const asSystem = (folders: readonly string[]) =>
  folders.flatMap((folder) => (folder === "/usr/include" ? [] : ["-isystem", folder]));
const headersOf = ({ includeFolders, cupti }) => asSystem([cupti.includeFolder, ...includeFolders]);

async function compiles(compiler: string, args: string[]) {
  const { exitCode, stderr } = await execa(compiler, [...STRICT, ...args], { cwd: folderWith({})(), reject: false });
  expect(exitCode, stderr).toBe(0);
}

/** Unoptimised, which is quicker. */
const links = (toolkit) =>
  compiles("g++", [
    TRACER,
    ...headersOf(toolkit),
    ...tracerArguments({ kind: "gcc" }, toolkit, toolkit.cupti),
    "-O0",
    "-Wl,--no-undefined",
  ]);

beforeEach((context) => needs(context, MACHINE_TOOLKIT?.cupti, `${NO_NVCC}, with CUPTI`));

it("builds the tracer, the function timer and the driver query", async () => {
  await links(MACHINE_TOOLKIT);
  await compiles("g++", [
    "-fsyntax-only",
    tracerFile("function_timer.cpp"),
    folderWith({ "q.cpp": DRIVER_QUERY_SOURCE })("q.cpp"),
  ]);
});

it("builds the tracer with the second toolkit", async (context) => {
  needs(context, CUDA_12, NO_CUDA_12);
  await links(await selectToolkit(realSystem(), { toolkit: CUDA_12 }));
});

const OTHER_CUPTI = process.env.WARPWISE_TEST_CUPTI?.split(path.delimiter) ?? [];
it.for(OTHER_CUPTI)("builds the tracer against the headers and CUPTI in %s", (folder) => {
  const cupti = {
    includeFolder: path.join(folder, "include"),
    libraryFolder: path.join(folder, "lib"),
    libraryFile: "libcupti.so",
  };
  return links({ includeFolders: [], cupti });
});

it("uses nothing that CUDA 11.0 lacks, and its records hold for every later one", async (context) => {
  needs(context, CUDA_12, NO_CUDA_12);
  const common = ["start", "end", "correlationId", "streamId", "deviceId"];
  const launch = ["name", "gridX", "blockZ", "staticSharedMemory", "dynamicSharedMemory", "registersPerThread"];
  const copy = [...common, "bytes", "copyKind", "srcKind", "dstKind"];
  const device = ["id", "name", "computeCapabilityMajor", "numMultiprocessors", "globalMemorySize"];
  const records = [
    ["Kernel5", ["Kernel6", "Kernel7", "Kernel8"], [...common, ...launch]],
    ["Memcpy3", ["Memcpy4", "Memcpy5"], copy],
    ["MemcpyPtoP2", ["MemcpyPtoP3", "MemcpyPtoP4"], copy],
    ["Memset2", ["Memset3", "Memset4"], [...common, "bytes"]],
    ["Device2", ["Device3", "Device4"], device],
  ] as const;
  const offset = (record: string, field: string) => `offsetof(CUpti_Activity${record}, ${field})`;
  const later = [
    ...records.flatMap(([, newer]) => newer.map((name) => `CUpti_Activity${name}`)),
    ...["CUpti_ActivityKernel9", "cuptiActivityRegisterTimestampCallback", "cudaLaunchConfig_t"],
    ...["ZEROED_OUT_ACTIVITY_BUFFER", "MEM_ALLOCATION_TYPE_HOST_PINNED"].map((name) => `CUPTI_ACTIVITY_ATTR_${name}`),
  ];
  const asOld = [
    "#include <cupti.h>\n#include <cstddef>",
    ...records.flatMap(([oldest, newer, fields]) =>
      newer.flatMap((name) =>
        fields.map((field) => `static_assert(${offset(oldest, field)} == ${offset(name, field)});`),
      ),
    ),
    "#undef CUDA_VERSION\n#define CUDA_VERSION 11000",
    ...later.map((name) => `#define ${name} @`),
  ];
  const toolkit = await selectToolkit(realSystem(), { toolkit: CUDA_12 });
  await compiles("g++", [
    "-fsyntax-only",
    ...headersOf(toolkit),
    "-include",
    folderWith({ "old.h": asOld.join("\n") })("old.h"),
    TRACER,
  ]);
});

it("compiles the tracer and the driver query for Windows", async (context) => {
  needs(context, MINGW, NO_MINGW);
  // CUPTI's headers take any Windows compiler for Microsoft's.
  await compiles(MINGW, ["-c", "-D__pragma(text)=_Pragma(#text)", ...headersOf(MACHINE_TOOLKIT), TRACER]);
  await compiles(MINGW, [folderWith({ "q.cpp": DRIVER_QUERY_SOURCE })("q.cpp")]);
});

it("blames a kernel for each error that the runtime's header says a kernel's fault makes lasting", async () => {
  const header = readFileSync(path.join(MACHINE_TOOLKIT.includeFolders[0], "driver_types.h"), "utf8");
  const lasting = [...header.matchAll(/\/\*\*((?:(?!\*\/).)*)\*\/\s*cudaError\w+\s*=\s*(\d+)/gs)]
    .filter(([, comment]) => /terminated[\s*]+and[\s*]+relaunched/.test(comment))
    .map(([, , code]) => Number(code));
  const at = folderWith({
    "a.cpp": `#include "platform.h"\n#include "failures.h"
      int main() { for (int code = 0; code < 1000; code++) if (warpwise::Failures::isSticky(code)) printf("%d %d\\n", code, warpwise::Failures::isFault(code)); }`,
  });
  await compiles("g++", [`-I${tracerFile("")}`, at("a.cpp"), "-o", at("a"), "-ldl"]);
  const isFault = new Map(
    (await execa(at("a"))).stdout.split("\n").map((line) => line.split(" ").map(Number) as [number, number]),
  );
  expect(lasting).toContain(700);
  expect(lasting.filter((code) => !isFault.has(code))).toEqual([]);
  expect([226, 721, 810, 911].map((code) => isFault.get(code))).toEqual([1, 1, 0, 0]);
  expect([...isFault].filter(([code, blames]) => blames && !explainRuntimeError(code))).toEqual([]);
});
