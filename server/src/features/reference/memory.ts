// The runtime's calls that allocate, copy and free.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "../types";
import { hostFunction } from "./entry";

export function memoryEntries(): ReferenceEntry[] {
  return [
    hostFunction(
      "cudaError_t cudaMalloc(void** devPtr, size_t size)",
      l10n.t("Allocates GPU memory, without clearing it. Free it with `cudaFree`."),
      l10n.t("`size` is in bytes, not elements. Host code must not read or write through the pointer."),
    ),
    hostFunction(
      "cudaError_t cudaFree(void* devPtr)",
      l10n.t("Frees GPU or managed memory. A null pointer is ignored."),
      l10n.t("It may wait for all work on the GPU, so keep it out of loops. Pinned memory needs `cudaFreeHost`."),
    ),
    hostFunction(
      "cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags = cudaMemAttachGlobal)",
      l10n.t("Allocates memory that both host and GPU can use. Free it with `cudaFree`."),
      l10n.t(
        "Synchronise before the host reads a kernel's results. Pages move on first touch, which slows the first kernel.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaMallocHost(void** ptr, size_t size)",
      l10n.t("Allocates pinned host memory, which copies faster and lets copies overlap other work."),
      l10n.t("Free it with `cudaFreeHost`, never `free` or `delete`. Pinning too much starves the system."),
    ),
    hostFunction(
      "cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags)",
      l10n.t("Allocates pinned host memory, with options. Free it with `cudaFreeHost`."),
      l10n.t("The CPU reads `cudaHostAllocWriteCombined` memory very slowly."),
    ),
    hostFunction(
      "cudaError_t cudaFreeHost(void* ptr)",
      l10n.t("Frees pinned memory from `cudaMallocHost` or `cudaHostAlloc`."),
      l10n.t("It is not for memory from `malloc`, `new` or `cudaMalloc`."),
    ),
    hostFunction(
      "cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags)",
      l10n.t("Pins host memory that is already allocated."),
      l10n.t(
        "Pinning is slow, so it pays only over several copies. Unregister before the memory is freed or a vector grows.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaHostUnregister(void* ptr)",
      l10n.t("Undoes `cudaHostRegister`."),
      l10n.t("It needs the very pointer that was registered, and does not free the memory."),
    ),
    hostFunction(
      "cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned flags)",
      l10n.t("Gives the address at which kernels reach mapped, pinned host memory."),
      l10n.t("On a discrete GPU every access crosses the bus, so it suits data that is read once. `flags` must be 0."),
    ),
    hostFunction(
      "cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height)",
      l10n.t("Allocates a 2D array whose rows are padded to start on aligned addresses."),
      l10n.t("`width` and `pitch` are in bytes. A row starts at `(char*)p + row * pitch`."),
    ),
    hostFunction(
      "cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream)",
      l10n.t("Allocates GPU memory from a pool, in stream order."),
      l10n.t("Another stream may use the memory only after waiting for this one."),
    ),
    hostFunction(
      "cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream)",
      l10n.t("Returns memory to its pool once the stream gets there."),
      l10n.t("It does not wait for other streams that still use the memory."),
    ),

    hostFunction(
      "cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind)",
      l10n.t("Copies memory, after earlier work in the default stream has ended."),
      l10n.t(
        "The destination comes first and `count` is in bytes. An error from it often belongs to the kernel before.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind, cudaStream_t stream = 0)",
      l10n.t("Queues a copy in a stream."),
      l10n.t(
        "It overlaps other work only with pinned host memory. Synchronise before reading `dst` or changing `src`.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height, cudaMemcpyKind kind)",
      l10n.t("Copies a rectangle between arrays whose rows may have different lengths."),
      l10n.t("`width` and both pitches are in bytes. It cannot copy an array of row pointers."),
    ),
    hostFunction(
      "cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* src, size_t count, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice)",
      l10n.t("Copies into a `__constant__` or `__device__` variable."),
      l10n.t("Pass the variable itself, not its address or its name in quotes."),
    ),
    hostFunction(
      "cudaError_t cudaMemcpyFromSymbol(void* dst, const T& symbol, size_t count, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost)",
      l10n.t("Copies out of a `__constant__` or `__device__` variable."),
      l10n.t("Pass the variable itself, not its address or its name in quotes."),
    ),
    hostFunction(
      "cudaError_t cudaGetSymbolAddress(void** devPtr, const T& symbol)",
      l10n.t("Gives the GPU address of a `__device__` variable, to pass to a kernel or a copy."),
      l10n.t("In host code, `&variable` is not that address."),
    ),
    hostFunction(
      "cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count)",
      l10n.t("Copies from one GPU to another."),
      l10n.t("Without `cudaDeviceEnablePeerAccess`, it goes the slow way, through host memory."),
    ),
    hostFunction(
      "cudaError_t cudaMemset(void* devPtr, int value, size_t count)",
      l10n.t("Sets every byte of a range of GPU memory to one value."),
      l10n.t("It sets bytes, not elements: a value of 1 makes each `int` 16843009."),
    ),
    hostFunction(
      "cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream = 0)",
      l10n.t("Queues a `cudaMemset` in a stream."),
      l10n.t("It sets bytes, not elements: a value of 1 makes each `int` 16843009."),
    ),
    hostFunction(
      "cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location, unsigned flags, cudaStream_t stream = 0)",
      l10n.t("Moves managed memory ahead of its use, to spare a kernel the page faults."),
      l10n.t(
        "Before CUDA 13 it took a device number in place of `location` and `flags`. It fails on GPUs without `concurrentManagedAccess`, as on Windows.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaMemGetInfo(size_t* free, size_t* total)",
      l10n.t("Gives the current GPU's free and total memory, in bytes."),
      l10n.t("Other processes share the GPU, and allocating all that is free may still fail."),
    ),
  ];
}
