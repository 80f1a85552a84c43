// Which function frees what each allocates.
import type { Allocator, Deallocator, Residence } from "../host/buffers";

export const FREE: Deallocator = { name: "free", isForGpu: false };
export const DELETE: Deallocator = { name: "delete", isForGpu: false };
const CUDA_FREE: Deallocator = { name: "cudaFree", isForGpu: true };
export const CUDA_FREE_ASYNC: Deallocator = { name: "cudaFreeAsync", isForGpu: true };
const CUDA_FREE_HOST: Deallocator = { name: "cudaFreeHost", isForGpu: true };

export const CUDA_DEALLOCATORS: readonly Deallocator[] = [CUDA_FREE, CUDA_FREE_ASYNC, CUDA_FREE_HOST];

export interface CudaAllocator extends Allocator {
  readonly residence: Residence;
}

function cuda(name: string, residence: Residence, isPooled = false): CudaAllocator {
  const onDevice = isPooled ? [CUDA_FREE_ASYNC, CUDA_FREE] : [CUDA_FREE, CUDA_FREE_ASYNC];
  return {
    name,
    residence,
    isForGpu: true,
    isUninitialised: true,
    isPooled,
    freedBy: residence === "pinned" ? [CUDA_FREE_HOST] : onDevice,
  };
}

/** They take the address of a pointer, and a size. */
export const FLAT_ALLOCATORS: readonly CudaAllocator[] = [
  cuda("cudaMalloc", "device"),
  cuda("cudaMallocAsync", "device", true),
  cuda("cudaMallocFromPoolAsync", "device", true),
  cuda("cudaMallocManaged", "managed"),
  cuda("cudaMallocHost", "pinned"),
  cuda("cudaHostAlloc", "pinned"),
];
export const PITCHED_ALLOCATOR: CudaAllocator = cuda("cudaMallocPitch", "device");
export const VOLUME_ALLOCATOR: CudaAllocator = cuda("cudaMalloc3D", "device");

export const MALLOC: Allocator = { name: "malloc", isForGpu: false, isUninitialised: true, freedBy: [FREE, DELETE] };
export const CALLOC: Allocator = { ...MALLOC, name: "calloc", isUninitialised: false };
export const NEW: Allocator = { name: "new", isForGpu: false, freedBy: [DELETE, FREE] };
export const VECTOR: Allocator = { ...NEW, name: "std::vector", isContainer: true };
export const TENSOR_ALLOCATOR: Allocator = { ...VECTOR, name: "torch::empty", isUninitialised: true };

const ALLOCATORS = [...FLAT_ALLOCATORS, PITCHED_ALLOCATOR, VOLUME_ALLOCATOR, MALLOC, CALLOC, NEW];

export function allocatorNamed(name: string): Allocator | undefined {
  return ALLOCATORS.find((allocator) => allocator.name === name);
}

/** How the call that frees it is written. */
export function deallocatorFor(allocator: string): string {
  return allocator === NEW.name ? "delete[]" : (allocatorNamed(allocator) ?? MALLOC).freedBy[0]!.name;
}
