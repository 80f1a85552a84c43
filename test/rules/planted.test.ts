// Kinds of fault that were planted in other people's programs and missed.
import { describe, expect, it } from "vitest";
import { findingsIn } from "./harness";

const SCALE = `__global__ void scale(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
__global__ void shift(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1 + in[i];
}
`;

/** Such as `info unused-result`, for each finding of those rules. */
function verdictsOn(text: string, rules: RegExp) {
  return findingsIn(text)
    .filter(({ rule, severity }) => rules.test(rule) && severity !== "hint")
    .map(({ severity, rule }) => `${severity} ${rule}`);
}

describe("a copy that is left out", () => {
  const program = (body: string, kernels = SCALE) => `${kernels}
int main() {
  const int n = 1000, bytes = n * sizeof(float);
  std::vector<float> in(n), out(n), other(n);
  for (int i = 0; i < n; i++) in[i] = i;
  float *a, *b;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  ${body}
  cudaFree(a);
  cudaFree(b);
}`;
  const UP = "cudaMemcpy(a, in.data(), bytes, cudaMemcpyHostToDevice);";
  const down = (to = "out") => `cudaMemcpy(${to}.data(), b, bytes, cudaMemcpyDeviceToHost);`;
  const run = (kernel = "scale") => `${kernel}<<<4, 256>>>(a, b, n);`;
  const show = (array = "out") => `printf("%f", ${array}[7]);`;
  const [UPLOAD, DOWNLOAD] = [["info uninitialised-read"], ["info unused-result"]];

  it.each([
    ["an upload over a memset", `cudaMemset(a, 0, bytes); ${run()} ${down()} ${show()}`, UPLOAD],
    ["the same with its upload", `cudaMemset(a, 0, bytes); ${UP} ${run()} ${down()} ${show()}`, []],
    ["the upload of a benchmark", run(), UPLOAD],
    ["the upload of what is copied back over the input", `scale<<<4, 256>>>(b, b, n); ${UP} ${down("in")}`, UPLOAD],
    ["a warm-up before the upload", `${run()} ${UP} ${run()} ${down()} ${show()}`, []],
    ["the first of two results", `${UP} ${run()} ${show()} ${run("shift")} ${down()} ${show()}`, DOWNLOAD],
    ["the second of two results", `${UP} ${run()} ${down()} ${show()} ${run("shift")} ${show()}`, DOWNLOAD],
    ["one kernel, timed after its check", `${UP} ${run()} ${down()} ${show()} ${run()} ${show()}`, []],
    ["a result read after another kernel is timed", `${UP} ${run()} ${down()} ${run("shift")} ${show()}`, []],
    [
      "a result that an algorithm sums",
      `${UP} ${run()} float sum = std::accumulate(out.begin(), out.end(), 0.0f);`,
      ["warning unused-result"],
    ],
  ])("%s", (_name, body, expected) =>
    expect(verdictsOn(program(body), /^(uninitialised-read|unused-result)$/)).toEqual(expected),
  );

  it("one number, whose buffer a helper allocates", () => {
    const text = `__global__ void answer(int* out) { *out = 42; }
int* allocate() { int* p; cudaMalloc(&p, sizeof(int)); return p; }
int main() {
  int* out = allocate();
  answer<<<1, 1>>>(out);
  int got;
  printf("%d", got);
  cudaFree(out);
}`;
    expect(verdictsOn(text, /unused/)).toEqual(["warning unused-result"]);
  });

  it("is not blamed for a read past the end", () => {
    const reaching = SCALE.replace("2 * in[i]", "in[i + 1]");
    expect(verdictsOn(program(`${UP} ${run()} ${down()} ${show()}`, reaching), /uninit|bounds/)).toEqual([
      "error out-of-bounds",
    ]);
  });

  it("the result of a kernel that prints", () => {
    const printing = SCALE.replace("out[i] = 2 * in[i];", '{ out[i] = 2 * in[i]; printf("%d", i); }');
    expect(verdictsOn(program(`${UP} ${run()} ${show()}`, printing), /unused/)).toEqual(DOWNLOAD);
  });

  it("an input that reaches the result only through comparisons", () => {
    const clamping = SCALE.replace("2 * in[i]", "fmaxf(in[i] > 1 ? 1 : in[i], 0)");
    expect(verdictsOn(program(`${run()} ${down()} ${show()}`, clamping), /uninit/)).toHaveLength(1);
  });
});

