// Grids and guards, where the sizes of the buffers are out of sight.
import { describe, expect, it } from "vitest";
import { expectMarkedFindings, findingsIn } from "./harness";

const INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;";

describe("a grid that is rounded up", () => {
  it.each([
    "n % 256 ? n / 256 + 1 : n / 256",
    "n / 256 + (n % 256 != 0)",
    "(n + 256) / 256",
    "(n + 255) / 1 / 256",
    "min((n + 255) / 256, 65535)",
  ])("needs a guard when it is written %s", (blocks) =>
    expectMarkedFindings(`
      __global__ void clear(float* v) {
        ${INDEX}
        v[i] = 0; // expect: missing-bounds-check
      }
      void run(float* v, int n) { clear<<<${blocks}, 256>>>(v); }`),
  );

  it("needs one where a header overloads min for vectors", () =>
    expectMarkedFindings(`
      inline int2 min(int2 a, int2 b) { return a.x < b.x ? a : b; }
      __global__ void clear(float* v) {
        ${INDEX}
        v[i] = 0; // expect: missing-bounds-check
      }
      void run(float* v, int n) {
        int threads = min(256, n);
        clear<<<(n + threads - 1) / threads, threads>>>(v);
      }`));

  it("needs one where each warp takes a row", () =>
    expectMarkedFindings(`
      __global__ void scale(float* m, int width) {
        int row = blockIdx.x * 8 + threadIdx.x / 32;
        for (int c = threadIdx.x % 32; c < width; c += 32) m[row * width + c] = 0; // expect: missing-bounds-check
      }
      void run(float* m, int rows, int width) { scale<<<(rows + 7) / 8, 256>>>(m, width); }`));

  it("needs one where a block loads a tile", () =>
    expectMarkedFindings(`
      __global__ void sumRows(const float* a, float* out, int rows) {
        __shared__ float tile[128][2];
        int row = blockIdx.x * 128 + threadIdx.x / 2;
        tile[threadIdx.x / 2][threadIdx.x % 2] = a[row * 2 + threadIdx.x % 2]; // expect: missing-bounds-check
        __syncthreads();
        if (row < rows && threadIdx.x % 2 == 0) out[row] = tile[threadIdx.x / 2][0] + tile[threadIdx.x / 2][1];
      }
      void run(const float* a, float* out, int rows) { sumRows<<<(rows + 127) / 128, 256>>>(a, out, rows); }`));

  it("needs one where each thread takes a pair, in every row", () =>
    expectMarkedFindings(`
      __global__ void clear(float* m, int rows, int cols) {
        int c = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
        for (int r = 0; r < rows; r++) m[r * cols + c] = m[r * cols + c + 1] = 0; // expect: missing-bounds-check
      }
      void run(float* m, int rows, int cols) { clear<<<(cols + 511) / 512, 256>>>(m, rows, cols); }`));

  it("needs one to write a surface, unless that is told to clamp", () => {
    const program = (mode: string) => `
      __global__ void paint(cudaSurfaceObject_t image) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        surf2Dwrite(1.0f, image, x * 4, y${mode});
      }
      void run(cudaSurfaceObject_t image, int w, int h) { paint<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(image); }`;
    expect(findingsIn(program(""))[0]!.message).toContain("Thread (8, 15) of block (62, 62) writes image[1007][1000]");
    expectMarkedFindings(program(", cudaBoundaryModeClamp"));
  });

  it("is not guarded by a test of the column", () =>
    expectMarkedFindings(`
      __global__ void border(float* v, int width) {
        ${INDEX}
        if (i % width > 0) v[i] = 0; // expect: missing-bounds-check
      }
      void run(float* v, int n) { border<<<(n + 255) / 256, 256>>>(v, 10); }`));

  it("has no thread for a guard of <=, unless it keeps one spare", () => {
    const program = (blocks: string, marker: string) => `
      __global__ void clear(float* v, int n) {
        ${INDEX}
        if (i <= n) v[i] = 0; ${marker}
      }
      void run(float* v, int n) { clear<<<${blocks}, 256>>>(v, n); }`;
    expectMarkedFindings(program("(n + 255) / 256", "// expect: out-of-bounds"));
    expectMarkedFindings(program("n / 256 + 1", ""));
  });

  it("needs no guard on what is kept for each thread", () =>
    expectMarkedFindings(`
      __global__ void draw(float* out, unsigned* seeds, int n) {
        ${INDEX}
        unsigned seed = seeds[i];
        for (int k = i; k < n; k += gridDim.x * blockDim.x) out[k] = seed;
      }
      __global__ void sow(Seed* seeds) { seeds[blockIdx.x * blockDim.x + threadIdx.x] = Seed(); }
      void run(float* out, unsigned* seeds, int n) {
        int blocks = (n + 255) / 256;
        draw<<<blocks, 256>>>(out, seeds, n);
        Seed* own;
        cudaMalloc(&own, blocks * 256 * sizeof(Seed));
        sow<<<blocks, 256>>>(own);
        cudaFree(own);
      }`));

  it.each([
    ["a static array with room to spare", "__device__ float room[65536];", "room[i] = 0;", ""],
    ["rows that the kernel is told are padded", "", "v[pitch + i] = 0;", ""],
    [
      "a buffer that the file pads",
      "void make(float** v, int n) { cudaMalloc(v, (n + 255) / 256 * 256 * sizeof(float)); }",
      "v[i] = 0;",
      "",
    ],
    [
      "a buffer from an unseen allocator that was given the grid's size",
      "",
      "v[i] = 0;",
      "v = allocate(blocks * 256);",
    ],
    ["padding that it fills on purpose", "", "v[i] = i < pitch ? 1 : 0;", ""],
    ["a ring", "", "v[(i + 7) & 4095] = 0;", ""],
  ])("needs no guard on %s", (name, before, access, preparation) =>
    expectMarkedFindings(`${before}
      __global__ void clear(float* v, int pitch) { ${INDEX} ${access} }
      void run(float* v, int n) {
        int blocks = (n + 255) / 256;
        ${preparation}
        clear<<<blocks, 256>>>(v, ${name.includes("told") ? "(n + 255) & ~255" : 1});
      }`),
  );

  it("is told once, however many accesses lack the guard", () => {
    const stores = [..."abcdefg"].map((name) => `${name}[i] = 0;`).join("\n");
    const pointers = [..."abcdefg"].map((name) => `float* ${name}`).join(", ");
    const findings = findingsIn(`__global__ void clear(${pointers}, int n) { ${INDEX}\n${stores} }`);
    expect(findings.map(({ rule }) => rule)).toEqual(["missing-bounds-check"]);
    expect(findings[0].related).toHaveLength(6);
  });
});

