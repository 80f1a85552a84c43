import { expect, it } from "vitest";
import { inProject } from "./warpwise";

const LIBRARY = `__global__ void bump(float* v) { v[blockIdx.x * 64 + threadIdx.x] += 1; }
extern "C" void bumpAll(float* v, int length) { bump<<<(length + 63) / 64, 64>>>(v); }
`;
const calling = (length: number | string, name = "main") =>
  `void bumpAll(float* v, int length);\nfloat* data(void);\nint ${name}(int argc, char** argv) { bumpAll(data(), ${length}); return 0; }\n`;

it.each(["main.c", "main.cpp", "main.cu"])("takes the sizes that a caller in %s passes", async (caller) => {
  const { check, write } = inProject({ "bump.cu": LIBRARY });
  expect((await check(".")).spoken).toEqual(["bump.cu:1 missing-bounds-check"]);
  write({ [caller]: calling(4096) });
  for (const given of [".", "bump.cu"]) expect((await check(given)).spoken).toEqual([]);
});

it.each([4000, "atoi(argv[1])"])("still reports what one of several callers does with %s", async (length) => {
  const { check } = inProject({ "bump.cu": LIBRARY, "main.cpp": calling(4096), "tool.cpp": calling(length, "tool") });
  expect((await check(".")).spoken).toEqual(["bump.cu:1 missing-bounds-check"]);
});

it("does not take a file with a function of its own by that name for a caller", async () => {
  const own = "void bumpAll(float* v, int length) {}\nint main() { bumpAll(0, 4096); }\n";
  const { check } = inProject({ "bump.cu": LIBRARY, "main.cpp": own });
  expect((await check(".")).spoken).toEqual(["bump.cu:1 missing-bounds-check"]);
});
