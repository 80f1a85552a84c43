// Each case has a twin that must still be reported.
import { expect, it } from "vitest";
import { GUARDED, inPython, UNGUARDED } from "./checking";

const rulesIn = async (text: string) =>
  (await (await inPython({ "k.py": text })).check()).findings.map(({ rule, severity }) => `${severity} ${rule}`);
const raw = (code: string) => `import cupy as cp\nkernel = cp.RawKernel('''${code}''', "scale")\n`;
const HANGS = "__global__ void k(float* v) { if (threadIdx.x < 3) __syncthreads(); }";

it.each([
  `请优化下面的内核，并解释原因：\n${HANGS}`,
  `Write a kernel like “${HANGS}” please`,
  `Fix this\n#include <cstdio>\n${HANGS}`,
  `${HANGS}\nWhy?`,
  `\`\`\`\n${HANGS}\n\`\`\``,
  `Here is my code.\n__device__ int one() { return 1; }\n${HANGS}`,
])("says nothing of a prompt: %j", async (prompt) => {
  const { check } = await inPython({ "k.py": `A = """${prompt}"""` });
  expect(await check()).toMatchObject({ found: [], notices: [] });
});

it("judges plain source that nothing compiles, and changes it only when asked", async () => {
  const head = `// 内核，一个\n#include <cstdio>\nusing namespace std;\nstruct P : Q { int a; };\n__constant__ float a[2], b[2], c[2];`;
  expect(await rulesIn(`A = """${head}\ntemplate <class T> __device__ T id(T x) { return x; }\n${HANGS}"""`)).toEqual([
    expect.stringContaining("divergent-barrier"),
  ]);
  const text = 'A = "__global__ void k(float* v) { v[threadIdx.x] = 0； }"';
  const { check, fix } = await inPython({ "k.py": text });
  expect((await check()).findings).toMatchObject([{ rule: "fullwidth-character", fixes: [{ isSafe: false }] }]);
  expect(await fix("k.py")).toBe(text);
});

it("offers no swap of two axes that one expression computes", async () => {
  const code = `extern "C" __global__ void scale(float* a, int H, int W) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < W && y < H) a[y * W + x] = 1; }`;
  const launch = `a = cp.zeros((480, 640), "f"); h, w = a.shape; block = (16, 16)
grid = tuple((s + b - 1) // b for s, b in zip(a.shape, block))\nkernel(grid, block, (a, h, w))`;
  const { check } = await inPython({ "k.py": raw(code) + launch });
  expect((await check()).findings).toMatchObject([{ rule: "incomplete-grid", fixes: [] }]);
});

const REFUSED = ["error invalid-launch"];
const LARGE = 'kernel((1,), (256,), (cp.ones(256, "f"), 256), shared_mem=65536)';

it.each([
  ["kernel.max_dynamic_shared_size_bytes = 64 * 1024", []],
  ["find().max_dynamic_shared_size_bytes = limit()", []],
  ["kernel.set_attribute(cuda.function_attribute.MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536)", []],
  ["cp.cuda.driver.funcSetAttribute(kernel.kernel.ptr, 8, 65536)", []],
  ["kernel.max_dynamic_shared_size_bytes = 50000", REFUSED],
  ["kernel.set_attribute(cuda.function_attribute.PREFERRED_SHARED_MEMORY_CARVEOUT, 65536)", REFUSED],
])("follows an opt-in to more shared memory: %s", async (line, found) => {
  expect(await rulesIn(`${raw(GUARDED)}${line}\n${LARGE}`)).toEqual(found);
});

it.each([
  [`${LARGE}\nexcept Exception: print("no")`, []],
  ['main()\nexcept cp.cuda.driver.CUDADriverError: print("no")', []],
  ["main()\nexcept Exception as e: print(e)", REFUSED],
  [`${LARGE}\nexcept KeyError: pass`, REFUSED],
  [`${LARGE}\nexcept Exception: raise`, REFUSED],
])("lets a program handle a refused launch: %j", async (rest, found) => {
  const main = rest.startsWith("main") ? `def main(): ${LARGE}\n` : "";
  expect(await rulesIn(`${raw(GUARDED)}${main}try: ${rest}`)).toEqual(found);
});

it.each([
  ["", "def g(x):\n  if x.shape[1] > 1024: return x\n  ext.f(x)\ng(torch.ones(8, 512))", "info"],
  ["", "def g(x):\n  assert x.size(1) <= 1024\n  ext.f(x)", "info"],
  ["void g(torch::Tensor x) { TORCH_CHECK(x.size(1) <= 1024); f(x); }", "", "info"],
  ["void g(torch::Tensor x) { f(x); }", "", "warning"],
  ["", "def g(x):\n  assert x.is_cuda and x.dtype == torch.float32\n  ext.f(x)", "warning"],
  ["", "def g(x):\n  assert x.size(1) <= 1024\n  ext.f(x)\ndef h(x): ext.f(x)", "warning"],
])("gives only a note for sizes that a caller may rule out: %j %j", async (cpp, python, severity) => {
  const code = `__global__ void rows(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void launch(torch::Tensor x) { rows<<<x.size(0), x.size(1)>>>(x.data_ptr<float>()); }
void f(torch::Tensor x) { launch(x); }`;
  const found = await rulesIn(`import torch\next = load_inline("e", "${cpp}", """${code}""")\n${python}`);
  expect(found.filter((each) => each.endsWith("invalid-launch"))).toEqual([`${severity} invalid-launch`]);
});

it.each([
  ["self.n = (self.n + 255) // 256 * 256", []],
  ['object.__setattr__(self, "n", 1024)', []],
  ["self.n += 1", ["error missing-bounds-check"]],
])("runs a dataclass's __post_init__: %s", async (line, found) => {
  const config = `@dataclass\nclass Config:\n  n: int = 1000\n  def __post_init__(self): ${line}\n`;
  const launch = 'n = Config().n\nkernel(((n + 255) // 256,), (256,), (cp.ones(n, "f"),))';
  expect(await rulesIn(raw(UNGUARDED.replace(", int n", "")) + config + launch)).toEqual(found);
});
