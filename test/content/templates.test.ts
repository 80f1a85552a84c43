import { execa } from "execa";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { projectTemplates } from "../../client/src/start/templates";
import { build } from "../../toolchain/build/build";
import { built, CUDA_12, NO_CUDA_12, realSystem } from "../toolchain/real-machine";
import { hasNvcc, NO_NVCC, scratchFolder } from "./nvcc";

const templates = projectTemplates();
const SINGLE_FILES = templates.filter(({ mainFile }) => mainFile === "main.cu");
/** The second toolkit has these. */
const NEED_A_LIBRARY = ["cublas", "cufft", "cudnn"];
const CUDNN = process.env.WARPWISE_TEST_CUDNN;
const STRICT = ["--Werror", "all-warnings"];

/** Linking is left to the second toolkit's turn. */
async function compile(file: string, flags: string[] = []) {
  const { exitCode, all } = await execa(
    "nvcc",
    [...STRICT, ...flags, "-c", file, "-o", path.join(scratchFolder(), "out.o")],
    {
      all: true,
      reject: false,
    },
  );
  expect(exitCode, all).toBe(0);
}

describe("templates", () => {
  it("lists every folder, with a main file that exists", () => {
    expect(templates.map(({ id }) => id).sort()).toEqual(readdirSync("templates").sort());
    expect(templates.filter(({ id, mainFile }) => !existsSync(path.join("templates", id, mainFile)))).toEqual([]);
  });

  it.for(SINGLE_FILES.filter(({ id }) => !NEED_A_LIBRARY.includes(id)))(
    "compiles $id with no warning",
    async ({ id }, { skip }) => {
      skip(!hasNvcc, NO_NVCC);
      await compile(`templates/${id}/main.cu`);
    },
  );

  it.for(SINGLE_FILES.filter(({ id }) => id !== "cudnn"))(
    "builds $id with the second toolkit, with no warning",
    async ({ id }, { skip }) => {
      skip(!CUDA_12, NO_CUDA_12);
      const files = [path.resolve("templates", id, "main.cu")];
      // Optimising would only take time.
      const result = built(await build(realSystem(), { files, toolkit: CUDA_12, flags: ["-O0", ...STRICT] }));
      expect([result.toolkit.version, result.diagnostics]).toEqual(["12.4", []]);
    },
  );

  // The library itself is 400 MB; test/gpu links and runs the template.
  it("compiles cudnn against cuDNN's headers", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    skip(!CUDNN, "needs cuDNN's headers in WARPWISE_TEST_CUDNN; see docs/contributing.md");
    await compile("templates/cudnn/main.cu", [`-I${CUDNN}/include`]);
  });

  it("builds the CMake project", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    skip((await execa("cmake", ["--version"], { reject: false })).failed, "cmake is not on PATH");
    const folder = scratchFolder();
    await execa("cmake", ["-S", "templates/cmake", "-B", folder, "-DCMAKE_CUDA_ARCHITECTURES=80"]);
    expect((await execa("cmake", ["--build", folder])).stdout).toContain("saxpy");
  });
});

it("compiles the example with no warning", async ({ skip }) => {
  skip(!hasNvcc, NO_NVCC);
  await compile("examples/four-bugs.cu");
});
