import { describe, expect, it } from "vitest";
import { RULES } from "../../server/src/rules";
import { textAt } from "../../server/src/source/file";
import { findingsIn, lineOf, show } from "./harness";

/** Each finding of the rule, with the text that it underlines and its related information. */
function told(rule: string, text: string) {
  return findingsIn(text)
    .filter((finding) => finding.rule === rule)
    .flatMap((finding) => [
      show(finding),
      `under ${textAt(finding.location)}`,
      ...finding.related.map(({ location, message }) => `${lineOf(location)} ${message}`),
    ]);
}

function example(id: string) {
  return told(id, RULES.find((rule) => rule.id === id)!.doc().bad);
}

describe("the wrong example of a page", () => {
  it("missing-bounds-check", () => {
    expect(example("missing-bounds-check")).toMatchInlineSnapshot(`
      [
        "3 error missing-bounds-check: Thread 232 of block 3 writes v[1000], but v holds 1000 elements. Check i < n first.",
        "under v[i]",
        "10 launched with 4 × 256 = 1024 threads",
        "9 v is allocated here",
      ]
    `);
  });

  it("out-of-bounds", () => {
    expect(example("out-of-bounds")).toMatchInlineSnapshot(`
      [
        "3 error out-of-bounds: Thread 232 of block 3 writes v[1000], but v holds 1000 elements. Keep the index below 1000.",
        "under v[i]",
        "10 launched with 4 × 256 = 1024 threads",
        "9 v is allocated here",
      ]
    `);
  });

  it("incomplete-grid", () => {
    expect(example("incomplete-grid")).toMatchInlineSnapshot(`
      [
        "10 error incomplete-grid: The grid has 768 threads along x for 1000 items, so items 768 to 999 are never processed. Round the number of blocks up.",
        "under n / 256",
        "10 this division sets the number of blocks",
        "3 the kernel expects 1000 items",
      ]
    `);
  });

  it("memory-leak", () => {
    expect(example("memory-leak")).toMatchInlineSnapshot(`
      [
        "4 warning memory-leak: The memory of b (4096 bytes) is never freed. Call cudaFree when you are done with it.",
        "under cudaMalloc(&b, 4096)",
        "6 main ends here without freeing it",
      ]
    `);
  });

  it("double-free", () => {
    expect(example("double-free")).toMatchInlineSnapshot(`
      [
        "7 error double-free: The memory of a has already been freed. Remove one of the calls, or set the pointer to nullptr after the first.",
        "under cudaFree(a)",
        "5 freed here",
      ]
    `);
  });

  it("divergent-barrier", () => {
    expect(example("divergent-barrier")).toMatchInlineSnapshot(`
      [
        "9 warning divergent-barrier: Thread 128 of block 0 does not reach this barrier, while thread 0 waits at it. Move the barrier to where every thread passes. (Assuming blocks of 256 threads.)",
        "under __syncthreads()",
        "7 this condition differs between threads",
      ]
    `);
  });

  it("missing-barrier", () => {
    expect(example("missing-barrier")).toMatchInlineSnapshot(`
      [
        "5 warning missing-barrier: Thread 0 reads s[127], which thread 127 writes with no barrier between. Put __syncthreads() between. (Assuming blocks of 128 threads.)",
        "under s[127 - t]",
        "4 the other thread writes it here",
      ]
    `);
  });

  it("global-race", () => {
    expect(example("global-race")).toMatchInlineSnapshot(`
      [
        "3 warning global-race: Thread 0 of block 0 and thread 0 of block 1 both write total[0], so one of the results is lost. Use an atomic, or give each its own element. __syncthreads does not order blocks. (Assuming blocks of 256 threads, and n = 1000.)",
        "under *total",
      ]
    `);
  });

  it("uncoalesced-access", () => {
    expect(example("uncoalesced-access")).toMatchInlineSnapshot(`
      [
        "4 warning uncoalesced-access: Neighbouring threads write 'out' 4000 bytes apart: 16 transactions a warp where 4 would do. Let threadIdx.x choose the column. (Assuming blocks of 16 × 16 threads, and n = 1000.)",
        "under out[row * n + col]",
        "4 warning uncoalesced-access: Neighbouring threads read 'in' 4000 bytes apart: 16 transactions a warp where 4 would do. Let threadIdx.x choose the column. (Assuming blocks of 16 × 16 threads, and n = 1000.)",
        "under in[row * n + col]",
      ]
    `);
  });

  it("bank-conflict", () => {
    expect(example("bank-conflict")).toMatchInlineSnapshot(`
      [
        "6 warning bank-conflict: Neighbouring threads use 'tile' 128 bytes apart and meet in the same banks: 32 wavefronts a warp where 1 would do. Pad each row by one element. (Assuming blocks of 32 × 32 threads.)",
        "under tile[x][y]",
      ]
    `);
  });

  it("invalid-launch", () => {
    expect(example("invalid-launch")).toMatchInlineSnapshot(`
      [
        "10 error invalid-launch: This launch asks for 4096 threads in a block, and the limit is 1024, so the kernel never runs. Use more blocks of fewer threads.",
        "under 1, n",
      ]
    `);
  });

  it("memcpy-direction", () => {
    expect(example("memcpy-direction")).toMatchInlineSnapshot(`
      [
        "6 error memcpy-direction: The destination, v, is device memory, but the direction is cudaMemcpyDeviceToHost. Use cudaMemcpyHostToDevice.",
        "under cudaMemcpyDeviceToHost",
        "4 allocated here",
      ]
    `);
  });

  it("size-mismatch", () => {
    expect(example("size-mismatch")).toMatchInlineSnapshot(`
      [
        "6 error size-mismatch: This is the number of elements in v, but bytes are wanted: it covers only 1/4 of them. Multiply by sizeof(float).",
        "under n",
      ]
    `);
  });

  it("missing-sync", () => {
    expect(example("missing-sync")).toMatchInlineSnapshot(`
      [
        "6 warning missing-sync: main ends without waiting for hello, so its output and its errors may be lost. Call cudaDeviceSynchronize() after the launch.",
        "under hello<<<1, 1>>>()",
        "7 main ends here",
      ]
    `);
  });
});

