// Launching kernels, and what a program may ask or set about one.
#pragma once
#include "../launch.h"
#include "../streams.h"

namespace warpwise::host {

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};

// A stack, since a launch's arguments may hold another launch. Plain data, as a thread's last destructors may launch.
inline thread_local Configuration pushedConfigurations[16];
inline thread_local size_t pushedCount = 0;

inline void launch(const void* function, const Configuration& given, void** arguments, bool isCooperative = false) {
  Stream& stream = streamOf(given.stream);
  const cudaKernelNodeParams parameters{const_cast<void*>(function), given.grid, given.block, unsigned(given.sharedBytes), arguments, nullptr};
  enqueue(stream, kernelNode(parameters, given.sharedBytes, isCooperative));
}

EXPORTED unsigned CUDARTAPI __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  EXPORT_THIS pushedConfigurations[pushedCount++ % std::size(pushedConfigurations)] = {grid, block, sharedBytes, stream};
  return 0;
}

API __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
  if (pushedCount == 0) return serve(THIS_CALL, [] { throw Refusal{cudaErrorMissingConfiguration}; });
  const Configuration& pushed = pushedConfigurations[--pushedCount % std::size(pushedConfigurations)];
  *grid = pushed.grid, *block = pushed.block, *sharedBytes = pushed.sharedBytes;
  *static_cast<cudaStream_t*>(stream) = pushed.stream;
  return cudaSuccess;
}

API cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { launch(function, {grid, block, sharedBytes, stream}, arguments); });
}

API cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { launch(function, {grid, block, sharedBytes, stream}, arguments, true); });
}

// From CUDA 13, <<<>>> launches by a kernel's handle. Ours is the function's address.
API __cudaGetKernel(void** handle, const void* function) {
  EXPORT_THIS *handle = const_cast<void*>(function);
  return cudaSuccess;
}

API __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments, size_t sharedBytes, cudaStream_t stream) {
  EXPORT_THIS return serve("cudaLaunchKernel", [&] { launch(handle, {grid, block, sharedBytes, stream}, arguments); });
}

#if CUDART_VERSION >= 11080
// The other attributes let a GPU overlap or place work, which is never wrong to leave undone.
API cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* function, void** arguments) {
  return serve(THIS_CALL, [&] {
    bool isCooperative = false;
    for (unsigned index = 0; index < needed(given).numAttrs; index++) {
      const auto& [id, value] = std::pair(given->attrs[index].id, given->attrs[index].val);
      if (id == cudaLaunchAttributeCooperative) isCooperative = value.cooperative != 0;
      if (id == cudaLaunchAttributeProgrammaticEvent) notEmulated("cudaLaunchAttributeProgrammaticEvent");
      if (id == cudaLaunchAttributeClusterDimension && value.clusterDim.x * value.clusterDim.y * value.clusterDim.z > 1)
        notEmulated("cudaLaunchAttributeClusterDimension");
#if CUDART_VERSION >= 12030
      if (id == cudaLaunchAttributeLaunchCompletionEvent) notEmulated("cudaLaunchAttributeLaunchCompletionEvent");
#endif
    }
    launch(function, {given->gridDim, given->blockDim, given->dynamicSmemBytes, given->stream}, arguments, isCooperative);
  });
}
#endif

API cudaFuncGetAttributes(cudaFuncAttributes* result, const void* function) {
  // There is no machine code to count them in. With so many, registers never limit a block.
  constexpr int kRegisters = 32;
  return serve(THIS_CALL, [&] {
    const Kernel& kernel = kernelOf(function);
    needed(result) = {};
    result->sharedSizeBytes = kernel.code->staticSharedBytes;
    result->maxThreadsPerBlock = kernel.code->maxThreads ? int(kernel.code->maxThreads) : properties().maxThreadsPerBlock;
    result->numRegs = kRegisters;
    result->ptxVersion = result->binaryVersion = properties().major * 10 + properties().minor;
    result->maxDynamicSharedSizeBytes = static_cast<int>(mostDynamicShared(kernel));
    result->preferredShmemCarveout = kernel.carveout;
  });
}

API cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return serve(THIS_CALL, [&] {
    Kernel& kernel = kernelOf(function);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && u64(value) + kernel.code->staticSharedBytes <= properties().sharedMemPerBlockOptin);
      kernel.dynamicSharedLimit = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100);
      kernel.carveout = value;
    } else {
      notEmulated("cudaFuncSetAttribute (cudaFuncAttribute " + std::to_string(attribute) + ')');
    }
  });
}

API cudaFuncSetCacheConfig(const void* function, cudaFuncCache) { return serve(THIS_CALL, [&] { kernelOf(function); }); }
API cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig) { return serve(THIS_CALL, [&] { kernelOf(function); }); }
API cudaFuncGetName(const char** name, const void* function) { return serve(THIS_CALL, [&] { needed(name) = kernelOf(function).symbol; }); }

API cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* count, const void* function, int threads, size_t sharedBytes, unsigned) {
  return serve(THIS_CALL, [&] { require(threads > 0), needed(count) = blocksPerMultiprocessor(kernelOf(function), threads, sharedBytes); });
}

API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* count, const void* function, int threads, size_t sharedBytes) {
  return serve(THIS_CALL, [&] { require(threads > 0), needed(count) = blocksPerMultiprocessor(kernelOf(function), threads, sharedBytes); });
}

API cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* function, int count, int threads) {
  return serve(THIS_CALL, [&] {
    const Kernel& kernel = kernelOf(function);
    require(count > 0 && threads > 0 && blocksPerMultiprocessor(kernel, threads, 0) >= count);
    const u64 share = properties().sharedMemPerMultiprocessor / count / 128 * 128;
    needed(bytes) = std::min(mostDynamicShared(kernel), share - properties().reservedSharedMemPerBlock - kernel.code->staticSharedBytes);
  });
}

}  // namespace warpwise::host
