import { execa } from "execa";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { projectTemplates } from "../../client/src/start/templates";
import { hasNvcc, includeFolder, NO_NVCC, scratchFolder } from "./nvcc";

const templates = projectTemplates();
const LIBRARY_HEADERS: Record<string, string> = { cublas: "cublas_v2.h", cufft: "cufft.h" };
const ALSO_EXAMPLES = ["vector-add", "tiled-matmul"];

async function build(file: string, flags: string[] = []) {
  const program = path.join(scratchFolder(), "program.exe");
  await execa("nvcc", ["--Werror", "all-warnings", file, "-o", program, ...flags]);
  return program;
}

describe("templates", () => {
  it("lists every folder, with a main file that exists", () => {
    expect(templates.map(({ id }) => id).sort()).toEqual(readdirSync("templates").sort());
    expect(templates.filter(({ id, mainFile }) => !existsSync(path.join("templates", id, mainFile)))).toEqual([]);
  });

  it.each(ALSO_EXAMPLES)("keeps %s the same as its example", (id) => {
    expect(readFileSync(`templates/${id}/main.cu`, "utf8")).toBe(readFileSync(`examples/${id}.cu`, "utf8"));
  });

  it.for(templates.filter(({ mainFile }) => mainFile === "main.cu"))(
    "builds $id with no warning",
    async ({ id }, { skip }) => {
      skip(!hasNvcc, NO_NVCC);
      const header = LIBRARY_HEADERS[id];
      skip(header !== undefined && !existsSync(path.join(includeFolder, header)), `this toolkit has no ${header}`);
      expect(existsSync(await build(`templates/${id}/main.cu`, header ? [`-l${id}`] : []))).toBe(true);
    },
  );

  it("builds the CMake project", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    skip((await execa("cmake", ["--version"], { reject: false })).failed, "cmake is not on PATH");
    const folder = scratchFolder();
    await execa("cmake", ["-S", "templates/cmake", "-B", folder, "-DCMAKE_CUDA_ARCHITECTURES=80"]);
    expect((await execa("cmake", ["--build", folder])).stdout).toContain("saxpy");
  });
});

it.for(["hello", "four-bugs"])("builds the example %s with no warning", async (name, { skip }) => {
  skip(!hasNvcc, NO_NVCC);
  expect(existsSync(await build(`examples/${name}.cu`))).toBe(true);
});
