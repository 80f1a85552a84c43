export function deallocatorFor(allocator: string): string {
  if (allocator === "cudaMallocHost" || allocator === "cudaHostAlloc") return "cudaFreeHost";
  if (allocator.endsWith("Async")) return "cudaFreeAsync";
  if (allocator.startsWith("cuda")) return "cudaFree";
  return allocator === "new" ? "delete[]" : "free";
}
