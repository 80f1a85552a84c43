import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseDependencies } from "../../toolchain/build/inputs";
import { readCmakeTargets } from "../../toolchain/build/cmake-targets";
import { parseMakeDatabase } from "../../toolchain/build/make";
import { parseMessages } from "../../toolchain/build/messages";
import { outlineOf } from "../../toolchain/build/outline";
import { runDoctor } from "../../toolchain/doctor/doctor";
import { reportAsMarkdown } from "../../toolchain/doctor/markdown";
import { parseHostConfig } from "../../toolchain/find/compiler-limits";
import { parseCudnnVersion } from "../../toolchain/find/cudnn";
import { parseCompilerVersion } from "../../toolchain/find/gcc";
import { parseCudaCeiling, parseGpus, parseProcesses } from "../../toolchain/find/nvidia-smi";
import { kernelPlaces, ptxListing, sassListing } from "../../toolchain/ptx/listing";
import { parsePtxasReport } from "../../toolchain/ptx/ptxas";
import { fuzzing } from "../fuzzing";
import { simulate } from "./simulated-machine";
import * as parts from "./simulated-parts";

const options = fuzzing(300);

/** Random text among the pieces that a parser looks for. */
const textOf = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...pieces, "\n", "\r\n", " ") },
        fc.string({ unit: "binary", maxLength: 6 }),
        fc.bigInt().map(String),
      ),
      { maxLength: 40, size: "max" },
    )
    .map((all) => all.join(""));

const isLine = (value: unknown) => value === undefined || (Number.isSafeInteger(value) && (value as number) > 0);

