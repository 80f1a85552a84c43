import { readFileSync } from "node:fs";

export const snippets: { prefix: string; body: string[]; description: string }[] = Object.values(
  JSON.parse(readFileSync("snippets/cuda.json", "utf8")),
);

/** What the editor leaves when the user accepts every default. */
export function expand(body: string[]) {
  const text = body.join("\n");
  const defaults = new Map([...text.matchAll(/\$\{(\d+):([^}]*)\}/g)].map(([, stop, value]) => [stop, value]));
  return text
    .replace(/\$\{\d+:([^}]*)\}/g, "$1")
    .replace(/\$(\d+)/g, (_, stop) => defaults.get(stop) ?? "")
    .replace("$TM_SELECTED_TEXT", "")
    .replaceAll("\\\\", "\\");
}

/** One file in which each snippet stands where it is meant to: at file scope, in a kernel or in a host function. */
export function allSnippetsInOneFile() {
  const texts = snippets.map(({ body }) => expand(body));
  const isInclude = (line: string) => line.startsWith("#include");
  const placed = texts.map((text, index) => {
    const code = text
      .split("\n")
      .filter((line) => !isInclude(line))
      .join("\n");
    if (/^(?:__(?:global|device|host|constant)__|#define|struct) /m.test(code))
      return `namespace s${index} {\n${code}\n}`;
    if (/threadIdx|__shared__/.test(code)) return `__global__ void s${index}(float* data, int n) {\n${code}\n}`;
    return `void s${index}(float* host, float* device, int n, int width, int height) {\n${code}\n}`;
  });
  return [
    ...new Set(texts.flatMap((text) => text.split("\n").filter(isInclude))),
    "__global__ void kernel(float*, int);",
    "__global__ void kernel(float*, int, int);",
    "__global__ void tunedKernel(float*, int);",
    ...placed,
  ].join("\n");
}