describe("axes in a table of a few sectors", () => {
  const program = (row: string, column: string) => `__global__ void negate(float* v, int rows, int columns) {
  int r = threadIdx.${row}, c = threadIdx.${column};
  if (r < rows && c < columns) v[r * columns + c] = -1;
}
void run(float* v) { negate<<<1, dim3(16, 16)>>>(v, 4, 4); }`;

  it("are reported when swapped", () =>
    expect(verdictsOn(program("x", "y"), /uncoalesced/)).toEqual(["info uncoalesced-access"]));
  it("are fine otherwise", () => expect(verdictsOn(program("y", "x"), /uncoalesced/)).toEqual([]));
});

describe("an overrun", () => {
  const messages = (kernel: string, host: string, length = "n") =>
    findingsIn(`__global__ void fill(char* v, int n) { ${kernel} }
int main() {
  char* v;
  ${host.replace("@", `cudaMalloc(&v, ${length});`)}
  cudaFree(v);
}`)
      .filter(({ severity }) => severity === "error")
      .map(({ message }) => message);
  const ONE_TOO_MANY = "if (threadIdx.x <= n) v[threadIdx.x] = 0;";

  it.each([
    ['std::string text = "a\\tb c"; int n = text.length();', 5],
    ['const char* text = "letters"; int n = strlen(text);', 7],
    ['char text[] = "words"; int n = strlen(text);', 5],
    ['char text[] = "words"; int n = sizeof text;', 6],
  ])("is found after %s", (text, length) =>
    expect(messages(ONE_TOO_MANY, `${text} @ fill<<<1, 64>>>(v, n);`)).toEqual([
      expect.stringContaining(`v holds ${length} elements`),
    ]),
  );

  it.each([
    'std::string text = "ab" "cdefgh"; int n = text.size();',
    'std::string text = "ab"; text += "cdefgh"; int n = text.size();',
    'std::string text = "ab"; text.append("cdefgh"); int n = text.size();',
    'std::string text = "ab"; std::getline(std::cin, text); int n = text.size();',
    'char text[20] = "ab"; strcat(text, "cdefgh"); int n = strlen(text);',
  ])("is not made up after %s", (text) => expect(messages("v[7] = 0;", `${text} @ fill<<<1, 1>>>(v, n);`)).toEqual([]));

  it("is found in a middle block of a grid that is counted through", () => {
    const kernel = `int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
      int i = block * 8 + threadIdx.x + 2 * threadIdx.y + 4 * threadIdx.z;
      if (i <= n) v[i] = 0;`;
    expect(messages(kernel, "int n = 100; @ fill<<<dim3(2, 3, 6), dim3(2, 2, 2)>>>(v, n);")).toEqual([
      expect.stringContaining("writes v[100]"),
    ]);
  });

  it("is found in a block as large as the device allows", () => {
    const host = "int n = 1000; cudaDeviceProp gpu; cudaGetDeviceProperties(&gpu, 0);";
    expect(messages(ONE_TOO_MANY, `${host} @ fill<<<1, gpu.maxThreadsPerBlock>>>(v, n);`)).toHaveLength(1);
  });

  it("is found in the last round of a loop that ends on !=", () =>
    expect(messages("for (int i = 0; i != n; ++i) v[i + 1] = 0;", "int n = 500; @ fill<<<1, 1>>>(v, n);")).toEqual([
      expect.stringContaining("writes v[500]"),
    ]));

  it.each([
    ["v[blockIdx.x * blockDim.x + threadIdx.x] = 0;", "n / 2"],
    ["v[2 * (blockIdx.x * blockDim.x + threadIdx.x)] = 0;", "n"],
    ["v[blockIdx.x] = 0;", "n / 256"],
  ])("of a thread with work is blamed on no guard: %s", (kernel, length) =>
    expect(messages(kernel, "int n = 1000; @ fill<<<(n + 255) / 256, 256>>>(v, n);", length)).toContainEqual(
      expect.stringContaining("look at the allocation's size"),
    ),
  );
});

