import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { lookUp, ownEntries } from "../../server/src/features/reference/lookup";
import { createToolkitReference } from "../../server/src/features/toolkit-reference";
import { compile, hasNvcc, includeFolder, NO_NVCC } from "../content/nvcc";

const own = [...ownEntries().values()];

describe("our own texts", () => {
  it("cover over 150 names, each with a signature and a pitfall", () => {
    expect(own.length).toBeGreaterThan(150);
    expect(
      own.filter((entry) => !entry.pitfall || !entry.summary || !entry.signatures[0].includes(entry.name)),
    ).toEqual([]);
  });

  it("give the signatures and error numbers that nvcc knows", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    const checks = own.map(({ kind, name, side, signatures: [signature] }, index) => {
      if (kind === "error") return `static_assert(${signature.replace("=", "==")});`;
      if (kind === "type") return `using Type${index} = ${name};`;
      if (kind !== "function") return "";
      const pointer = signature.replace(`${name}(`, "(*)(").replace(/ = \w+/g, "");
      const check = `${side === "host" ? "" : "__device__"} void check${index}() { using Exact = decltype(static_cast<${pointer}>(${name})); }`;
      return name === "cudaMemPrefetchAsync" ? `#if CUDART_VERSION >= 13000\n${check}\n#endif` : check;
    });
    const source = ["#include <cuda_fp16.h>", "using T = int;", ...checks].join("\n");
    expect(existsSync(await compile(source, ["-ptx", "-std=c++17", "-arch=sm_80"]))).toBe(true);
  });
});

describe("a toolkit's headers", () => {
  const RUNTIME = String.raw`
#define cudaSampleFlag 0x02 /**< Turns the sample on */
#define cudaSampleRenamed cudaSampleRenamed_v2
enum __device_builtin__ cudaSampleKind {
    /**
     * The sample was lost.
     */
    cudaErrorSampleLost = 7,
    cudaSampleSmall = 1, /**< A small one */
    cudaSampleLarge = 2
};
/**
 * \brief Takes a sample
 *
 * Writes it to \p *out, as ::cudaSampleKind says.
 *
 * \param out - Where it
 *   goes
 * \return ::cudaSuccess
 */
extern __host__ cudaError_t CUDARTAPI cudaSampleTake(int *out, enum cudaSampleKind kind __dv(0));
template <class T>
static __inline__ __host__ cudaError_t cudaSampleTake(T* out) { return ::cudaSampleHidden(out); }
extern __host__ cudaError_t CUDARTAPI cudaMalloc(void **changed);`;

  const sample = (asked: string[] = []) =>
    createToolkitReference(
      "include",
      (file) => (asked.push(file), file.endsWith("cuda_runtime_api.h") ? RUNTIME : undefined),
    );

  it("are read on first use, and once", () => {
    const asked: string[] = [];
    const toolkit = sample(asked);
    expect(asked).toEqual([]);
    toolkit.entries();
    toolkit.entries();
    expect(asked.filter((file) => file.endsWith("cuda_runtime_api.h"))).toHaveLength(1);
  });

  it("give functions, overloads, enumerators and flags, with their comments", () => {
    const entries = sample().entries();
    expect(Object.fromEntries([...entries.values()].map(({ name, summary }) => [name, summary]))).toEqual({
      cudaSampleFlag: "Turns the sample on",
      cudaErrorSampleLost: "The sample was lost.",
      cudaSampleSmall: "A small one",
      cudaSampleLarge: "",
      cudaSampleTake: "Takes a sample. Writes it to `*out`, as `cudaSampleKind` says.",
      cudaMalloc: "",
    });
    expect(entries.get("cudaSampleTake")).toMatchObject({
      signatures: [
        "cudaError_t cudaSampleTake(int *out, cudaSampleKind kind = 0)",
        "cudaError_t cudaSampleTake(T* out)",
      ],
      parameters: new Map([["out", "Where it goes"]]),
    });
  });

  it("lend the installed signature to our own text", () => {
    expect(lookUp("cudaMalloc", { toolkit: sample() })).toMatchObject({
      signatures: ["cudaError_t cudaMalloc(void **changed)"],
      pitfall: expect.stringContaining("bytes"),
    });
  });

  it("are understood in the installed toolkit", ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    const read = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
    const entries = createToolkitReference(includeFolder, read).entries();
    expect(
      own.filter(({ kind, name }) => /function|error/.test(kind) && !entries.has(name)).map(({ name }) => name),
    ).toEqual([]);
    expect(entries.get("cudaMalloc3D")).toMatchObject({ side: "host", summary: expect.stringContaining("Allocates") });
    expect(entries.get("__fsqrt_rd")).toMatchObject({ side: "device", signatures: ["float __fsqrt_rd(float x)"] });
    expect(entries.get("sinpif")).toMatchObject({ side: "both" });
    const garbled = [...entries.values()].filter(({ signatures }) => /_DECL|__dv|CUDARTAPI|\n/.test(signatures.join()));
    expect(garbled).toEqual([]);
  });
});