describe("a kernel with no launch in sight", () => {
  it("ignores its number of rows where each warp takes one", () => {
    const [finding] = findingsIn(`
      __global__ void first(float* m, int n) {
        int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
        m[row * 32 + threadIdx.x % 32] = 0;
      }`);
    expect(finding!.message).toContain(
      "Thread 32 of block 125 writes m[32032], past the 1001 elements that 'n' counts",
    );
  });

  it("reads before the guard that its stores have, but may fill padding", () =>
    expectMarkedFindings(`
      __global__ void twice(float* out, const float* v, int n) {
        ${INDEX}
        float x = v[i]; // expect: missing-bounds-check
        if (i < n) out[i] = 2 * x;
      }
      __global__ void pad(float* out, const float* v, int n) {
        ${INDEX}
        out[i] = i < n ? v[i] : 0;
      }`));

  it("guards the loads of a table and not the store, unless that has a pitch of its own", () => {
    const program = (parameters: string, store: string) => `
      __global__ void copy(float* out, const float* m, ${parameters}) {
        int r = blockIdx.y * blockDim.y + threadIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
        float x = r < rows && c < cols ? m[r * cols + c] : 0;
        ${store}
      }`;
    expectMarkedFindings(program("int rows, int cols", "out[r * cols + c] = x; // expect: missing-bounds-check"));
    expectMarkedFindings(program("int rows, int cols, int pitch", "out[r * pitch + c] = x;"));
  });

  it("reads before its array, unless another argument may say where it starts", () => {
    const program = (parameters: string, marker: string) => `
      __global__ void difference(float* out, const float* v, ${parameters}) {
        ${INDEX}
        if (i < n) out[i] = v[i] - v[i - 1]; ${marker}
      }`;
    expectMarkedFindings(program("int n", "// expect: out-of-bounds"));
    expectMarkedFindings(program("int n, int halo", ""));
  });
});