describe("shared memory", () => {
  it("of a byte for each of a caller's threads is too small for floats", () => {
    const program = (bytes: string) => `__global__ void keep(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[threadIdx.x];
}
void run(float* v, int threads) { keep<<<1, threads, ${bytes}>>>(v); }`;
    expect(verdictsOn(program("threads"), /bounds/)).toEqual(["warning out-of-bounds"]);
    expect(verdictsOn(program("threads * sizeof(float)"), /bounds/)).toEqual([]);
  });

  it("has no race where the other thread adds 0", () => {
    const program = (idle: string) => `__global__ void fold(float* v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) {
    float part = ${idle};
    if (threadIdx.x < 64) part = s[threadIdx.x];
    s[threadIdx.x - 32] += part;
  }
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x];
}
void run(float* v) { fold<<<1, 128>>>(v); }`;
    expect(verdictsOn(program("0"), /barrier/)).toEqual([]);
    expect(verdictsOn(program("1"), /barrier/)).toEqual(["error missing-barrier"]);
  });
});

describe("a stencil on a flattened table", () => {
  const program = (guard: string) => `__global__ void smooth(const float* in, float* out, int n) {
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z = blockIdx.z * 8 + threadIdx.z;
  int i = (z * n + y) * n + x;
  if (z > 0 && z < n - 1 && ${guard}) out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i + n * n];
}
void run(float* in, float* out) { smooth<<<dim3(4, 4, 4), dim3(8, 8, 8)>>>(in, out, 30); }`;

  it.each([
    ["x > 0 && x < n - 1 && y > 0 && y < n - 1", []],
    ["x > 0 && x <= n - 1 && y > 0 && y < n - 1", ["info out-of-bounds"]],
    ["x > 0 && x < n - 1 && y > 0 && y <= n - 1", ["info out-of-bounds"]],
    ["x < n - 1 && y > 0 && y < n - 1", ["info out-of-bounds"]],
  ])("under %s", (guard, expected) => expect(verdictsOn(program(guard), /bounds/)).toEqual(expected));
});

it("finds faults in blocks off the diagonal, where the kernel treats those apart", () => {
  const program = (guard: string, barrier: string) => `__global__ void mirror(float* v, int n) {
  __shared__ float tile[16][17];
  if (blockIdx.x == blockIdx.y) return;
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = ${guard} ? v[y * n + x] : 0;
  ${barrier}
  if (x < n && y < n) v[y * n + x] = tile[threadIdx.x][threadIdx.y];
}
void run() {
  float* v;
  cudaMalloc(&v, 100 * 100 * sizeof(float));
  mirror<<<dim3(7, 7), dim3(16, 16)>>>(v, 100);
  cudaFree(v);
}`;
  const [INSIDE, WAIT] = ["x < n && y < n", "__syncthreads();"];
  expect(verdictsOn(program(INSIDE, WAIT), /bounds|barrier/)).toEqual([]);
  expect(verdictsOn(program(INSIDE, ""), /barrier/)).toEqual(["error missing-barrier"]);
  expect(verdictsOn(program("x < n", WAIT), /bounds/)).toHaveLength(1);
});

it("finds an index past the row of a thread's own table", () => {
  const program = (test: string) => `__global__ void total(float* out) {
  float sums[8][8] = {}, sum = 0;
  for (int i = 0; i < 8; i++) for (int j = 0; j ${test} 8; j++) sum += sums[i][j];
  out[threadIdx.x] = sum;
}
void run(float* out) { total<<<1, 32>>>(out); }`;
  expect(verdictsOn(program("<"), /bounds/)).toEqual([]);
  expect(verdictsOn(program("<="), /bounds/)).toEqual(["error out-of-bounds"]);
});

it("takes a grid for short by one item only if a buffer has that many", () => {
  const program = (length: number) => `__global__ void fill(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) v[i] = 0;
}
int main() { float* v; cudaMalloc(&v, ${length} * sizeof(float)); fill<<<1, 32>>>(v, 32); cudaFree(v); }`;
  expect(verdictsOn(program(64), /grid/)).toEqual([]);
  expect(verdictsOn(program(33), /grid/)).toEqual(["error incomplete-grid"]);
});
