// A launch's shape and shared memory must be within the device's limits, and the kernel's own.
#pragma once
#include "../modules.h"
#include "../properties.h"

namespace warpwise::host {

constexpr cudaError_t kBadShape = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

// An H100's. The emulated device claims few, so that programs which ask make small grids; a fixed grid may be larger.
constexpr u64 kMostMultiprocessors = 132;

inline bool fits(Dim3 shape, const int (&limits)[3]) {
  return shape.count() > 0 && shape.x <= u32(limits[0]) && shape.y <= u32(limits[1]) && shape.z <= u32(limits[2]);
}

inline u64 mostDynamicShared(const Kernel& kernel) {
  const u64 usual = properties().sharedMemPerBlock;
  return kernel.dynamicSharedLimit.value_or(usual - std::min<u64>(usual, kernel.code->staticSharedBytes));
}

// Registers are no limit here, since no machine code is made.
inline int blocksPerMultiprocessor(const Kernel& kernel, u64 threads, u64 dynamicShared) {
  const cudaDeviceProp& device = properties();
  if (threads > u64(device.maxThreadsPerBlock) || dynamicShared > mostDynamicShared(kernel)) return 0;
  const u64 shared = roundUp(kernel.code->staticSharedBytes + dynamicShared + device.reservedSharedMemPerBlock, 128);
  const u64 byThreads = device.maxThreadsPerMultiProcessor / roundUp(threads, device.warpSize);
  const u64 byShared = device.sharedMemPerMultiprocessor / std::max<u64>(shared, 1);
  return static_cast<int>(std::min<u64>({byThreads, byShared, u64(device.maxBlocksPerMultiProcessor)}));
}

inline void checkLaunch(const Kernel& kernel, Dim3 grid, Dim3 block, u64 dynamicShared, bool isCooperative) {
  const cudaDeviceProp& device = properties();
  const u64 shared = kernel.code->staticSharedBytes + dynamicShared;
  const auto refuse = [&](cudaError_t code, Record details = {}) {
    details.text("kernel", kernel.name).dim3("grid", extentsOf(grid)).dim3("block", extentsOf(block));
    throw Refusal{code, details.number("sharedBytes", shared), "failed-launch"};
  };
  if (!fits(grid, device.maxGridSize) || !fits(block, device.maxThreadsDim) || block.count() > u64(device.maxThreadsPerBlock))
    refuse(kBadShape);
  if (kernel.code->maxThreads && block.count() > kernel.code->maxThreads)
    refuse(cudaErrorInvalidValue, Record().number("maxThreads", kernel.code->maxThreads));
  if (dynamicShared > mostDynamicShared(kernel) || kernel.code->staticSharedBytes > device.sharedMemPerBlock)
    refuse(cudaErrorInvalidValue);
  if (isCooperative && grid.count() > kMostMultiprocessors * blocksPerMultiprocessor(kernel, block.count(), dynamicShared))
    refuse(cudaErrorCooperativeLaunchTooLarge);
}

}  // namespace warpwise::host
