import { expect, it } from "vitest";
import { hoverAt } from "../../server/src/features/hover";
import { codeBlock, escapeText } from "../../server/src/features/markdown";
import { createToolkitReference } from "../../server/src/features/toolkit-reference";
import { NO_FACTS, read } from "./document";

const toolkit = createToolkitReference("include", (file) =>
  file.endsWith("math_functions.h")
    ? "/** \\brief The length. [run](command:evil) <img src=x> */\nextern __device__ double norm(int n, const double* p);"
    : undefined,
);

function hover(text: string, options = {}) {
  const { unit, offset } = read(text);
  return hoverAt({ unit, summary: NO_FACTS }, offset, { indexRange: true, toolkit, ...options })?.markdown;
}

it("gives the signature, the meaning and the pitfall", () => {
  expect(hover("__global__ void k() { __sync‸threads(")).toMatch(
    /^```cuda-cpp\nvoid __syncthreads\(\)\n```\n\nWaits.*\n\n\*\*Pitfall:\*\* All/,
  );
  expect(hover("__global__ void k() { int i = blockDim.‸x; }")).toContain("const dim3 blockDim");
});

it("gives the kernel's parameters at a launch", () => {
  expect(hover("__global__ void k(float* x) {}\nint main() { ‸k<<<1,")).toContain("__global__ void k(float* x)");
});

it("reads other names from the toolkit, and keeps their comments as text", () => {
  const markdown = hover("__device__ double f() { return ‸norm(3, 0); }");
  expect(markdown).toContain("double norm(int n, const double* p)");
  expect(markdown).toContain(String.raw`\[run\](command:evil) \<img src=x\>`);
});

it.each([
  "int main() { double ‸norm = 1; }",
  "float norm(float x);\nint main() { ‸norm(1); }",
  "int main() { return properties.‸warpSize; }",
  "// ‸cudaMalloc",
  'const char* s = "‸cudaMalloc";',
])("keeps quiet at %j", (text) => expect(hover(text)).toBeUndefined());

it("leaves to other C++ tools what they show", () => {
  const beside = { besideCppTools: true };
  expect(hover("int main() { ‸cudaMalloc(&p, 4); }", beside)).toMatch(/^\*\*Pitfall:\*\*[^\n]*$/);
  expect(hover("__device__ double f() { return ‸norm(3, 0); }", beside)).toBeUndefined();
});

it("lets no text turn into markup", () => {
  expect(escapeText("__k__<<b>> $(zap)\n# x")).toBe(String.raw`\_\_k\_\_\<\<b\>\> \$(zap) \# x`);
  expect(codeBlock(['f("```")'])).toBe('````cuda-cpp\nf("```")\n````');
});
