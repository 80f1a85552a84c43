// test/run/emulator-elsewhere.test.ts does the same for Windows.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { it, expect } from "vitest";
import { link, translate } from "../../../toolchain/emulator/translate/translate";
import { MACHINE_TOOLKIT, needs, NO_NVCC } from "../../toolchain/real-machine";

const FLAGS = ["-std=c++17", "-fsyntax-only", "-Itoolchain/emulator/device"];

it("compiles the device with warnings as errors, and a translation", async (context) => {
  needs(context, MACHINE_TOOLKIT, NO_NVCC);
  const strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "toolchain/emulator/device/device.cpp"];
  const runtime = await execa("g++", [...FLAGS, ...strict], { reject: false });
  expect(runtime.exitCode, runtime.stderr).toBe(0);

  const { source } = translate(
    link([readFileSync("test/emulator/ptx/sample.ptx", "utf8")], () => false),
    { symbol: "module" },
  );
  const translation = await execa("g++", [...FLAGS, "-xc++", "-"], { input: source, reject: false });
  expect(translation.exitCode, translation.stderr).toBe(0);
});
