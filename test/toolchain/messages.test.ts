import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { diagnose } from "../../toolchain/build/diagnostics";
import { namesInSymbol } from "../../toolchain/build/mangling";
import { parseMessages } from "../../toolchain/build/messages";
import { explainRuntimeError } from "../../toolchain/find/runtime-errors";
import { resolveToolchain } from "../../toolchain/find/toolchain";
import { MACHINE_TOOLKIT, needs, NO_NVCC } from "./real-machine";
import { simulate } from "./simulated-machine";
import { linuxToolkit, UBUNTU } from "./simulated-parts";

// prettier-ignore
const MESSAGES: [string, object][] = [
  ['a (1).cu(5): error: identifier "b" is undefined', { tool: "nvcc", severity: "error", file: "a (1).cu", line: 5 }],
  ['C:\\作业\\a.cu(4): warning #177-D: variable "u" was declared but never referenced', { severity: "warning", file: "C:\\作业\\a.cu", code: "177-D" }],
  ['a.cu(1): catastrophic error: cannot open source file "x.h"', { severity: "error", line: 1 }],
  ["e.cu:1:10: fatal error: nope.h: No such file or directory", { tool: "compiler", file: "e.cu", line: 1, column: 10 }],
  ["e.cu:1:10: 致命错误：nope.h：没有那个文件或目录", { severity: "error", file: "e.cu", line: 1 }],
  ["\x1b[01m\x1b[Ka.cpp:3:5:\x1b[m\x1b[K \x1b[01;35m\x1b[Kwarning: \x1b[m\x1b[Kunused variable", { severity: "warning", file: "a.cpp", column: 5 }],
  ["clang++: error: unknown argument: '-fx'", { tool: "compiler", severity: "error" }],
  ["C:\\a b\\m.cpp(7,12): error C2065: 'x': undeclared identifier", { file: "C:\\a b\\m.cpp", line: 7, column: 12, code: "C2065" }],
  ["m.cu(1): 警告 C4819: 该文件包含不能在当前代码页(936)中表示的字符。", { severity: "warning", code: "C4819" }],
  ["m.cpp(2): Schwerwiegender Fehler C1083: Datei kann nicht geöffnet werden", { severity: "error", code: "C1083", line: 2 }],
  ["cl : Command line warning D9002 : ignoring unknown option '-x'", { severity: "warning", code: "D9002" }],
  ['m.obj : error LNK2019: 无法解析的外部符号 "void __cdecl h(void)" (?h@@YAXXZ)，函数 main 中引用了该符号', { tool: "linker", symbol: "h" }],
  ["LINK : fatal error LNK1181: cannot open input file 'cudnn.lib'", { tool: "linker", severity: "error" }],
  ["ptxas /t/h.ptx, line 54; error   : Feature 'cp.async' requires .target sm_80 or higher\nptxas fatal   : Ptx assembly aborted due to errors", { tool: "ptxas", file: undefined }],
  ["nvlink error   : Undefined reference to '_Z3exti' in 'f.o'", { tool: "linker", symbol: "_Z3exti" }],
  ["/usr/bin/ld: i.o: in function `main':\n/s/i.cu:4: undefined reference to `ns::h()'\ncollect2: error: ld returned 1 exit status", { file: "/s/i.cu", line: 4, symbol: "h" }],
  ["/usr/bin/ld: /s/i.cu:4:(.text+0x5): undefined reference to `h()'", { file: "/s/i.cu", line: 4 }],
  ["(.text+0x17): undefined reference to `main'", { tool: "linker", symbol: "main" }],
  ["ld.lld: error: undefined symbol: h()", { tool: "linker", symbol: "h" }],
  ["CMake Error at CMakeLists.txt:3 (add_executable):\n  Cannot find source file:\n\n    b.cu\n\n-- Done", { tool: "cmake", line: 3, message: "Cannot find source file: b.cu" }],
  ["Makefile:2: *** missing separator.  Stop.", { tool: "make", file: "Makefile", line: 2 }],
];

