// Built-in variables, qualifiers and types.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "../types";
import { constant, qualifier, type, variable } from "./entry";

export function languageEntries(): ReferenceEntry[] {
  return [
    variable(
      "const uint3 threadIdx",
      l10n.t("This thread's index within its block. A warp is 32 consecutive threads, with `x` changing fastest."),
      l10n.t(
        "Let `threadIdx.x` choose neighbouring addresses. It is unsigned: `threadIdx.x - 1` wraps round in thread 0.",
      ),
    ),
    variable(
      "const uint3 blockIdx",
      l10n.t("This block's index within the grid."),
      l10n.t(
        "Blocks run in any order. `blockIdx.x * blockDim.x` is computed in 32 bits, so cast to `size_t` first for huge arrays.",
      ),
    ),
    variable(
      "const dim3 blockDim",
      l10n.t("The number of threads in a block, along each axis."),
      l10n.t(
        "The product may be at most 1024, and `z` at most 64. It is no compile-time constant, so it cannot size an array.",
      ),
    ),
    variable(
      "const dim3 gridDim",
      l10n.t("The number of blocks in the grid, along each axis."),
      l10n.t("It counts blocks, not threads. `y` and `z` may be at most 65535."),
    ),
    variable(
      "const int warpSize",
      l10n.t("The number of threads in a warp: 32 on every NVIDIA GPU so far."),
      l10n.t("It is no compile-time constant, so it cannot size an array or be a template argument."),
    ),

    qualifier(
      "__global__",
      l10n.t("Marks a kernel: a function that runs on the GPU, launched with `<<<grid, block>>>`."),
      l10n.t(
        "It must return `void`. A launch returns at once, and reports failure only through `cudaGetLastError` or a later call.",
      ),
    ),
    qualifier(
      "__device__",
      l10n.t("Marks a function that only GPU code can call, or a variable in global memory."),
      l10n.t(
        "Host code reaches such a variable with `cudaMemcpyToSymbol`, not by its address. Calls across files need `-rdc=true`.",
      ),
    ),
    qualifier(
      "__host__",
      l10n.t("Marks a function for the CPU, which is the default. With `__device__`, it is compiled for both."),
      l10n.t("A function for both may call only functions for both, except under `#ifdef __CUDA_ARCH__`."),
    ),
    qualifier(
      "__shared__",
      l10n.t("Puts a variable in fast on-chip memory, with one copy for each block."),
      l10n.t(
        "It starts uninitialised, and needs a barrier between one thread's write and another's read. `extern __shared__` takes its size from the launch.",
      ),
    ),
    qualifier(
      "__constant__",
      l10n.t("Puts a variable in 64 KiB of cached memory that kernels can only read."),
      l10n.t("It is fast only when all lanes read one address; different addresses are served in turn."),
    ),
    qualifier(
      "__managed__",
      l10n.t("Makes a global variable that both host and device code can use."),
      l10n.t("Synchronise before the host touches it after a launch."),
    ),
    qualifier(
      "__restrict__",
      l10n.t(
        "Promises that nothing else reaches the data behind this pointer, so the compiler may cache and reorder loads.",
      ),
      l10n.t("Passing one buffer as both input and output breaks the promise, and gives wrong results with no error."),
    ),
    qualifier(
      "__forceinline__",
      l10n.t("Makes the compiler inline a device function."),
      l10n.t("Small device functions are inlined anyway. Forcing large ones raises register use and compile time."),
    ),
    qualifier(
      "__noinline__",
      l10n.t("Asks the compiler not to inline a device function."),
      l10n.t("A real call may need a stack frame in slow local memory."),
    ),
    qualifier(
      "__launch_bounds__(maxThreadsPerBlock, minBlocksPerMultiprocessor)",
      l10n.t(
        "Tells the compiler the largest block, and optionally how many blocks should fit on an SM, so that it can budget registers.",
      ),
      l10n.t("A launch with a larger block fails. Too tight a budget spills registers to local memory."),
    ),
    qualifier(
      "__grid_constant__",
      l10n.t("Lets all threads share one read-only copy of a kernel parameter, even when its address is taken."),
      l10n.t("The parameter must be `const` and not a reference. Needs sm_70 or newer."),
    ),
    qualifier(
      "__cluster_dims__(x, y, z)",
      l10n.t("Groups a kernel's blocks into clusters that can reach each other's shared memory."),
      l10n.t("Needs sm_90 or newer. The grid must be a multiple of the cluster, and only up to 8 blocks are portable."),
    ),
    qualifier(
      "__align__(bytes)",
      l10n.t("Aligns a type, so that a struct of 8 or 16 bytes loads in one instruction."),
      l10n.t("Casting a pointer to such a type does not align the address; a misaligned access stops the kernel."),
    ),
    constant(
      "__CUDA_ARCH__",
      l10n.t("The architecture being compiled for, such as 900 for sm_90. Defined only while device code is compiled."),
      l10n.t("Host code never sees it. Do not let a kernel's signature or a shared struct's layout depend on it."),
    ),

    type(
      "dim3",
      l10n.t("Three unsigned sizes, for a grid or a block. Those left out are 1."),
      l10n.t("`dim3 block = (16, 16);` uses the comma operator and means 16 × 1. Write `dim3 block(16, 16);`."),
    ),
    type(
      "float4",
      l10n.t("Four floats, `x`, `y`, `z` and `w`, that load or store in one instruction."),
      l10n.t("The address must be a multiple of 16, which a `float*` moved by one element is not."),
    ),
    type(
      "float3",
      l10n.t("Three floats, `x`, `y` and `z`."),
      l10n.t("It takes 12 bytes and three loads. `float4`, or three separate arrays, is often faster."),
    ),
    type(
      "cudaError_t",
      l10n.t("What a runtime call returns: `cudaSuccess`, or the cause of a failure."),
      l10n.t("A call may return the error of an earlier kernel. Set `CUDA_LAUNCH_BLOCKING=1` to find which."),
    ),
    type(
      "cudaStream_t",
      l10n.t("A queue of GPU work that runs in order. Different streams may overlap."),
      l10n.t("Work in the default stream waits for, and holds up, every stream not made with `cudaStreamNonBlocking`."),
    ),
    type(
      "cudaEvent_t",
      l10n.t("A marker in a stream, for timing or for making other work wait."),
      l10n.t("An event that was never recorded counts as complete, so waiting for it does nothing."),
    ),
    type(
      "cudaDeviceProp",
      l10n.t("A GPU's name, sizes and limits, filled in by `cudaGetDeviceProperties`."),
      l10n.t("CUDA 13 removed some fields, such as `clockRate`. Ask `cudaDeviceGetAttribute` for those."),
    ),

    constant(
      "cudaMemcpyHostToDevice",
      l10n.t("Copies from host memory to GPU memory."),
      l10n.t("The destination comes first, so the first argument is the device pointer."),
    ),
    constant(
      "cudaMemcpyDeviceToHost",
      l10n.t("Copies from GPU memory to host memory."),
      l10n.t("The destination comes first, so the first argument is the host pointer."),
    ),
    constant(
      "cudaMemcpyDeviceToDevice",
      l10n.t("Copies within GPU memory."),
      l10n.t("Even `cudaMemcpy` returns before such a copy ends, so a host timer does not measure it."),
    ),
    constant(
      "cudaMemcpyDefault",
      l10n.t("Lets the runtime infer the direction from the two pointers."),
      l10n.t("Swapped arguments are then no error: the copy just goes the wrong way."),
    ),
  ];
}