describe("a grid that is short of the kernel's limit", () => {
  const program = (launches: string) => `
    __global__ void add(float* v, int start, int n) {
      int i = start + blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) v[i] += 1;
    }
    int main(int argc, char** argv) {
      const int n = 100000;
      float* v;
      cudaMalloc(&v, n * sizeof(float));
      ${launches}
      cudaFree(v);
    }`;

  it("is a fault when it is the only one", () =>
    expectMarkedFindings(program("add<<<n / 256, 256>>>(v, 0, n); // expect: incomplete-grid")));

  it.each([
    ["chunks", "for (int start = 0; start < n; start += 32768) add<<<128, 256>>>(v, start, n);"],
    ["a warm-up", "add<<<1, 32>>>(v, 0, n);\n add<<<(n + 255) / 256, 256>>>(v, 0, n);"],
    ["a tail on the host", "add<<<n / 256, 256>>>(v, 0, n);\n for (int i = n / 256 * 256; i < n; i++) addOnHost(i);"],
    ["a tail", "add<<<390, 256>>>(v, 0, n);\n add<<<1, 256>>>(v + 99840, 0, 160);"],
  ])("is none with %s", (_name, launches) => expectMarkedFindings(program(launches)));
});

describe("a single block", () => {
  it.each([
    ["warmUp", "v[i] = 0;", ""],
    ["show", 'printf("%f", v[i]);', ""],
    ["clear", "v[i] = 0;", "// expect: incomplete-grid"],
  ])("of %s is judged by what it is for", (name, body, marker) =>
    expectMarkedFindings(`
      __global__ void ${name}(float* v, int n) { ${INDEX} if (i < n) ${body} }
      void run(float* v) { ${name}<<<1, 32>>>(v, 4096); } ${marker}`),
  );
});

describe("sizes that the user gives", () => {
  const program = (reading: string, launch: string) => `
    __global__ void clear(float* m, int rows, int cols) {
      int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
      if (r < rows && c < cols) m[r * cols + c] = 0;
    }
    int main(int argc, char** argv) {
      ${reading}
      float* m;
      cudaMalloc(&m, rows * cols * sizeof(float));
      ${launch}
      cudaFree(m);
    }`;
  const TYPED = "int rows = atoi(argv[1]), cols = atoi(argv[2]);";
  const RIGHT = "clear<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(m, rows, cols);";

  it("differ, so that axes mixed up in the grid show", () => {
    const mixed = "clear<<<dim3((rows + 15) / 16, (cols + 15) / 16), dim3(16, 16)>>>(m, rows, cols);";
    expectMarkedFindings(program(TYPED, RIGHT));
    expectMarkedFindings(program(TYPED, `${mixed} // expect: incomplete-grid`));
  });

  it("differ either way, so that the wrong pitch shows", () =>
    expectMarkedFindings(
      program(TYPED, RIGHT).replace("m[r * cols + c] = 0;", "m[r * rows + c] = 0; // expect: out-of-bounds"),
    ));

  it.each(["while (std::cin >> x) rows++;", 'while (!feof(stdin)) rows += fscanf(stdin, "%f", &x);'])(
    "are not 0 where they are counted by %s",
    (loop) => expectMarkedFindings(program(`int rows = 0, cols = 64; float x; ${loop}`, RIGHT)),
  );

  it("leave the default block to be tried, even where it cannot launch", () =>
    expectMarkedFindings(
      program(
        "int rows = 2000, cols = 3000, side = argc > 1 ? atoi(argv[1]) : 16;",
        "clear<<<dim3(side, side), dim3((cols + side - 1) / side, (rows + side - 1) / side)>>>(m, rows, cols); // expect: invalid-launch",
      ),
    ));

  it("leave each block something to do between its halos", () =>
    expectMarkedFindings(`
      __global__ void shift(int* out, const int* in, int halo, int n) {
        __shared__ int s[256];
        int t = threadIdx.x, x = (256 - 2 * halo) * blockIdx.x - halo + t;
        if (x >= 0 && x < n) s[t] = in[x];
        if (t >= halo && t < 256 - halo && x < n) out[x] = s[t - 1]; // expect: missing-barrier
      }
      void run(int* out, const int* in, char** argv) {
        int n = atoi(argv[1]), halo = atoi(argv[2]), inner = 256 - 2 * halo;
        shift<<<n / inner + (n % inner ? 1 : 0), 256>>>(out, in, halo, n);
      }`));
});
