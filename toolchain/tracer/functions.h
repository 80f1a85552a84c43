// What each CUDA function means to the tracer. It goes by names, which hold across CUPTI's versions.
#pragma once
#include <cupti.h>

#include <initializer_list>
#include <string>

#include "allocations.h"

namespace warpwise {

enum class Role { startup, allocation, free, launch, copy, memset, wait, other };

inline const char* nameOf(Role role) {
  const char* names[] = {"startup", "allocation", "free", "launch", "copy", "memset", "wait", "other"};
  return names[static_cast<int>(role)];
}

// How a function's parameters are laid out, where the tracer reads them.
enum class Layout { unread, linear, pitched, volume, array, array3d, handle, runtimeLaunch, configuredLaunch, driverLaunch };

struct Function {
  std::string name;
  bool isWatched = false;
  Role role = Role::other;
  Layout layout = Layout::unread;
  Memory memory = Memory::device;
  bool launchesKernel = false;
  bool mayWait = false;  // the GPU's work may be known to be done when it returns
  bool waitsForDevice = false;
  bool freesAll = false;
  bool repeatsErrors = false;
};

// `callbackName` is such as cudaMemcpyAsync_ptsz_v7000.
inline Function classify(const std::string& callbackName, bool isRuntime) {
  Function function;
  const bool isInternal = callbackName.compare(0, 2, "__") == 0;
  const size_t first = isInternal ? 2 : 0;
  const std::string name = function.name = callbackName.substr(first, callbackName.find('_', first) - first);
  const auto is = [&](std::initializer_list<const char*> names) {
    for (const char* candidate : names)
      if (name == candidate) return true;
    return false;
  };
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  const auto set = [&](Role role, Layout layout = Layout::unread, Memory memory = Memory::device) {
    function.role = role;
    function.layout = layout;
    function.memory = memory;
  };

  if (is({"cudaMalloc", "cudaMallocAsync", "cudaMallocFromPoolAsync", "cuMemAlloc", "cuMemAllocAsync", "cuMemAllocFromPoolAsync"}))
    set(Role::allocation, Layout::linear);
  else if (is({"cudaMallocManaged", "cuMemAllocManaged"})) set(Role::allocation, Layout::linear, Memory::managed);
  else if (is({"cudaMallocHost", "cudaHostAlloc", "cuMemAllocHost", "cuMemHostAlloc"}))
    set(Role::allocation, Layout::linear, Memory::pinned);
  else if (is({"cudaMallocPitch", "cuMemAllocPitch"})) set(Role::allocation, Layout::pitched);
  else if (is({"cudaMalloc3D"})) set(Role::allocation, Layout::volume);
  else if (is({"cudaMallocArray"})) set(Role::allocation, Layout::array);
  else if (is({"cudaMalloc3DArray"})) set(Role::allocation, Layout::array3d);
  else if (is({"cudaHostRegister", "cudaMallocMipmappedArray"})) set(Role::allocation);
  else if (is({"cudaFree", "cudaFreeHost", "cudaFreeAsync", "cudaFreeArray", "cuMemFree", "cuMemFreeHost", "cuMemFreeAsync"}))
    set(Role::free, Layout::handle);
  else if (is({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"})) set(Role::launch, Layout::runtimeLaunch);
  else if (is({"cudaLaunchKernelExC"})) set(Role::launch, Layout::configuredLaunch);
  else if (is({"cuLaunchKernel", "cuLaunchCooperativeKernel"})) set(Role::launch, Layout::driverLaunch);
  else if (is({"cuLaunchKernelEx", "cudaGraphLaunch", "cuGraphLaunch"})) set(Role::launch);
  else if (has("Memcpy") && !has("Graph")) set(Role::copy);
  else if (has("Memset") && !has("Graph")) set(Role::memset);
  else if (has("Synchronize")) set(Role::wait);

  const bool isQuery = is({"cudaStreamQuery", "cudaEventQuery", "cuStreamQuery", "cuEventQuery"});
  function.launchesKernel = function.role == Role::launch && !has("Graph");
  function.freesAll = is({"cudaDeviceReset", "cudaThreadExit", "cuCtxDestroy", "cuDevicePrimaryCtxReset", "cuDevicePrimaryCtxRelease"});
  function.waitsForDevice = function.freesAll || is({"cudaDeviceSynchronize", "cudaThreadSynchronize", "cuCtxSynchronize"});
  // A captured launch never ran, so there is nothing to wait for.
  function.mayWait = function.waitsForDevice || isQuery || has("EndCapture") || function.role == Role::wait ||
                     function.role == Role::copy || function.role == Role::free;
  function.repeatsErrors = is({"cudaGetLastError", "cudaPeekAtLastError"});

  const bool returnsNoStatus = is({"cudaGetErrorString", "cudaGetErrorName", "cudaCreateChannelDesc"});
  // The runtime makes many driver calls of its own, some of which fail by design.
  function.isWatched = isRuntime ? !returnsNoStatus && (!isInternal || function.launchesKernel)
                                 : function.role != Role::other || function.mayWait || is({"cuCtxCreate"}) ||
                                       has("cuModuleLoad") || is({"cuModuleGetFunction"});
  return function;
}

struct Block {
  uint64_t address = 0, bytes = 0;
};

// The driver's functions take their parameters in the same order and sizes as the runtime's.
inline Block blockOf(Layout layout, const void* parameters, bool hasSucceeded) {
  const auto result = [&](const void* pointer) { return hasSucceeded && pointer ? *static_cast<const uint64_t*>(pointer) : 0; };
  const auto texelBytes = [](const cudaChannelFormatDesc* format) -> uint64_t {
    return format ? (format->x + format->y + format->z + format->w) / 8 : 0;
  };
  const auto orOne = [](size_t extent) -> uint64_t { return extent ? extent : 1; };
  switch (layout) {
    case Layout::linear: {
      const auto& call = *static_cast<const cudaMalloc_v3020_params*>(parameters);
      return {result(call.devPtr), call.size};
    }
    case Layout::pitched: {
      const auto& call = *static_cast<const cudaMallocPitch_v3020_params*>(parameters);
      return {result(call.devPtr), std::max<uint64_t>(result(call.pitch), call.width) * call.height};
    }
    case Layout::volume: {
      const auto& call = *static_cast<const cudaMalloc3D_v3020_params*>(parameters);
      const uint64_t pitch = hasSucceeded ? call.pitchedDevPtr->pitch : call.extent.width;
      return {result(call.pitchedDevPtr), pitch * call.extent.height * call.extent.depth};
    }
    case Layout::array: {
      const auto& call = *static_cast<const cudaMallocArray_v3020_params*>(parameters);
      return {result(call.array), texelBytes(call.desc) * call.width * orOne(call.height)};
    }
    case Layout::array3d: {
      const auto& call = *static_cast<const cudaMalloc3DArray_v3020_params*>(parameters);
      return {result(call.array), texelBytes(call.desc) * call.extent.width * orOne(call.extent.height) * orOne(call.extent.depth)};
    }
    case Layout::handle:
      return {*static_cast<const uint64_t*>(parameters), 0};
    default:
      return {};
  }
}

inline void describeLaunch(Layout layout, const void* parameters, Record& record) {
  const auto add = [&](dim3 grid, dim3 block, uint64_t sharedBytes) {
    record.dim3("grid", {grid.x, grid.y, grid.z}).dim3("block", {block.x, block.y, block.z}).number("sharedBytes", sharedBytes);
  };
  if (!parameters) return;
  if (layout == Layout::runtimeLaunch) {
    const auto& call = *static_cast<const cudaLaunchKernel_v7000_params*>(parameters);
    add(call.gridDim, call.blockDim, call.sharedMem);
#if CUDA_VERSION >= 11080
  } else if (layout == Layout::configuredLaunch) {
    const cudaLaunchConfig_t* config = static_cast<const cudaLaunchKernelExC_v11060_params*>(parameters)->config;
    if (config) add(config->gridDim, config->blockDim, config->dynamicSmemBytes);
#endif
  } else if (layout == Layout::driverLaunch) {
    const auto& call = *static_cast<const cuLaunchKernel_params*>(parameters);
    add({call.gridDimX, call.gridDimY, call.gridDimZ}, {call.blockDimX, call.blockDimY, call.blockDimZ}, call.sharedMemBytes);
  }
}

}  // namespace warpwise
