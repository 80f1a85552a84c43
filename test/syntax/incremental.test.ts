// After any run of edits, a reader and an analyser that keep their work say what new ones say.
import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { findingsOf } from "../../server/src/rules";
import { createReader } from "../../server/src/syntax/reader";
import { fuzzing } from "../fuzzing";
import { showDeclaration } from "./reading";

const COMMON = `#pragma once
#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) fail(#call, __FILE__, __LINE__); } while (0)
#ifndef BLOCK
#define BLOCK 256
#endif
#if __CUDA_ARCH__ >= 800
#define FAST_MATH
#endif
inline void fail(const char* what, const char* file, int line) { printf("%s:%d: %s\\n", file, line, what); exit(1); }
__host__ __device__ inline int blocksFor(int n) {
#ifdef __CUDA_ARCH__
  return gridDim.x;
#else
  return (n + BLOCK - 1) / BLOCK;
#endif
}
`;

const stage = (name, guard) => `
template <int WIDTH> __global__ void ${name}Kernel(float* out, const float* in, int n) {
  __shared__ float tile[WIDTH];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
#ifdef FAST_MATH
  float value = __expf(tile[WIDTH - 1 - threadIdx.x]);
#else
  float value = expf(tile[WIDTH - 1 - threadIdx.x]);
#endif
  ${guard} out[i] = value;
}

void ${name}(Model* model, int n) {
  float* scratch;
  CHECK(cudaMalloc(&scratch, n * sizeof(float)));
  ${name}Kernel<BLOCK><<<blocksFor(n), BLOCK>>>(scratch, model->weights, n);
  CHECK(cudaGetLastError());
#if defined(_WIN32) || defined(DEBUG)
  CHECK(cudaDeviceSynchronize());
#endif
  CHECK(cudaMemcpy(model->weights, scratch, n * sizeof(float), cudaMemcpyDeviceToDevice));
  CHECK(cudaFree(scratch));
}
`;

const TRAINER = `#include "common.cuh"
struct Model { float* weights; long count; };
${stage("embed", "if (i < n)")}${stage("attend", "")}${stage("project", "if (i < n)")}
#ifndef TESTING
int main() {
  Model model;
  model.count = 1000;
  CHECK(cudaMalloc(&model.weights, model.count * sizeof(float)));
  CHECK(cudaMemset(model.weights, 0, model.count * sizeof(float)));
  for (int step = 0; step < 3; step++) {
    embed(&model, model.count);
    attend(&model, model.count);
    project(&model, 500);
  }
  CHECK(cudaFree(model.weights));
  return 0;
}
#endif
`;

const folder = new URL("../rules/programs/", import.meta.url);
const LONGEST = readdirSync(folder)
  .map((name) => readFileSync(new URL(name, folder), "utf8"))
  .sort((a, b) => b.length - a.length)
  .slice(0, 4);

const CHANGES = [
  (line) => `${line}\n`,
  (line) => `${line}\n${line}`,
  () => "",
  (line) => line.slice(0, line.length >> 1),
  (line) => line.replace(/\b\d+\b/, (number) => `${2 * number + 1}`),
  (line) => line.replace(" < ", " <= ").replace("if (i <= n) ", ""),
  (line) => line.replace(/;/, "；"),
  (line) => `#ifndef __CUDA_ARCH__\n${line}\n#endif`,
  (line) => `#undef BLOCK\n#define BLOCK 128\n${line}`,
];

async function startSession() {
  const [reader, analyser] = [await createReader(), createAnalyser()];
  let header;
  return (texts) => {
    if (header?.text !== texts.header) header = { path: "/p/common.cuh", text: texts.header };
    const load = (path) => (path.endsWith("common.cuh") ? header : undefined);
    const options = { includePaths: [], defines: {}, platform: "linux" as const, load };
    const unit = reader.read({ path: "/p/main.cu", text: texts.main }, options);
    const place = ({ file, start, end }) => `${file.path} ${start} ${end} ${file.text.length}`;
    const declared = (each) => `${place(unit.locate(each.span))} ${showDeclaration(each)}`;
    return {
      declarations: [unit.declarations.map(declared), unit.hostDeclarations.map(declared)],
      notes: [...unit.problems, ...unit.strayCharacters].map(({ location }) => place(location)),
      unread: unit.unreadBranches.map(place),
      findings: findingsOf(analyser.analyse(unit)).map(
        ({ location, rule, severity, message }) => `${place(location)} ${severity} ${rule} ${message}`,
      ),
    };
  };
}

it("gives the declarations and findings of a fresh start", async () => {
  expect((await startSession())({ main: TRAINER, header: COMMON }).findings.join()).toContain("out[1000]");
  const edit = fc.record({
    file: fc.constantFrom("main", "main", "main", "main", "header"),
    where: fc.noBias(fc.nat(9999)),
    change: fc.constantFrom(...CHANGES),
    isUndone: fc.boolean(),
  });
  const programs = fc.oneof(fc.constant(TRAINER), fc.constantFrom(...LONGEST));
  const property = fc.asyncProperty(programs, fc.array(edit, { minLength: 6, maxLength: 6 }), async (main, edits) => {
    let texts = { main, header: COMMON };
    const incremental = await startSession();
    incremental(texts);
    for (const { file, where, change, isUndone } of edits) {
      const lines = texts[file].split("\n");
      const index = where % lines.length;
      const edited = { ...texts, [file]: lines.with(index, change(lines[index])).join("\n") };
      expect(incremental(edited)).toEqual((await startSession())(edited));
      if (!isUndone) texts = edited;
    }
  });
  await fc.assert(property, fuzzing(12));
});
