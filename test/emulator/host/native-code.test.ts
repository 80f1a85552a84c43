import { execa } from "execa";
import { expect, it } from "vitest";
import { MACHINE_TOOLKIT, needs, NO_NVCC } from "../../toolchain/real-machine";

it("compiles the emulator's CUDA runtime with warnings as errors", async (context) => {
  needs(context, MACHINE_TOOLKIT, NO_NVCC);
  const headers = MACHINE_TOOLKIT!.includeFolders.flatMap((folder) =>
    folder === "/usr/include" ? [] : ["-isystem", folder],
  );
  const flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", ...headers];
  const { exitCode, stderr } = await execa("g++", [...flags, "toolchain/emulator/host/host.cpp"], { reject: false });
  expect(exitCode, stderr).toBe(0);
});
