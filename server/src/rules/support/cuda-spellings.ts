// The names of CUDA that are typed most, and which of them a word is a slip for.

/** How such a name is used: before `.x`, called, as a value, or before a declaration. */
export type Role = "vector" | "function" | "constant" | "qualifier";

export interface Spelling {
  readonly name: string;
  readonly role: Role;
  /** The slip is one of capitals or underscores alone. */
  readonly hasSameLetters: boolean;
}

const NAMES: Readonly<Record<Role, string>> = {
  vector: "threadIdx blockIdx blockDim gridDim",
  qualifier: "__global__ __device__ __shared__ __constant__",
  constant: `cudaMemcpyHostToDevice cudaMemcpyDeviceToHost cudaMemcpyDeviceToDevice cudaMemcpyHostToHost
    cudaMemcpyDefault cudaSuccess`,
  function: `__syncthreads __syncwarp __threadfence __shfl_sync __shfl_down_sync __shfl_up_sync __shfl_xor_sync
    __ballot_sync atomicAdd atomicSub atomicMax atomicMin atomicCAS atomicExch atomicAnd atomicInc atomicDec
    cudaMalloc cudaMallocManaged cudaMallocHost cudaMallocPitch cudaHostAlloc cudaFree cudaFreeHost cudaMemcpy
    cudaMemcpyAsync cudaMemcpyToSymbol cudaMemcpyFromSymbol cudaMemset cudaMemsetAsync cudaDeviceSynchronize
    cudaDeviceReset cudaGetLastError cudaPeekAtLastError cudaGetErrorString cudaGetDevice cudaSetDevice
    cudaGetDeviceCount cudaGetDeviceProperties cudaStreamCreate cudaStreamDestroy cudaStreamSynchronize
    cudaEventCreate cudaEventDestroy cudaEventRecord cudaEventSynchronize cudaEventElapsedTime`,
};

/** The toolkit's inner forms of those names, and names in another style, such as `cuda_malloc`, which are no slip. */
const OTHER_NAME = /^_+(?:cuda|[a-z]?atomic)|^(?!shfl|ballot|sync)[a-z]+_[a-z]/i;

function lettersOf(word: string): string {
  return word.replaceAll("_", "").toLowerCase();
}

const KNOWN = Object.entries(NAMES).flatMap(([role, names]) =>
  names.split(/\s+/).map((name) => ({ name, role: role as Role, letters: lettersOf(name) })),
);

/** What learners write by analogy, by its letters. */
const MISREMEMBERED: ReadonlyMap<string, string> = new Map([
  ["threadindex", "threadIdx"],
  ["blockindex", "blockIdx"],
  ["threaddim", "blockDim"],
  ["grididx", "blockIdx"],
]);

/** One slip leaves a name's head or its tail, which spares nearly all words the comparison. */
const ENDS = new Set(KNOWN.flatMap(({ letters }) => [letters.slice(0, 3), letters.slice(-3)]));

/** One letter more, fewer or other, or two neighbours swapped. */
function isOneSlipApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let [head, tail] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (head < shorter && a[head] === b[head]) head++;
  while (tail < shorter - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const differing = Math.max(a.length, b.length) - head - tail;
  return (
    differing <= 1 || (differing === 2 && a.length === b.length && a[head] === b[head + 1] && a[head + 1] === b[head])
  );
}

export function isBuiltInVector(word: string | undefined): boolean {
  return KNOWN.some(({ name, role }) => role === "vector" && name === word);
}

/** Undefined for a real name, and where two are equally near. */
export function spellingMeantBy(word: string): Spelling | undefined {
  if (word.length < 6) return undefined;
  const letters = lettersOf(word);
  if (!ENDS.has(letters.slice(0, 3)) && !ENDS.has(letters.slice(-3))) return undefined;
  const remembered = MISREMEMBERED.get(letters);
  if (remembered) return { name: remembered, role: "vector", hasSameLetters: false };
  const near = KNOWN.filter((known) => isOneSlipApart(letters, known.letters));
  if (near.length === 0 || near.some(({ name }) => name === word) || OTHER_NAME.test(word)) return undefined;
  const same = near.find((known) => known.letters === letters);
  const meant = same ?? (near.length === 1 ? near[0] : undefined);
  return meant && { name: meant.name, role: meant.role, hasSameLetters: meant === same };
}
