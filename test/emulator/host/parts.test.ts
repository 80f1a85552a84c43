// The parts of a run on the CPU that read text or bytes, with no compiler.
import fc from "fast-check";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { splitArchitecture } from "../../../toolchain/emulator/build/architecture";
import { fatBinariesIn } from "../../../toolchain/emulator/build/fat-binaries";
import { parseDumpbin, parseObjdump } from "../../../toolchain/emulator/build/imports";
import { librarySteps } from "../../../toolchain/emulator/build/libraries";
import { readRecipe } from "../../../toolchain/emulator/build/make-recipe";
import { runtimeRecipe } from "../../../toolchain/emulator/build/runtime";
import {
  allocatedOn,
  elementBytesOf,
  localArrayOn,
  parameterOf,
  plainLines,
  variableOf,
} from "../../../toolchain/emulator/run/declarations";

it.for([
  [[], undefined, "compute_80"],
  [["-arch=sm_35"], undefined, "compute_80"],
  [["-arch", "sm_90a"], undefined, "compute_90a"],
  [["-gencode", "arch=compute_75,code=sm_75", "-gencode=arch=compute_90,code=sm_90"], undefined, "compute_80"],
  [["-arch=native"], "sm_100", "compute_100"],
] as const)("emulates %j with --arch %s as %s", ([flags, given, arch]) => {
  expect(splitArchitecture(["-DX=sm_120", ...flags], given)).toEqual({ arch, flags: ["-DX=sm_120"] });
});

describe("fat binaries", () => {
  function entry(kind: number, architecture: number, text: string, options = "") {
    const header = Buffer.alloc(64 + options.length);
    header.writeUInt16LE(kind, 0);
    header.writeUInt32LE(header.length, 4);
    header.writeBigUInt64LE(BigInt(text.length), 8);
    header.writeUInt32LE(architecture, 28);
    header.write(options, 64);
    return Buffer.concat([header, Buffer.from(text)]);
  }
  function container(...entries: Buffer[]) {
    const header = Buffer.from("50ed55ba010010000000000000000000", "hex");
    header.writeBigUInt64LE(BigInt(Buffer.concat(entries).length), 8);
    return Buffer.concat([header, ...entries]);
  }
  const file = Buffer.concat([
    Buffer.from("other bytes"),
    container(
      entry(2, 80, "machine code"),
      entry(1, 90, ".version 90"),
      entry(1, 75, ".version 75"),
      entry(1, 86, "\n.version 86\0\0"),
    ),
    container(entry(1, 80, "compressed")),
    container(entry(1, 52, ".version 52", "--compile-only")),
  ]);

  it("give their plain PTX for the architecture nearest the usual one", () => {
    expect(fatBinariesIn(file)).toMatchObject([
      { ptx: "\n.version 86", architecture: 86, isRelocatable: false },
      { ptx: ".version 52", architecture: 52, isRelocatable: true },
    ]);
  });

  it("give nothing but PTX when they are cut or damaged anywhere", () => {
    const place = fc.nat(file.length - 1);
    const holds = fc.property(place, place, fc.nat(255), (end, at, value) => {
      const damaged = Buffer.from(file)
        .fill(value, at, at + 1)
        .subarray(0, end);
      return fatBinariesIn(damaged).every(({ ptx }) => ptx.includes(".version"));
    });
    fc.assert(holds, { seed: 1, numRuns: 2000 });
  });
});

it("takes NVIDIA's functions, and only those, from what objdump and dumpbin print", () => {
  const objdump = `  NEEDED               libcublas.so.13
  NEEDED               libcuda.so.1
  RUNPATH              /a b:$ORIGIN/../lib
0000000000000000      DF *UND*\t0000000000000000 (libcublas.so.13) cublasCreate_v2
0000000000000000      DF *UND*\t0000000000000000  libcudart.so.11.0 cudaMalloc
0000000000000000      DF *UND*\t0000000000000000  Base        cuInit
0000000000000000      DF *UND*\t0000000000000000              cuMemAlloc_v2
0000000000000000      DF *UND*\t0000000000000000  Base        cudaHelperOfTheUsers
0000000000000000      DF *UND*\t0000000000000000 (GLIBC_2.2.5) puts
`;
  expect(parseObjdump(objdump)).toEqual({
    libraries: ["libcublas.so.13", "libcuda.so.1"],
    folders: ["/a b", "$ORIGIN/../lib"],
    functions: ["cublasCreate_v2", "cudaMalloc", "cuInit", "cuMemAlloc_v2"],
  });
  const section = (library: string, name: string) =>
    `    ${library}\r\n             140015000 Import Address Table\r\n                     0 time date stamp\r\n\r\n                          1A ${name}\r\n\r\n`;
  const dumpbin = `Dump of file a.exe\r\n\r\n${section("cudart64_13.dll", "__cudaLaunchKernel")}${section("KERNEL32.dll", "Sleep")}`;
  expect(parseDumpbin(dumpbin)).toMatchObject({
    libraries: ["cudart64_13.dll", "KERNEL32.dll"],
    functions: ["__cudaLaunchKernel"],
  });
});

