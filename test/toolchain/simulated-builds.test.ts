import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { simulate, type Part } from "./simulated-machine";
import * as parts from "./simulated-parts";

const PROGRAM = "// 这个程序把两个向量相加，然后把结果从显卡复制回主机并打印出来。\nint main() {}\n";
const lastCompile = (system) => system.requests.findLast(({ file, args }) => /nvcc/.test(file) && args.includes("-o"));

describe("a build on a simulated Windows", () => {
  const file = "C:\\Users\\张三\\作业 1\\a&b%PATH%.cu";
  const machine = (content: string | Uint8Array, ...more: Part[]) =>
    simulate(
      "windows",
      parts.WINDOWS,
      parts.windowsToolkit("13.0"),
      parts.visualStudio("14.44.35207", "14.50.35717"),
      { files: { [file]: content } },
      ...more,
    );

  it("loads the x64 environment of the newest supported MSVC, and gives nvcc only plain names", async () => {
    const system = machine(PROGRAM);
    const result = await build(system, { files: [file] });
    expect(result).toMatchObject({
      status: "built",
      arch: "sm_89",
      executable: expect.stringMatching(/^C:\\Users\\张三\\cache\\.*\.exe$/),
    });
    expect(result.commands[0]).toMatch(/^& 'C:\\Program Files\\.*nvcc\.exe' --use-local-env /);
    expect(system.requests.find(({ file }) => file === parts.CMD).args.at(-1)).toContain("x64 -vcvars_ver=14.44.35207");
    const { args, env, encoding } = lastCompile(system);
    expect([...args, env.TMP, env.TEMP].join(" ")).toMatch(/^[\w\s=@:\\/.-]+$/);
    expect(args).toContain("-Xcompiler=/utf-8");
    expect(env.Path.split(";")[0]).toBe(parts.clPath("14.44.35207").slice(0, -7));
    expect(encoding).toBe("cp936");
  });

  it("runs vcvarsall once, and stores nothing else of the environment", async () => {
    const system = machine(PROGRAM);
    await build(system, { files: [file] });
    expect(await build(system, { files: [file] })).toMatchObject({ cached: true });
    expect(system.requests.filter(({ file }) => file === parts.CMD)).toHaveLength(1);
    const [stored] = await system.files.list("C:\\Users\\张三\\cache\\msvc");
    expect(await system.files.readText(`C:\\Users\\张三\\cache\\msvc\\${stored}`)).not.toContain("not-to-be-stored");
  });

  it.each([
    ["13.0", false],
    ["14.1", true],
  ] as const)("asks for the standard preprocessor where Thrust needs it: CUDA %s", async (version, isNeeded) => {
    const tools = "C:\\tools";
    const system = machine(PROGRAM, parts.windowsToolkit(version), {
      files: {
        [`${tools}\\cmake.exe`]: () => "",
        [`${tools}\\make.exe`]: () => "",
        "C:\\p\\CMakeLists.txt": "project(p CUDA)",
        "C:\\m\\Makefile": "nvcc",
      },
      env: { Path: `${parts.WINDOWS_CUDA}\\v${version}\\bin;${tools}` },
    });
    await build(system, { files: [file] });
    expect(lastCompile(system).args.includes("-Xcompiler=/Zc:preprocessor")).toBe(isNeeded);
    await build(system, { files: ["C:\\m"] });
    expect(system.requests.at(-1).env.NVCC_PREPEND_FLAGS).toBe(isNeeded ? "-Xcompiler=/Zc:preprocessor" : undefined);

    await build(system, { files: ["C:\\p"] });
    const { args } = system.requests.at(-1);
    const script = await system.files.readText(args.find((arg) => arg.includes("INCLUDE_BEFORE")).split("=")[1]);
    expect(script.includes("-Xcompiler=/Zc:preprocessor")).toBe(isNeeded);
    // A PDB, and no variable of flags, in which CMake keeps -MD.
    expect(script).toMatch(/CUDA>:-Xcompiler=\/Zi.*CXX>:\/Zi.*\/DEBUG/s);
    expect(args.join(" ")).not.toContain("_FLAGS");
  });

  it("leaves /utf-8 out for a GBK file", async () => {
    const system = machine(iconv.encode(PROGRAM, "gbk"));
    expect((await build(system, { files: [file] })).status).toBe("built");
    expect(lastCompile(system).args.join(" ")).not.toContain("utf-8");
  });

  it("maps a name that the code page has garbled back to the file", async () => {
    const nvcc = `${parts.WINDOWS_CUDA}\\v13.0\\bin\\nvcc.exe`;
    const real = parts.windowsToolkit("13.0").files[nvcc] as (...all: unknown[]) => string;
    const stdout = iconv.decode(Buffer.from(`${file}(2): error: expected a ";"\r\n`), "cp936");
    const system = machine(PROGRAM, {
      files: {
        [nvcc]: (request, machine) => (request.args.includes("-o") ? { exitCode: 2, stdout } : real(request, machine)),
      },
    });
    expect((await build(system, { files: [file] })).diagnostics).toMatchObject([{ file, line: 2 }]);
  });
});

