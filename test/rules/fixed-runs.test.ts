import { describe, expect, it } from "vitest";
import { warpwise } from "../cli/warpwise";
import { hasNvcc, NO_NVCC } from "../content/nvcc";
import { shareEmulatorRuntimes } from "../emulator-runtimes";
import { createProject } from "../workspace/project";
import { faultyPrograms, fixedStepByStep, PRELUDE } from "./fixed-programs";
import { show } from "./harness";

const fixed = faultyPrograms.map((program) => ({ ...program, ...fixedStepByStep(program.code) }));

describe("after its fixes, nothing is found in", () => {
  it.each(fixed)("$name", ({ title, titles, left }) => {
    expect(left.map(show)).toEqual([]);
    expect(titles[0]).toContain(title);
  });
});

it("runs the fixed programs on the CPU, and each gets the right result", { timeout: 600_000 }, async ({ skip }) => {
  skip(!hasNvcc, NO_NVCC);
  const parts = fixed.map(({ code }, i) => `namespace program${i} {\n${code}}\n`);
  const calls = fixed.map(({ name }, i) => `  printf("%s: %d\\n", ${JSON.stringify(name)}, program${i}::run());\n`);
  const { at } = createProject({ "all.cu": `${PRELUDE}${parts.join("")}int main() {\n${calls.join("")}}\n` });
  shareEmulatorRuntimes(at("cache"));
  const env = { WARPWISE_CACHE_DIR: at("cache") };
  const { stdout, stderr, exitCode } = await warpwise(["run", "--emulate", at("all.cu")], { env });
  expect(stdout.split(/\r?\n/), stderr).toEqual(fixed.map(({ name }) => `${name}: 1`));
  expect(exitCode, stderr).toBe(0);
});
