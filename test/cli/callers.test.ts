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

const severities = async (files: Record<string, string>) =>
  (await inProject(files).check(".")).findings
    .filter(({ rule }) => rule === "missing-bounds-check")
    .map(({ severity }) => severity);
const GUARDED = LIBRARY.replace("length) { bump", "length) {\n  if (length > 0) {\n bump").replace(
  "(v); }",
  "(v); } }",
);

it.each([
  ["64 * atoi(argv[1])", []],
  ["(atoi(argv[1]) + 63) / 64 * 64", []],
  ["32 * atoi(argv[1])", ["warning"]],
])("knows what multiple %s is, through a file between", async (length, expected) => {
  const between = "void bumpAll(float* v, int length);\nvoid step(float* v, int count) { bumpAll(v, count); }\n";
  const main = calling(length).replaceAll("bumpAll", "step");
  expect(await severities({ "bump.cu": GUARDED, "step.c": between, "main.cpp": main })).toEqual(expected);
});

it("keeps to a caller's bound, and hears one that passes the function on", async () => {
  const kernel = `__global__ void bump(float* v) { __shared__ float s[256]; s[threadIdx.x] = 1; }
void bumpAll(float* v, int length) { bump<<<1, length>>>(v); }
__global__ void wipe(float* v) { v[blockIdx.x * 64 + threadIdx.x] = 0; }
void wipeAll(float* v, int length) { wipe<<<(length + 63) / 64, 64>>>(v); }\n`;
  const main = `void wipeAll(float*, int); float* data();
void time(void (*work)(float*, int), int n) { work(data(), n); }
int main(int argc, char** argv) { int n = atoi(argv[1]); if (n < 50) time(wipeAll, n); }\n`;
  const { findings } = await inProject({ "bump.cu": kernel, "main.cpp": main }).check(".");
  expect(findings.find(({ rule }) => rule === "missing-bounds-check").message).toMatch(/With n = [1-4]\d\./);
});

it("gives only a note where there are too many callers to hear", async () => {
  const callers = Array.from({ length: 9 }, (_, i) => [`tool${i}.cpp`, calling(4096, `tool${i}`)]);
  expect(await severities({ "bump.cu": LIBRARY, ...Object.fromEntries(callers) })).toEqual(["info"]);
});

it.each(['m.def("bump", bumpAll);', "EXPORT(bumpAll)"])("takes %s for no call", async (line) => {
  expect(await severities({ "bump.cu": LIBRARY, "module.cpp": `void bind() { ${line} }` })).toEqual(["warning"]);
});

it("gives only a note for a size that an object holds", async () => {
  const method = `struct Field { float* v; int length; void bumpAll() { bump<<<(length + 63) / 64, 64>>>(v); } };`;
  expect(await severities({ "bump.cu": `${LIBRARY.split("\n")[0]}\n${method}` })).toEqual(["info"]);
});

it("gives only a note where a launch of the kernel could not be followed", async () => {
  const kernel = "__global__ void bump(float* v, int n) { v[blockIdx.x * blockDim.x + threadIdx.x] += 1; }\n";
  const launcher = "#if OTHER\nvoid run(float* v) { bump<<<4, 256>>>(v, 1024); }\n#endif\n";
  expect(await severities({ "bump.cuh": kernel })).toEqual(["warning"]);
  expect(await severities({ "bump.cuh": kernel, "run.cu": launcher })).toEqual(["info"]);
});

it("gives only a note for threads that meet in a guessed block, where the project chooses the block", async () => {
  const kernel = "__global__ void copy(float* v) { __shared__ float s; s = v[threadIdx.x]; v[threadIdx.x] = s; }\n";
  const launch = "#if OTHER\nvoid run(float* v) { copy<<<2, 1>>>(v); }\n#endif\n";
  const { findings } = await inProject({ "copy.cu": kernel + launch }).check(".");
  expect(findings.filter(({ message }) => message.includes("both write"))).toMatchObject([
    { severity: "info", assumes: ["unfollowed-size"] },
  ]);
});

it("gives only a note for a cost under a guessed block, where the project chooses the block", async () => {
  const kernel = `__global__ void clear(float* v, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) v[row * n + col] = 0;
}\n`;
  const launch = "dim3 shape();\nvoid run(float* v) { clear<<<shape(), shape()>>>(v, 1000); }\n";
  const severityIn = async (text: string) =>
    (await inProject({ "clear.cu": text }).check(".")).findings.find(({ rule }) => rule === "uncoalesced-access")
      .severity;
  expect([await severityIn(kernel), await severityIn(kernel + launch)]).toEqual(["warning", "info"]);
});