describe("the GPU that a build is for", () => {
  const attempt = async (version, cards, options = {}, env = {}) => {
    const system = simulate("linux", parts.UBUNTU, parts.linuxToolkit(version), {
      files: { "/src/a.cu": PROGRAM, [parts.SMI]: parts.nvidiaSmi({ cards }) },
      env,
    });
    const result = await build(system, { files: ["/src/a.cu"], ...options });
    return { result, flags: lastCompile(system)?.args.filter((arg) => /^-(arch|gencode)/.test(arg)) };
  };
  const TWO = [
    ["A", "8.6"],
    ["B", "9.0"],
  ];

  it("is every kind that the program will see", async () => {
    expect((await attempt("13.0", TWO)).flags.join()).toMatch(/code=sm_86.*code=sm_90/);
    const alongTheBus = { CUDA_VISIBLE_DEVICES: "1", CUDA_DEVICE_ORDER: "PCI_BUS_ID" };
    expect((await attempt("13.0", TWO, {}, alongTheBus)).flags).toEqual(["-arch=sm_90"]);
  });

  it("is every kind that a number may mean, where the driver cannot be asked how it counts", async () => {
    expect((await attempt("13.0", TWO, {}, { CUDA_VISIBLE_DEVICES: "1" })).flags.join()).toMatch(/sm_86.*sm_90/);
  });

  it("is the chosen one, which the run then sees alone", async () => {
    const { result, flags } = await attempt("13.0", TWO, { gpu: "1" });
    expect(flags).toEqual(["-arch=sm_90"]);
    expect(result.runEnvironment.CUDA_VISIBLE_DEVICES).toBe("GPU-0001");
  });

  it("is the newest that the toolkit knows, for a GPU that it does not", async () => {
    const { result, flags } = await attempt("12.4", [["RTX 5090", "12.0"]]);
    expect(flags).toEqual(["-arch=sm_90"]);
    expect(result.notes[0]).toContain("does not know sm_120");
  });

  it("is left to the user's flags", async () => {
    expect((await attempt("13.0", TWO, { flags: ["-gencode", "arch=compute_80,code=sm_80"] })).flags).toEqual([
      "-gencode",
    ]);
  });

  it.each([
    ["a GPU that the toolkit has dropped", [["GTX 1060", "6.1"]], {}, "starts at sm_75"],
    ["a GPU that is not there", TWO, { gpu: "5" }, "no GPU 5"],
    ["an architecture that is none", TWO, { arch: "sm_90; ls" }, "not a GPU architecture"],
    ["a toolkit that is not there", TWO, { toolkit: "11.2" }, "11.2, was not found"],
    ["a flag that makes no executable", TWO, { flags: ["-ptx"] }, "-ptx"],
    ["an output that would overwrite a source", TWO, { output: "/src/a.cu" }, "overwrite"],
    ["a missing file", TWO, { files: ["b.cu"] }, "no file b.cu"],
  ])("refuses %s", async (_title, cards, options, cause) => {
    const { result, flags } = await attempt("13.0", cards, options);
    expect(result).toMatchObject({ status: "refused", explanation: { cause: expect.stringContaining(cause) } });
    expect(flags).toBeUndefined();
  });
});
