// What an edit leaves valid is kept, and what is kept is right.
import { describe, expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { findingsOf } from "../../server/src/rules";
import { createReader } from "../../server/src/syntax/reader";
import { show } from "../rules/harness";

const reader = await createReader();

const PROGRAM = `
__device__ float twice(float x) { return 2 * x; }
template <float (*f)(float)> __global__ void apply(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = f(v[i]);
}
int stage() {
  float* v;
  cudaMalloc(&v, 1000 * sizeof(float));
  apply<twice><<<4, 256>>>(v, 1000);
  cudaFree(v);
  return 0;
}
int main() { return stage(); }
`;

function read(text: string) {
  return reader.read({ path: "/project/main.cu", text }, { includePaths: [], defines: {}, load: () => undefined });
}

/** How many functions had to be run after the edit, and what was found. */
function afterEdit(from: string, to: string) {
  const analyser = createAnalyser();
  analyser.analyse(read(PROGRAM));
  const edited = PROGRAM.replace(from, to);
  const work = analyser.steps(read(edited));
  let runs = 0;
  let step = work.next();
  for (; !step.done; step = work.next()) runs++;
  const findings = findingsOf(step.value).map(show);
  expect(findings).toEqual(findingsOf(createAnalyser().analyse(read(edited))).map(show));
  return { runs, findings };
}

describe("after an edit", () => {
  it("runs only the kernel, if a device function that the host merely names has changed", () =>
    expect(afterEdit("2 * x", "3 * x").runs).toBe(1));

  it("does not run the caller of a function that stands on its own", () =>
    expect(afterEdit("return 0", "return 1").runs).toBe(1));

  it("runs the caller once that function no longer stands on its own", () => {
    const { runs, findings } = afterEdit("cudaFree(v);", "");
    expect(runs).toBe(1);
    expect(findings).toContainEqual(expect.stringContaining("memory-leak"));
  });

  it("runs the kernel again under a launch that has changed", () => {
    const { runs, findings } = afterEdit("(v, 1000)", "(v, 1024)");
    expect(runs).toBe(2);
    expect(findings).toContainEqual(expect.stringContaining("v[1000]"));
  });
});

describe("an edit among kernels", () => {
  const analyser = createAnalyser();
  const runsOf = (width: number, edited: number) => {
    const text = `constexpr int WIDTH = ${width};
__global__ void a(int* v) { v[threadIdx.x] = ${edited}; }
__global__ void b(int* v) { v[threadIdx.x * WIDTH] = 0; }`;
    return analyser.analyse(read(text)).trials.map(({ run }) => run);
  };

  it("runs again only the kernel that changed", () => {
    const [before, after] = [runsOf(1, 1), runsOf(1, 2)];
    expect(after[0]).not.toBe(before[0]);
    expect(after[1]).toBe(before[1]);
  });

  it("runs again a kernel that uses what changed", () => {
    expect([runsOf(1, 1), runsOf(2, 1)].map(([, b]) => b.costs[0].cost.transactions)).toEqual([4, 8]);
  });
});

it("does not run host code again that only passes an edited kernel on", () => {
  const text = (value: number) => `template <int N> __global__ void k(int* v) { v[threadIdx.x] = ${value}; }
template <class K> void start(K kernel, int* v) { kernel<<<1, 32>>>(v); }
void run(int* v) { start(k<1>, v); }`;
  const analyser = createAnalyser();
  const [before, after] = [1, 2].map((value) => analyser.analyse(read(text(value))).trials[0]);
  expect(after.launch).toBe(before.launch);
  expect(after.run).not.toBe(before.run);
});
