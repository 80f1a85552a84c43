// Allocating and freeing device, managed and host memory, and what a program may ask about a pointer.
#pragma once
#include "../checks/frees.h"
#include "../properties.h"
#include "../transfer.h"

namespace warpwise::host {

inline void allocateInto(void** result, u64 bytes, Memory memory, unsigned hostFlags = 0) {
  needed(result) = nullptr;
  refuseUnsafeCall();
  if (bytes == 0) return;
  Block& block = allocateBlock(bytes, memory);
  block.hostFlags = hostFlags;
  *result = block.pointer();
}

inline size_t allocateRows(void** result, u64 width, u64 rows) {
  const u64 pitch = roundUp(width, properties().textureAlignment);
  allocateInto(result, pitch < width || (rows && pitch > ~u64(0) / rows) ? ~u64(0) : pitch * rows, Memory::device);
  return pitch;
}

// Freeing waits for all work, so the block is looked up again afterwards: another thread may have run meanwhile.
inline void freeNow(void* pointer, std::initializer_list<Memory> memories, cudaError_t error = cudaErrorInvalidValue) {
  if (!pointer) return;
  refuseUnsafeCall();
  blockToFree(pointer, memories, error);
  waitForAll();
  Block& block = blockToFree(pointer, memories, error);
  if (block.isOfGraph) std::exchange(block.graphLease, nullptr);
  else release(block, journal.currentStack());
}

inline Block& hostBlockAt(const void* pointer) {
  const Place place(pointer);
  if (!place.isLive() || !place.block->hostCanReach())
    throw Refusal{cudaErrorInvalidValue, place.isPageable() ? problem("not-allocated", place) : Record()};
  return *place.block;
}

inline void requireManaged(const void* pointer, u64 bytes) {
  const Place place(pointer);
  checkRange(place, bytes);
  require(place.block && place.block->is(Memory::managed));
}

API cudaMalloc(void** result, size_t bytes) { return serve(THIS_CALL, [&] { allocateInto(result, bytes, Memory::device); }); }
API cudaMallocHost(void** result, size_t bytes) { return serve(THIS_CALL, [&] { allocateInto(result, bytes, Memory::pinned); }); }

API cudaHostAlloc(void** result, size_t bytes, unsigned flags) {
  constexpr unsigned kKnown = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  return serve(THIS_CALL, [&] { require(!(flags & ~kKnown)), allocateInto(result, bytes, Memory::pinned, flags); });
}

API cudaMallocManaged(void** result, size_t bytes, unsigned flags) {
  return serve(THIS_CALL, [&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocateInto(result, bytes, Memory::managed);
  });
}

API cudaMallocPitch(void** result, size_t* pitch, size_t width, size_t height) {
  return serve(THIS_CALL, [&] { needed(pitch), *pitch = allocateRows(result, width, height); });
}

API cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  return serve(THIS_CALL, [&] {
    needed(result) = {nullptr, 0, extent.width, extent.height};
    result->pitch = allocateRows(&result->ptr, extent.width, extent.height * extent.depth);
  });
}

API cudaFree(void* pointer) { return serve(THIS_CALL, [&] { freeNow(pointer, {Memory::device, Memory::managed}); }); }
API cudaFreeHost(void* pointer) { return serve(THIS_CALL, [&] { freeNow(pointer, {Memory::pinned}); }); }

API cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return serve(THIS_CALL, [&] {
    require(pointer && bytes > 0);
    for (const Place& end : {Place(pointer), Place(static_cast<char*>(pointer) + bytes - 1)})
      require(end.isPageable(), end.block && end.block->is(Memory::registered) ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue);
    device::Allocation* allocation = device::adopt(pointer, bytes);
    require(allocation != nullptr, cudaErrorMemoryAllocation);
    track(allocation, journal.currentStack()).hostFlags = flags;
  });
}

API cudaHostUnregister(void* pointer) {
  return serve(THIS_CALL, [&] { freeNow(&needed(static_cast<char*>(pointer)), {Memory::registered}, cudaErrorHostMemoryNotRegistered); });
}

API cudaHostGetDevicePointer(void** result, void* pointer, unsigned flags) {
  return serve(THIS_CALL, [&] { require(flags == 0), hostBlockAt(pointer), needed(result) = pointer; });
}

API cudaHostGetFlags(unsigned* flags, void* pointer) {
  return serve(THIS_CALL, [&] { needed(flags), *flags = hostBlockAt(pointer).hostFlags | cudaHostAllocMapped; });
}

API cudaMemGetInfo(size_t* unused, size_t* total) {
  return serve(THIS_CALL, [&] { give(unused, memoryLimit() - heldBytes), give(total, memoryLimit()); });
}

API cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return serve(THIS_CALL, [&] {
    const Place place(pointer);
    needed(result) = {};
    result->device = place.isLive() ? 0 : cudaInvalidDeviceId;
    if (place.isPageable()) result->hostPointer = const_cast<void*>(pointer);
    if (!place.isLive()) return;
    const Block& block = *place.block;
    result->type = block.isOnHost() ? cudaMemoryTypeHost : block.hostCanReach() ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
    result->devicePointer = const_cast<void*>(pointer);
    result->hostPointer = block.hostCanReach() ? result->devicePointer : nullptr;
  });
}

// Where managed memory lies changes only how fast a GPU is.
inline cudaError_t advise(const char* call, const void* pointer, size_t bytes, int device, cudaStream_t stream = nullptr) {
  return serve(call, [&] {
    streamOf(stream);
    require(device == 0 || device == cudaCpuDeviceId, cudaErrorInvalidDevice);
    requireManaged(pointer, bytes);
  });
}

#if CUDART_VERSION >= 12020
inline int deviceOf(cudaMemLocation location) { return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId; }
#endif

#if CUDART_VERSION >= 13000
API cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation to, unsigned, cudaStream_t stream) {
  return advise(THIS_CALL, pointer, bytes, deviceOf(to), stream);
}
API cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, cudaMemLocation) { return advise(THIS_CALL, pointer, bytes, 0); }
#else
API cudaMemPrefetchAsync(const void* pointer, size_t bytes, int to, cudaStream_t stream) { return advise(THIS_CALL, pointer, bytes, to, stream); }
API cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, int) { return advise(THIS_CALL, pointer, bytes, 0); }
#if CUDART_VERSION >= 12020
API cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation to, unsigned, cudaStream_t stream) {
  return advise(THIS_CALL, pointer, bytes, deviceOf(to), stream);
}
API cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise, cudaMemLocation) { return advise(THIS_CALL, pointer, bytes, 0); }
#endif
#endif

API cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned) { return advise(THIS_CALL, pointer, bytes, 0, stream); }

}  // namespace warpwise::host
