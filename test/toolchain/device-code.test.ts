// With the real nvcc.
import { beforeEach, expect, it } from "vitest";
import { deviceListing, kernelResources } from "../../toolchain/ptx/device-code";
import { listingLinesFor } from "../../toolchain/ptx/listing";
import { CUDA_12, folderWith, MACHINE_TOOLKIT, needs, NO_CUDA_12, NO_NVCC, realSystem } from "./real-machine";

const system = realSystem();
const SOURCE = `#include "twice.cuh"
namespace tiles { template <int N> __global__ void load(float* x) {
  __shared__ float tile[N];
  tile[threadIdx.x] = root(x[threadIdx.x]);
  __syncthreads();
  x[0] = tile[1];
} }
template __global__ void tiles::load<64>(float*);
template __global__ void tiles::load<128>(float*);
extern "C" __global__ void __launch_bounds__(1024, 2) spills(volatile float* x) {
  float kept[60];
  for (int i = 0; i < 60; i++) kept[i] = x[i];
  for (int i = 0; i < 60; i++) x[i] = kept[59 - i];
}
`;
const at = folderWith({
  "核 a.cu": SOURCE,
  "twice.cuh":
    "__device__ inline float inner(float v) { return __frsqrt_rn(v); }\n__device__ inline float root(float v) { return inner(v); }\n",
});
const request = { file: at("核 a.cu"), arch: "sm_90" };
const textFor = (listing, line: number) =>
  listingLinesFor(listing, line)
    .map((each) => listing.text.split("\n")[each - 1])
    .join("\n");

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

it("gives each kernel's figures under its source name, at its line", async () => {
  const { arch, kernels } = await kernelResources(system, request);
  expect(arch).toBe("sm_90");
  expect(kernels).toMatchObject([
    { name: "load", qualifiedName: "tiles::load", file: request.file, line: 2, sharedBytes: 512, spillStoreBytes: 0 },
    { name: "load", line: 2, sharedBytes: 256 },
    { name: "spills", line: 10, registers: 32, sharedBytes: 0 },
  ]);
  expect(kernels[2].spillStoreBytes).toBeGreaterThan(0);
});

it("links PTX to the source both ways, through inlined headers, from one compilation", async () => {
  await kernelResources(system, request);
  const compiles = [];
  const watched = {
    ...system,
    run: (each) => (each.args.includes("-fatbin") && compiles.push(each), system.run(each)),
  };
  const { listing } = await deviceListing(watched, request, "ptx");
  expect(compiles).toEqual([]);
  expect(textFor(listing, 4)).toMatch(/ld\.global[^]*rsqrt/);
  expect(listing.sourceLines[listing.text.split("\n").findIndex((line) => line.includes("bar.sync"))]).toBe(5);
  expect(listing.text).not.toMatch(/\.loc\s|\.debug_/);
});

it("links SASS to the source", async (context) => {
  const toolkit = MACHINE_TOOLKIT.tools.nvdisasm ? undefined : CUDA_12;
  if (toolkit)
    expect(await deviceListing(system, request, "sass")).toMatchObject({
      status: "refused",
      explanation: { cause: expect.stringContaining("nvdisasm") },
    });
  needs(context, MACHINE_TOOLKIT.tools.nvdisasm ?? toolkit, NO_CUDA_12);
  const { listing } = await deviceListing(system, { ...request, toolkit }, "sass");
  expect(textFor(listing, 4)).toMatch(/LDG[^]*MUFU\.RSQ/);
  expect(textFor(listing, 5)).toContain("BAR.SYNC");
});

it("takes the editor's text for a header, and reports its errors", async () => {
  const file = at("twice.cuh");
  const withText = (text: string) => kernelResources(system, { file, texts: { [file]: text } });
  const { kernels } = await withText("\n\nstatic __global__ void fresh() {}\nvoid use() { fresh<<<1, 1>>>(); }");
  expect(kernels).toMatchObject([{ name: "fresh", file, line: 3 }]);
  expect(await withText("__global__ void half_typed(")).toMatchObject({ status: "failed" });
});

it.for(["ptx", "sass"] as const)(
  "lists in %s a header's code alone, linked to its own lines",
  async (language, context) => {
    needs(context, language === "ptx" || MACHINE_TOOLKIT.tools.nvdisasm, "no nvdisasm in the toolkit");
    const { listing } = await deviceListing(system, { ...request, header: at("twice.cuh") }, language);
    expect(textFor(listing, 1)).toMatch(/rsq/i);
    expect(listing.text).toContain("load");
    expect(listing.text).not.toMatch(/entry spills|^spills:/m);
  },
);
