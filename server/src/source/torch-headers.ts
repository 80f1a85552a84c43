// PyTorch's headers. The analysis has models of what they declare, so they are not read even where they are at hand.
import { readInclude } from "./include";
import { lexUncached } from "./lexer";
import { readDefinition, type Macro } from "./macro";
import type { Token } from "./token";

const TORCH_HEADER = /^(torch|ATen(?!\/native)|c10)\/.*\.h$/;

const CASES = ["", "_FLOATING_TYPES", "_FLOATING_TYPES_AND_HALF", "_REDUCED_FLOATING_TYPES", "_INTEGRAL_TYPES"];

/** Those without which code does not parse, or lacks a value. */
const DEFINITIONS = [
  "C10_HOST __host__",
  "C10_DEVICE __device__",
  "C10_HOST_DEVICE __host__ __device__",
  "C10_ALWAYS_INLINE inline",
  "C10_RESTRICT __restrict__",
  "C10_WARP_SIZE 32",
  "C10_LIKELY(test) (test)",
  "C10_UNLIKELY(test) (test)",
  "C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)",
  "C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)",
  "CUDA_KERNEL_LOOP_TYPE(i, n, type) for (type i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)",
  "CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)",
  // The cases of a switch follow each other with nothing between. As a sum they are one argument.
  ...CASES.map((types) => `AT_DISPATCH_CASE${types}(...) + AT_DISPATCH_CASE${types}(__VA_ARGS__)`),
];

let macros: readonly Macro[] | undefined;

/** Undefined unless the `#include` names one of these headers. */
export function torchMacrosFor(operand: readonly Token[]): readonly Macro[] | undefined {
  if (!TORCH_HEADER.test(readInclude(operand)?.name ?? "")) return undefined;
  return (macros ??= DEFINITIONS.flatMap((text) => readDefinition(lexUncached({ path: "", text }).tokens) ?? []));
}
