// The device that programs are told of: the limits of their architecture, with few multiprocessors.
#pragma once
#include <cstddef>

#include "blocks.h"

namespace warpwise::host {

inline u64 roundUp(u64 value, u64 step) { return (value + step - 1) / step * step; }

struct Architecture {
  int number, sharedKib, threads, blocks;
};

// What one multiprocessor holds, from each architecture on.
constexpr Architecture kArchitectures[] = {
    {0, 96, 2048, 32},   {75, 64, 1024, 16},  {80, 164, 2048, 32},  {86, 100, 1536, 16},
    {89, 100, 1536, 24}, {90, 228, 2048, 32}, {120, 100, 1536, 24},
};

struct Property {
  cudaDeviceAttr attribute;
  // Of its field in cudaDeviceProp; `bytes` is 0 where this toolkit has none.
  size_t offset, bytes;
  u64 value;
};

#define PROPERTY(attribute, field, value) \
  Property { cudaDevAttr##attribute, offsetof(cudaDeviceProp, field), sizeof(cudaDeviceProp::field), u64(value) }
#if CUDART_VERSION < 13000
#define DROPPED_IN_13 PROPERTY
#else
#define DROPPED_IN_13(attribute, field, value) Property{cudaDevAttr##attribute, 0, 0, value}
#endif

// Whatever is not listed is 0: the device lacks it.
inline std::vector<Property> listProperties() {
  const int number = atoi(environmentVariable("WARPWISE_EMULATOR_ARCHITECTURE").c_str());
  Architecture own = kArchitectures[0];
  for (const Architecture& each : kArchitectures)
    if (each.number <= number) own = each;
  const int reserved = number >= 80 ? 1024 : 0;
  return {
      PROPERTY(ComputeCapabilityMajor, major, number / 10),
      PROPERTY(ComputeCapabilityMinor, minor, number % 10),
      PROPERTY(MultiProcessorCount, multiProcessorCount, 4),
      PROPERTY(WarpSize, warpSize, 32),
      PROPERTY(MaxThreadsPerBlock, maxThreadsPerBlock, 1024),
      PROPERTY(MaxBlockDimX, maxThreadsDim[0], 1024),
      PROPERTY(MaxBlockDimY, maxThreadsDim[1], 1024),
      PROPERTY(MaxBlockDimZ, maxThreadsDim[2], 64),
      PROPERTY(MaxGridDimX, maxGridSize[0], 2147483647),
      PROPERTY(MaxGridDimY, maxGridSize[1], 65535),
      PROPERTY(MaxGridDimZ, maxGridSize[2], 65535),
      PROPERTY(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, own.threads),
      PROPERTY(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, own.blocks),
      PROPERTY(MaxRegistersPerBlock, regsPerBlock, 65536),
      PROPERTY(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, 65536),
      PROPERTY(MaxSharedMemoryPerBlock, sharedMemPerBlock, 48 * 1024),
      PROPERTY(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, own.sharedKib * 1024 - reserved),
      PROPERTY(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, own.sharedKib * 1024),
      PROPERTY(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, reserved),
      PROPERTY(TotalConstantMemory, totalConstMem, 65536),
      PROPERTY(MaxPitch, memPitch, 2147483647),
      PROPERTY(L2CacheSize, l2CacheSize, 4 << 20),
      PROPERTY(MaxPersistingL2CacheSize, persistingL2CacheMaxSize, 3 << 20),
      PROPERTY(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize, (128 << 20) - 4096),
      PROPERTY(GlobalMemoryBusWidth, memoryBusWidth, 128),
      PROPERTY(AsyncEngineCount, asyncEngineCount, 2),
      PROPERTY(ConcurrentKernels, concurrentKernels, 1),
      PROPERTY(UnifiedAddressing, unifiedAddressing, 1),
      PROPERTY(CanMapHostMemory, canMapHostMemory, 1),
      PROPERTY(ManagedMemory, managedMemory, 1),
      PROPERTY(ConcurrentManagedAccess, concurrentManagedAccess, 1),
      PROPERTY(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1),
      PROPERTY(CooperativeLaunch, cooperativeLaunch, 1),
      PROPERTY(StreamPrioritiesSupported, streamPrioritiesSupported, 1),
      PROPERTY(GlobalL1CacheSupported, globalL1CacheSupported, 1),
      PROPERTY(LocalL1CacheSupported, localL1CacheSupported, 1),
      PROPERTY(ComputePreemptionSupported, computePreemptionSupported, 1),
#if CUDART_VERSION >= 12000
      PROPERTY(HostRegisterSupported, hostRegisterSupported, 1),
      PROPERTY(MemoryPoolsSupported, memoryPoolsSupported, 1),
#else
      Property{cudaDevAttrHostRegisterSupported, 0, 0, 1},
      Property{cudaDevAttrMemoryPoolsSupported, 0, 0, 1},
#endif
      DROPPED_IN_13(ClockRate, clockRate, 1000000),
      DROPPED_IN_13(MemoryClockRate, memoryClockRate, 1000000),
      DROPPED_IN_13(GpuOverlap, deviceOverlap, 1),
      DROPPED_IN_13(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 2),
      DROPPED_IN_13(MaxTexture1DLinearWidth, maxTexture1DLinear, 1 << 28),
      PROPERTY(TextureAlignment, textureAlignment, 512),
      PROPERTY(TexturePitchAlignment, texturePitchAlignment, 32),
      PROPERTY(SurfaceAlignment, surfaceAlignment, 512),
      PROPERTY(MaxTexture1DWidth, maxTexture1D, 131072),
      PROPERTY(MaxTexture1DMipmappedWidth, maxTexture1DMipmap, 32768),
      PROPERTY(MaxTexture1DLayeredWidth, maxTexture1DLayered[0], 32768),
      PROPERTY(MaxTexture1DLayeredLayers, maxTexture1DLayered[1], 2048),
      PROPERTY(MaxTexture2DWidth, maxTexture2D[0], 131072),
      PROPERTY(MaxTexture2DHeight, maxTexture2D[1], 65536),
      PROPERTY(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0], 32768),
      PROPERTY(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1], 32768),
      PROPERTY(MaxTexture2DLinearWidth, maxTexture2DLinear[0], 131072),
      PROPERTY(MaxTexture2DLinearHeight, maxTexture2DLinear[1], 65000),
      PROPERTY(MaxTexture2DLinearPitch, maxTexture2DLinear[2], 2097120),
      PROPERTY(MaxTexture2DLayeredWidth, maxTexture2DLayered[0], 32768),
      PROPERTY(MaxTexture2DLayeredHeight, maxTexture2DLayered[1], 32768),
      PROPERTY(MaxTexture2DLayeredLayers, maxTexture2DLayered[2], 2048),
      PROPERTY(MaxTexture3DWidth, maxTexture3D[0], 16384),
      PROPERTY(MaxTexture3DHeight, maxTexture3D[1], 16384),
      PROPERTY(MaxTexture3DDepth, maxTexture3D[2], 16384),
      PROPERTY(MaxTextureCubemapWidth, maxTextureCubemap, 32768),
      PROPERTY(MaxSurface1DWidth, maxSurface1D, 32768),
      PROPERTY(MaxSurface2DWidth, maxSurface2D[0], 131072),
      PROPERTY(MaxSurface2DHeight, maxSurface2D[1], 65536),
      PROPERTY(MaxSurface3DWidth, maxSurface3D[0], 16384),
      PROPERTY(MaxSurface3DHeight, maxSurface3D[1], 16384),
      PROPERTY(MaxSurface3DDepth, maxSurface3D[2], 16384),
  };
}

