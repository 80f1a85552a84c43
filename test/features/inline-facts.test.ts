import { describe, expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { codeLenses } from "../../server/src/features/code-lens";
import { hoverAt } from "../../server/src/features/hover";
import { inlayHints } from "../../server/src/features/inlay-hints";
import type { InlayHintOptions } from "../../server/src/features/types";
import { place, read } from "./document";

const analyser = createAnalyser();
const NONE = { transactions: false, launchSize: false, launchParameters: false };

function analysed(text: string, headers = {}) {
  const { unit, offset } = read(text, headers);
  return { unit, offset, summary: analyser.analyse(unit) };
}

/** The text with one kind of hint written into it, in ⟦ ⟧. */
function withHints(kind: keyof InlayHintOptions, text: string, headers = {}) {
  const hints = inlayHints(analysed(text, headers), { ...NONE, [kind]: true });
  return hints.reduceRight(
    (shown, { offset, label }) => `${shown.slice(0, offset)}⟦${label}⟧${shown.slice(offset)}`,
    text,
  );
}

function expectHints(kind: keyof InlayHintOptions, marked: string, headers = {}) {
  expect(withHints(kind, marked.replace(/⟦.*?⟧/g, ""), headers)).toBe(marked);
}

describe("transactions", () => {
  it("stand at the end of the line, once for each costly array", () => {
    expectHints(
      "transactions",
      `__global__ void k(float* x, const int* map) {
        x[threadIdx.x * 32] += x[threadIdx.x] + x[map[threadIdx.x]];⟦x: predicted 32 transactions, ideal 4⟧ // a note
        x[2 * threadIdx.x] = map[4 * threadIdx.x];⟦x: predicted 8 transactions, ideal 4⟧⟦map: predicted 16 transactions, ideal 4⟧
      }`,
    );
  });

  it("count bank conflicts", () => {
    expectHints(
      "transactions",
      "__global__ void k() { __shared__ float s[512]; s[2 * threadIdx.x] = 0; }⟦s: predicted 2 wavefronts, ideal 1⟧",
    );
  });

  it("say what was assumed", () => {
    const document = analysed("__global__ void k(float* x, int n) { x[threadIdx.x * n] = 0; }");
    const [{ tooltip }] = inlayHints(document, { ...NONE, transactions: true });
    expect(tooltip).toMatch(/not measured[^]*is assumed[^]*n = \d+/);
  });

  it("stay out of a file whose header holds the access", () => {
    expectHints("transactions", '#include "k.cuh"\n', {
      "k.cuh": "__global__ void k(float* x) { x[threadIdx.x * 32] = 0; }",
    });
  });
});

it("gives a launch's size where the program fixes it", () => {
  expectHints(
    "launchSize",
    `__global__ void k() {}
    void twice(int blocks) { k<<<blocks, 32>>>(); }
    int main(int argc, char**) {
      const int n = 1000;
      k<<<(n + 255) / 256, 256>>>();⟦4 blocks × 256 = 1024 threads⟧
      k<<<dim3(2, 3), dim3(16, 16)>>>();⟦(2 × 3) blocks × (16 × 16) = 1536 threads⟧
      k<<<1, 32>>>();⟦1 block × 32 = 32 threads⟧
      k<<<dim3(2147483647, 65535, 65535), 1023>>>();⟦(2147483647 × 65535 × 65535) blocks × 1023 = ${2147483647n * 65535n * 65535n * 1023n} threads⟧
      k<<<argc, 256>>>();
      twice(1);
      twice(2);
    }`,
  );
});

it("names what stands inside <<< >>>, unless the argument does", () => {
  expectHints(
    "launchParameters",
    `int main() {
      k<<<⟦grid:⟧dim3(1, 2), ⟦block:⟧256, ⟦sharedBytes:⟧0, ⟦stream:⟧s>>>();
      k<<<dimGrid, blockSize, ⟦sharedBytes:⟧0, stream>>>();
      k << <⟦grid:⟧threads, ⟦block:⟧blocks >> >();
      k<<<1,
    }`,
  );
});

it("gives no hint when all are switched off", () => {
  const text = "__global__ void k(float* x) { x[threadIdx.x * 32] = 0; }\nint main() { k<<<1, 32>>>(0); }";
  expect(inlayHints(analysed(text), NONE)).toEqual([]);
});

it("shows an index variable's range on hover, if asked", () => {
  const document = analysed(`__global__ void k(float* x) { int ‸i = blockIdx.x * blockDim.x + threadIdx.x; x[i] = 0; }
    int main() { float* x; cudaMalloc(&x, 4096); k<<<4, 256>>>(x); }`);
  expect(hoverAt(document, document.offset, { indexRange: true })?.markdown).toBe(
    "Predicted range of 'i' here: 0 to 1023.\n\nFor the launch of 4 blocks × 256 = 1024 threads.",
  );
  expect(hoverAt(document, document.offset, { indexRange: false })).toBeUndefined();
});

it("puts lenses over main and the file's own kernels", () => {
  const text = [
    '#include "k.cuh"',
    "__global__ void used() {}",
    "__global__ void unused() {}",
    "namespace other { int main() { return 0; } }",
    "int main() { used<<<1, dim3(8, 4), 64>>>(); }",
  ].join("\n");
  const lenses = codeLenses(analysed(text, { "k.cuh": "__global__ void inHeader() {}" }));
  expect(lenses.map(({ location }) => place(location))).toEqual([
    "main.cu:2 used",
    "main.cu:3 unused",
    "main.cu:5 main",
  ]);
  expect(lenses).toMatchObject([
    { kind: "kernel", block: [8, 4, 1], isBlockAssumed: false, dynamicSharedBytes: 64, launches: { length: 1 } },
    { kind: "kernel", isBlockAssumed: true, launches: [] },
    { kind: "main" },
  ]);
});