describe("a bounds finding", () => {
  const launched = (size: string) => `__global__ void fill(float* v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] = n;
  }
  void run(int size) {
    int n = ${size};
    float* v;
    cudaMalloc(&v, n * sizeof(float));
    fill<<<(n + 255) / 256, 256>>>(v, n);
    cudaFree(v);
  }`;

  it.each([
    ["an error under the program's own size", "1000", /^3 error .* Check i < n first\.$/],
    ["a warning that states the size it chose", "size", /^3 warning .* \(With (n|size) = \d+\.\)$/],
    ["a hint where the grid fits exactly", "1024", /^3 hint .* fits 1024 exactly/],
  ])("is %s", (_title, size, message) => {
    expect(told("missing-bounds-check", launched(size))[0]).toMatch(message);
  });
});

describe("a leak", () => {
  const SOME_PATH = "is not freed on every path through f.";
  const NO_PATH = "is never freed.";
  const leak = (rest: string) => told("memory-leak", `int f(int n) {\nfloat* d;\ncudaMalloc(&d, n);\n${rest}\n}`);

  it.each([
    ["return 0;", NO_PATH],
    ["if (n > 9) return 1;\nreturn 0;", NO_PATH],
    ["if (n > 9) return 1;\nelse return 0;", NO_PATH],
    ["{ return 0; }", NO_PATH],
    ["if (n > 9) return 1;\ncudaFree(d);\nreturn 0;", SOME_PATH],
    ["if (n > 9) cudaFree(d);\nreturn 0;", SOME_PATH],
    ["if (n > 9) throw n;\ncudaFree(d);\nreturn 0;", "is not freed when f throws."],
    ["cudaFree(d);\nwhile (n--) { float* e; cudaMalloc(&e, 4); }\nreturn 0;", "in each round of the loop"],
    ["if (n > 9) { cudaFree(d); return 1; }\nreturn 0;", SOME_PATH],
  ])("before %j: %s", (rest, wording) => {
    expect(leak(rest)[0]).toContain(wording);
  });

  it("is reported once, and points to each exit", () => {
    expect(leak("if (n > 9) return 1;\nif (n > 5) return 2;\ncudaFree(d);\nreturn 0;").slice(2)).toEqual([
      "4 this return leaves without freeing it",
      "5 this return leaves without freeing it",
    ]);
  });
});

it("blames a copy where one destructor frees twice", () => {
  const owner = "struct Owner {\nfloat* p;\nOwner(int n) { cudaMalloc(&p, n); }\n~Owner() { cudaFree(p); }\n};";
  expect(told("double-free", `${owner}\nint main() { Owner a(64); Owner b = a; }`)).toEqual([
    expect.stringMatching(/^4 error .* as after a copy/),
    "under cudaFree(p)",
  ]);
});