inline u64 attributeValue(cudaDeviceAttr attribute) {
  static const auto& all = *new std::vector<Property>(listProperties());
  for (const Property& property : all)
    if (property.attribute == attribute) return property.value;
  return 0;
}

inline const cudaDeviceProp& properties() {
  static const cudaDeviceProp filled = [] {
    cudaDeviceProp device = {};
    snprintf(device.name, sizeof device.name, "Warpwise emulator (CPU)");
    device.totalGlobalMem = memoryLimit();
    // Every machine that nvcc runs on is little-endian.
    for (const Property& property : listProperties())
      memcpy(reinterpret_cast<char*>(&device) + property.offset, &property.value, property.bytes);
    return device;
  }();
  return filled;
}

inline std::map<int, size_t> usualLimits() {
  return {{cudaLimitStackSize, 1024},
          {cudaLimitPrintfFifoSize, 1 << 20},
          {cudaLimitMallocHeapSize, 8 << 20},
          {cudaLimitDevRuntimeSyncDepth, 2},
          {cudaLimitDevRuntimePendingLaunchCount, 2048},
          {cudaLimitMaxL2FetchGranularity, 64},
          {cudaLimitPersistingL2CacheSize, 0}};
}

inline std::map<int, size_t>& limits = *new std::map<int, size_t>(usualLimits());

}  // namespace warpwise::host