it("gives MSVC its own flags, and its libraries last", () => {
  const toolkit = { version: "13.0", includeFolders: ["C:\\CUDA\\include"] };
  const recipe = runtimeRecipe({ platform: "windows", path: path.win32 }, "msvc", toolkit, "C:\\w");
  const [compile, link] = librarySteps("msvc", ["h.cpp", "d.cpp"], recipe, "e.dll");
  expect(compile![0]).toEqual(expect.arrayContaining(["/std:c++17", "/IC:\\CUDA\\include", "/c", "/Fo0.obj", "h.cpp"]));
  expect(link).toEqual([["0.obj", "1.obj", "/LD", "/Fee.dll", "dbghelp.lib"]]);
});

it("reads a Makefile's commands through sub-makes, archives and shell lines", () => {
  const printed = `make: Entering directory '/p'
mkdir -p build && echo "nvcc; fake.cu"
make[1]: Entering directory '/p/lib'
  Must remake target 'table.h'.
CCACHE_DIR=x ccache /usr/local/cuda/bin/nvcc -O3 -std=c++14 -I../inc -gencode arch=compute_70,code=sm_70 \\
  -Xcompiler "-fPIC -Wall" --use_fast_math -DNAME='"a b"' -dc k.cu -o k.o
ar rcs libk.a k.o
make[1]: Leaving directory '/p/lib'
cd src; g++-12 -std=c++17 -Wall -fopenmp -MMD -MF m.d -c main.cpp
g++ src/main.o given.o -Llib -lk -lcudart -lm -o app
`;
  expect(readRecipe(path.posix, "/p", printed)).toEqual({
    sources: ["/p/lib/k.cu", "/p/src/main.cpp"],
    inputs: ["/p/given.o"],
    generated: [{ folder: "/p/lib", name: "table.h" }],
    flags: [
      ...["-I", "/p/inc", "-gencode", "arch=compute_70,code=sm_70", "-Xcompiler", "-fPIC -Wall", "--use_fast_math"],
      ...['-DNAME="a b"', "-rdc=true", "-std=c++17", "-Xcompiler=-fopenmp", "-L", "/p/lib", "-lm"],
    ],
  });
});

describe("names from the source", () => {
  it.for([
    ["float *a, *x;", 4],
    ["const unsigned char* __restrict__ x = 0;", 1],
    ["__shared__ double x[N]; // int x[2];", 8],
    ["float3 *x;", 12],
    ["uint16_t *x;", 2],
    ["unsigned long long *x;", 8],
    ["float *x;\nreturn x[1];\ny = x[2];", 4],
    ["void f(float *a, int *x) {", 4],
    ["float x[4][4];", undefined],
    ["float **x;", undefined],
    ["long *x;", undefined],
    ["float *x;\nBody *x;", undefined],
    ["constructor *x;", undefined],
  ] as const)("%j has elements of %s bytes", ([text, bytes]) => {
    expect(elementBytesOf(plainLines(text), 9, "x")).toBe(bytes);
  });

  it.for([
    ["__shared__ int x;\nif (a) x = 1;", 4, [], 4],
    ["__shared__ float y[2], x[16][17];", 1088, [16, 17], 4],
    ["#define TILE 8\nconst int R = 1;\n__shared__ Cell x[TILE][TILE + 2 * R];", 960, [8, 10], 12],
    ["template <int B> void k() {\n__shared__ double x[B][B + 1];", 160, [4, 5], 8],
    ["#define N 3\n__shared__ float x[N][N];", 64, undefined, undefined],
    ["__shared__ float x[M][N];", 64, undefined, undefined],
    ["extern __shared__ short x[];", 0, undefined, 2],
  ] as const)("%j in %i bytes has the extents %j", ([text, bytes, extents, elementBytes]) => {
    expect(variableOf(plainLines(text), 9, "x", bytes)).toEqual({ name: "x", extents, elementBytes });
  });

  it("names a local array only where the line leaves no doubt", () => {
    const lines = plainLines(
      "void k(int *p) {\nint a[4], b[4], c[8];\np[0] = a[i] + c[i];\na[i] = b[i];\np[i] = s.a[i];",
    );
    expect([3, 4, 5].map((line) => localArrayOn(lines, line, 16)?.name)).toEqual(["a", undefined, undefined]);
  });

  it("names a kernel's pointers, and no other parameter", () => {
    const lines = plainLines(
      "template <class T>\n__global__ void k(Pair<int, int> p, /* in, */ const T* in,\n  half out[], int n)\n{",
    );
    const found = [0, 1, 2, 3].map((index) => parameterOf(lines, 2, "ns::k<float>", index));
    expect(found).toEqual([undefined, { name: "in" }, { name: "out", elementBytes: 2 }, undefined]);
  });

  it.for([
    ["CHECK(cudaMalloc((void **)&d_x, n));", "d_x"],
    ["cudaHostAlloc(reinterpret_cast<void**>(&job->data), n, 0);", "job->data"],
    ["cudaMalloc(&a, n); cudaMalloc(&b, n);", undefined],
    ["cudaMalloc(&parts[i], n);", undefined],
  ] as const)("%j allocates %s", ([line, name]) => {
    expect(allocatedOn([line], 1)?.name).toBe(name);
  });
});
