import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { compile, hasNvcc, NO_NVCC } from "./nvcc";
import { allSnippetsInOneFile, expand, snippets } from "./snippet-text";

it("has at least 30 snippets, each with its own prefix and a description", () => {
  expect(snippets.length).toBeGreaterThanOrEqual(30);
  expect(new Set(snippets.map(({ prefix }) => prefix)).size).toBe(snippets.length);
  expect(snippets.filter(({ description, body }) => !description || expand(body).includes("$"))).toEqual([]);
});

it("compiles every snippet with its defaults", async ({ skip }) => {
  skip(!hasNvcc, NO_NVCC);
  const object = await compile(allSnippetsInOneFile(), ["-c"]);
  expect(readFileSync(object, "latin1")).toContain("histogram");
});

it("builds the five steps as a program by itself", async ({ skip }) => {
  skip(!hasNvcc, NO_NVCC);
  const program = await compile(expand(snippets.find(({ prefix }) => prefix === "cuda-program")!.body), []);
  expect(readFileSync(program, "latin1")).toContain("scale");
});
