import { execa } from "execa";
import { readFileSync } from "node:fs";
import { it, expect } from "vitest";
import { link, translate } from "../../../toolchain/emulator/translate/translate";
import { MACHINE_TOOLKIT, MINGW, needs, NO_MINGW, NO_NVCC } from "../../toolchain/real-machine";

const FLAGS = ["-std=c++17", "-fsyntax-only", "-Itoolchain/emulator/device"];

it.for([
  { system: "Linux", compiler: MACHINE_TOOLKIT && "g++", reason: NO_NVCC },
  { system: "Windows", compiler: MINGW, reason: NO_MINGW },
])(
  "compiles the device for $system with warnings as errors, and a translation",
  async ({ compiler, reason }, context) => {
    needs(context, compiler, reason);
    const strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "toolchain/emulator/device/device.cpp"];
    const runtime = await execa(compiler, [...FLAGS, ...strict], { reject: false });
    expect(runtime.exitCode, runtime.stderr).toBe(0);

    const { source } = translate(
      link([readFileSync("test/emulator/ptx/sample.ptx", "utf8")], () => false),
      { symbol: "module" },
    );
    const translation = await execa(compiler, [...FLAGS, "-xc++", "-"], { input: source, reject: false });
    expect(translation.exitCode, translation.stderr).toBe(0);
  },
);
