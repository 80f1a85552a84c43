import { expect, it } from "vitest";
import { completionsAt } from "../../server/src/features/completion";
import { read } from "./document";

const HEADERS = {
  "sizes.h":
    '#define BLOCK_SIZE 256\n#define TILE (4 * 8)\n#define NAME "x"\n#define PI 3.14f\n#define MAX(a, b) a\nconst int kWarps = 8;',
};
const BEFORE = `#include "sizes.h"
__global__ void k(float* a) { int inKernel = 0; }
void other(int elsewhere) {}
int main(int argc, char** argv) {
  float* a; float alpha = 2;
  int n = 1000, nBlocks = 4, nThreads = 256;
  size_t sharedBytes = 64;
  cudaStream_t copying;
  { int gone = 1; }
  dim3 shape(16, 16);
  `;

function offered(launch: string, after = "\n  int later = 0;\n}") {
  const { unit, offset } = read(BEFORE + launch + after, HEADERS);
  const all = completionsAt(unit, offset, {}).toSorted((a, b) => (a.sortText < b.sortText ? -1 : 1));
  return {
    first: all.filter(({ sortText }) => sortText < "1").map(({ label }) => label),
    all: all.map(({ label }) => label),
  };
}

const GRID = ["nBlocks", "shape", "sharedBytes", "nThreads", "n", "argc", "kWarps", "TILE", "BLOCK_SIZE"];

it.each(["k<<<‸>>>(a);", "k<<<‸", "k<<<n‸, 256>>>(a);", "k<<<(‸ + 255) / 256, 256>>>(a);", "if (n) { k<<<‸>>> }"])(
  "offers the sizes and shapes in scope first, in %s",
  (launch) => expect(offered(launch).first).toEqual(GRID),
);

it("does so in a function that is not closed yet", () => expect(offered("k<<<‸", "").first).toEqual(GRID));

it("puts first what fits each place", () => {
  expect(offered("k<<<1, ‸>>>(a);").first.slice(0, 3)).toEqual(["nThreads", "BLOCK_SIZE", "shape"]);
  const shared = offered("k<<<1, 1, ‸>>>(a);").first;
  expect([shared[0], shared.includes("shape")]).toEqual(["sharedBytes", false]);
  expect(offered("k<<<1, 1, 0, ‸>>>(a);").first).toEqual(["copying"]);
});

it("offers each name once, and the headers' macros everywhere", () => {
  const { all } = offered("k<<<‸>>>(a);");
  expect(all.filter((label) => label === "nBlocks" || label === "TILE")).toHaveLength(2);
  expect(offered("n = ‸;").all).toEqual(expect.arrayContaining(["BLOCK_SIZE", "MAX", "PI"]));
});