describe("whatever a tool prints", { timeout: 3_600_000 }, () => {
  it("gives messages with sound places", () => {
    const output = textOf(
      "a.cu",
      "(3)",
      "(0)",
      ":4:",
      "5:",
      ": error: ",
      " warning: ",
      ": error C2065: ",
      " : error LNK2019: ",
      "ptxas fatal : ",
      "ld: ",
      ": undefined reference to `",
      "CMake Error at ",
      "  ^",
      "make: *** ",
    );
    fc.assert(
      fc.property(output, (text) =>
        parseMessages(text).every(({ message, line, column }) => message !== "" && isLine(line) && isLine(column)),
      ),
      options,
    );
  });

  it("gives GPUs and processes with real numbers", () => {
    const output = textOf(
      "index, name, memory.total [MiB], compute_cap\n",
      "0, A, 1 MiB, 9.0\n",
      ", ",
      "0",
      "[N/A]",
      "9.0",
      " MiB",
      "pid",
    );
    fc.assert(
      fc.property(output, (text) => {
        const { gpus } = parseGpus(text, ["index", "name"]);
        return [...gpus, ...parseProcesses(text, gpus)]
          .flatMap(Object.values)
          .every((value) => typeof value !== "number" || Number.isFinite(value));
      }),
      options,
    );
  });

  it("gives kernels with names and whole figures", () => {
    const output = textOf(
      "Compiling entry function '",
      "_ZN",
      "_Z",
      "3add",
      "' for 'sm_90'",
      "Used 12 registers",
      " bytes smem",
      "Function properties for ",
      " bytes spill stores",
    );
    fc.assert(
      fc.property(output, (text) =>
        parsePtxasReport(text).kernels.every(
          ({ name, sharedBytes }) => name !== "" && Number.isSafeInteger(sharedBytes),
        ),
      ),
      options,
    );
  });

  it("gives listings with one source line for each of their own", () => {
    const output = textOf(
      '\t.file 1 "a"',
      "\\344",
      '"',
      "\t.loc 1 2 3",
      " inlined_at 1 ",
      ".entry k",
      "\tmov.b32",
      "}",
      '//## File "a", line ',
      "  /*00a0*/ NOP",
    );
    const source = { isNamed: () => true, lineText: () => "x" };
    fc.assert(
      fc.property(output, (text) => {
        kernelPlaces(text);
        return [ptxListing(text, source), sassListing(text, source)].every(
          (listing) => listing.text === "" || listing.text.split("\n").length === listing.sourceLines.length,
        );
      }),
      options,
    );
  });

  it("gives rules and dependencies that have names", () => {
    const output = textOf("# Files\n", "all", ":", " : ", "::", "=", "\t", "\n\n", " \\\n", "\\ ");
    fc.assert(
      fc.property(output, (text) => ![...parseMakeDatabase(text).keys(), ...parseDependencies(text)].includes("")),
      options,
    );
  });

  it("gives versions and compiler limits that are numbers", () => {
    const output = textOf(
      "CUDA Version: ",
      "clang version ",
      "g++ (x) ",
      "13.0",
      "12.2.0",
      "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 1\n#define CUDNN_PATCHLEVEL ",
      "\n#if __GNUC__ > ",
      "\n#if _MSC_VER < 1920 || _MSC_VER >= ",
    );
    fc.assert(
      fc.property(output, (text) => {
        for (const version of [parseCudaCeiling(text), parseCudnnVersion(text), parseCompilerVersion(text)?.version])
          expect(version ?? "0.0").toMatch(/^\d+(\.\d+)+$/);
        expect(Object.values(parseHostConfig(text))).not.toContain(NaN);
      }),
      options,
    );
  });

  it("gives CMake targets with names and whole paths", async () => {
    const or = (sound: unknown) =>
      fc.oneof({ weight: 3, arbitrary: fc.constant(sound) }, fc.jsonValue({ maxDepth: 2 }));
    const reply = fc.record({
      "index-1.json": fc.record({ objects: or([{ kind: "codemodel", jsonFile: "model.json" }]) }),
      "model.json": fc.record({ configurations: or([{ targets: [{ jsonFile: "target.json" }, {}] }]) }),
      "target.json": fc.record({
        type: or("EXECUTABLE"),
        name: or("saxpy"),
        artifacts: or([{ path: "saxpy" }]),
        sources: or([{ path: "main.cu" }]),
        dependencies: or([{ id: "absent" }]),
      }),
    });
    await fc.assert(
      fc.asyncProperty(reply, async (documents) => {
        const entries = Object.entries(documents).map(([name, json]) => [
          `/build/.cmake/api/v1/reply/${name}`,
          JSON.stringify(json),
        ]);
        const system = simulate("linux", { files: Object.fromEntries(entries) });
        for (const { name, executable, sources } of await readCmakeTargets(system, "/source", "/build")) {
          expect(name).toMatch(/./s);
          for (const path of [executable, ...sources]) expect(path).toMatch(/^\//);
        }
      }),
      options,
    );
  });

  it("gives an outline whose includes lie in the text", () => {
    const source = textOf(
      "#include ",
      '"a.h"',
      "<b>",
      "extern",
      "int",
      " f",
      "(",
      ")",
      "{",
      "}",
      ";",
      "<",
      ">>",
      "namespace",
      "__device__",
      "=",
      "/*",
      "\\",
    );
    fc.assert(
      fc.property(source, (text) =>
        outlineOf({ path: "a.cu", text }).includes.every(({ start, end }) => start < end && end <= text.length),
      ),
      options,
    );
  });

  it("never makes the doctor throw, or call a tool well", async () => {
    const windows = [parts.WINDOWS, parts.windowsToolkit("13.0"), parts.visualStudio("14.44.35207")];
    const linux = [parts.UBUNTU, parts.linuxToolkit("13.0")];
    const tool = fc.constantFrom(
      ["linux", linux, parts.SMI, "driver"],
      ["linux", linux, "/usr/local/cuda-13.0/bin/nvcc", "toolkit"],
      ["linux", linux, "/usr/bin/g++", "host-compiler"],
      ["windows", windows, parts.VSWHERE, "host-compiler"],
      ["windows", windows, parts.CMD, "host-compiler"],
    );
    await fc.assert(
      fc.asyncProperty(
        tool,
        fc.oneof(textOf(", ", "[N/A]", "release", "=", "g++"), fc.json()),
        fc.constantFrom(0, 0, 1, 2, 9, 255),
        async ([platform, sound, file, id], stdout, exitCode) => {
          const system = simulate(platform, ...sound, { files: { [file]: () => ({ stdout, exitCode }) } });
          const report = await runDoctor(system);
          expect(report.checks.find((check) => check.id === id).status).not.toBe("ok");
          expect(reportAsMarkdown(system, report)).toContain("###");
        },
      ),
      fuzzing(60),
    );
  });
});