describe("the tools' messages", () => {
  it.each(MESSAGES)("%s", (output, expected) => {
    expect(parseMessages(output)).toMatchObject([expected]);
    expect(parseMessages(`${output}\n${output}\n`.replaceAll("\n", "\r\n"))).toMatchObject([expected]);
  });

  it("are not read out of the code that they echo", () => {
    expect(parseMessages('a.cu(1): error: expected a ";"\n  puts("b.cu(2): error: no")\n       ^\n')).toHaveLength(1);
  });
});

describe("a build error's cause", async () => {
  const system = simulate("linux", UBUNTU, linuxToolkit("12.4"));
  const context = { system, toolchain: await resolveToolchain(system), cwd: "/src" };

  // prettier-ignore
  it.each([
    ["nvcc fatal   : Cannot find compiler 'cl.exe' in PATH", "C++ compiler"],
    ["host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 13 are not supported!", "g++-13"],
    ["host_config.h(153): fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!", "version of Visual Studio"],
    ["nvcc error   : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)", "32-bit"],
    ["m.cu(1): warning C4819: 该文件包含不能在当前代码页(936)中表示的字符。", "/utf-8"],
    ["nvcc fatal   : Unsupported gpu architecture 'compute_120'", "sm_89, sm_90"],
    ['mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"', "glibc"],
    ["a.cu:1:10: fatal error: cublas_v2.h: No such file or directory", "libcublas-dev-12-4"],
    ["a.cu(1): fatal error C1083: 无法打开包括文件: “cudnn.h”: No such file or directory", "cudnn9-cuda-12"],
    ["/usr/bin/ld: cannot find -lcufft: No such file or directory", "libcufft-dev-12-4"],
    ["a.cu:1:10: fatal error: helper_cuda.h: No such file or directory", "cuda-samples"],
    ["a.cu:1:10: fatal error: mine.h: No such file or directory", "include folders"],
    ["a.cu:(.text+0x5): undefined reference to `cuInit'", "driver API"],
    ["LINK : fatal error LNK1561: 必须定义入口点", "main function"],
    ["a.cu(3): error: a __global__ function call must be configured", "<<<"],
  ])("of %s", (output, words) => {
    const [{ cause, cure, command }] = diagnose(output, false, context);
    expect(`${cause} ${cure} ${command}`).toContain(words);
  });

  it("is the last words of a failure that has no readable error", () => {
    expect(diagnose("Segmentation fault\n", true, context)).toMatchObject([
      { severity: "error", message: "Segmentation fault" },
    ]);
  });
});

it.each([
  ["_Z3addPfi", "add"],
  ["_ZN2ns1tILi64EEEvPf", "ns::t"],
  ["_ZL5local4Pair", "local"],
  ["_ZN36_GLOBAL__N__1a2b3c4d_4_a_cu_f3a4b5c66hiddenEv", "hidden"],
  ["plain", "plain"],
])("reads the symbol %s", (symbol, name) => {
  expect(namesInSymbol(symbol).join("::")).toBe(name);
});

describe("runtime errors", () => {
  it.each([1, 9, 35, 209, 222, 700])("explains error %i, which beginners meet", (code) => {
    const error = explainRuntimeError(code);
    expect(error).toMatchObject({ code, cause: expect.stringMatching(/\.$/), cure: expect.stringMatching(/\.$/) });
    expect(explainRuntimeError(error.name)).toEqual(error);
  });

  it("have the numbers and names of the toolkit's header", (context) => {
    needs(context, MACHINE_TOOLKIT, NO_NVCC);
    const header = readFileSync(`${MACHINE_TOOLKIT.includeFolders[0]}/driver_types.h`, "utf8");
    const known = Array.from({ length: 1000 }, (_, code) => explainRuntimeError(code) ?? []).flat();
    expect(known.length).toBeGreaterThan(40);
    expect(known.filter(({ name, code }) => !new RegExp(`${name}\\s*=\\s*${code}\\b`).test(header))).toEqual([]);
  });
});
