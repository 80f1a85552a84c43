// Memory that is allocated and freed in the order of a stream or a graph. Pools keep their settings, and cache nothing.
#pragma once
#include "memory.h"

namespace warpwise::host {

struct Pool {
  std::map<int, u64> attributes = {
      {cudaMemPoolReuseFollowEventDependencies, 1}, {cudaMemPoolReuseAllowOpportunistic, 1},
      {cudaMemPoolReuseAllowInternalDependencies, 1}, {cudaMemPoolAttrReleaseThreshold, 0}};
};

inline auto& pools = forever<Handles<cudaMemPool_t, Pool, cudaErrorInvalidValue>>();
inline const cudaMemPool_t defaultPool = pools.add();
inline cudaMemPool_t currentPool = defaultPool;

inline size_t attributeBytes(const Pool& pool, cudaMemPoolAttr attribute) {
  if (!pool.attributes.count(attribute)) notEmulated(std::string(currentCall) + " (cudaMemPoolAttr " + std::to_string(attribute) + ')');
  return attribute == cudaMemPoolAttrReleaseThreshold ? sizeof(u64) : sizeof(int);
}

// Every launch of the graph gets the same address, so the block lasts as long as any copy of this action.
inline Action allocationAction(void** result, u64 bytes) {
  require(bytes > 0);
  Block& block = allocateBlock(bytes, Memory::device);
  block.isOfGraph = true;
  needed(result) = block.pointer();
  const u64 id = block.allocation->id;
  const auto liveBlock = [id]() -> Block* {
    Block* found = blockWithId(id);
    return found && !found->allocation->isFreed ? found : nullptr;
  };
  const std::shared_ptr<void> lease(&block, [liveBlock](void*) {
    if (Block* found = liveBlock()) release(*found, journal.currentStack());
  });
  return {cudaGraphNodeTypeMemAlloc, [liveBlock, lease](const JobPointer&) {
            if (Block* found = liveBlock()) found->graphLease = lease;
          }};
}

inline Action freeAction(void* pointer) {
  blockToFree(pointer, {Memory::device});
  const auto free = [pointer](const JobPointer& job) {
    const Place place(pointer);
    if (!isStillThere(job, place)) return;
    Block& block = *place.block;
    addUse(block, {job, Operation::write, {{0, block.allocation->bytes, nullptr}}});
    if (block.isOfGraph) std::exchange(block.graphLease, nullptr);
    else release(block, job->action.stack);
  };
  return {cudaGraphNodeTypeMemFree, free, currentCall, journal.currentStack()};
}

inline void allocateInStream(void** result, u64 bytes, cudaStream_t handle) {
  Stream& stream = streamOf(handle);
  needed(result) = nullptr;
  if (bytes == 0) return;
  if (stream.capture) enqueue(stream, allocationAction(result, bytes));
  else *result = allocateBlock(bytes, Memory::device).pointer();
}

API cudaMallocAsync(void** result, size_t bytes, cudaStream_t stream) { return serve(THIS_CALL, [&] { allocateInStream(result, bytes, stream); }); }

API cudaMallocFromPoolAsync(void** result, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { pools[pool], allocateInStream(result, bytes, stream); });
}

API cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return serve(THIS_CALL, [&] {
    if (pointer) enqueue(streamOf(stream), freeAction(pointer));
  });
}

API cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) { return serve(THIS_CALL, [&] { require(device == 0), needed(pool) = defaultPool; }); }
API cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return serve(THIS_CALL, [&] { require(device == 0), needed(pool) = currentPool; }); }
API cudaDeviceSetMemPool(int device, cudaMemPool_t pool) { return serve(THIS_CALL, [&] { require(device == 0), pools[pool], currentPool = pool; }); }
API cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) { return serve(THIS_CALL, [&] { pools[pool]; }); }
API cudaDeviceGraphMemTrim(int device) { return serve(THIS_CALL, [&] { require(device == 0, cudaErrorInvalidDevice); }); }

API cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* wanted) {
  return serve(THIS_CALL, [&] {
    if (needed(wanted).location.type != cudaMemLocationTypeDevice) notEmulated("cudaMemPoolCreate (cudaMemLocationTypeHost)");
    needed(pool) = pools.add();
  });
}

API cudaMemPoolDestroy(cudaMemPool_t pool) {
  return serve(THIS_CALL, [&] {
    require(pool != defaultPool), pools.remove(pool);
    if (pool == currentPool) currentPool = defaultPool;
  });
}

API cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return serve(THIS_CALL, [&] {
    const size_t bytes = attributeBytes(pools[handle], attribute);
    memcpy(&pools[handle].attributes[attribute], &needed(static_cast<char*>(value)), bytes);
  });
}

API cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return serve(THIS_CALL, [&] {
    const size_t bytes = attributeBytes(pools[handle], attribute);
    memcpy(&needed(static_cast<char*>(value)), &pools[handle].attributes[attribute], bytes);
  });
}

}  // namespace warpwise::host
