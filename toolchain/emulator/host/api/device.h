// Errors, and the one device: its properties, limits and reset.
#pragma once
#include "../arrays.h"
#include "../modules.h"
#include "../properties.h"
#include "textures.h"

namespace warpwise::host {

inline unsigned deviceFlags = cudaDeviceMapHost;
inline cudaFuncCache cachePreference = cudaFuncCachePreferNone;

inline void requireDevice(int device) { require(device == 0, cudaErrorInvalidDevice); }

EXPORTED const char* CUDARTAPI cudaGetErrorName(cudaError_t error) { return errorText(THIS_CALL, error); }
EXPORTED const char* CUDARTAPI cudaGetErrorString(cudaError_t error) { return errorText(THIS_CALL, error); }

// Even a sticky error is cleared, until the next call meets it again.
API cudaPeekAtLastError() { EXPORT_THIS return lastError; }
API cudaGetLastError() { EXPORT_THIS return std::exchange(lastError, cudaSuccess); }

API cudaDriverGetVersion(int* version) { return answer(THIS_CALL, [&] { needed(version) = CUDART_VERSION; }); }
API cudaRuntimeGetVersion(int* version) { return answer(THIS_CALL, [&] { needed(version) = CUDART_VERSION; }); }
API cudaGetDeviceCount(int* count) { return answer(THIS_CALL, [&] { needed(count) = 1; }); }
API cudaGetDevice(int* device) { return answer(THIS_CALL, [&] { needed(device) = 0; }); }
API cudaSetDevice(int device) { return answer(THIS_CALL, [&] { requireDevice(device); }); }
API cudaChooseDevice(int* device, const cudaDeviceProp* wanted) { return answer(THIS_CALL, [&] { needed(wanted), needed(device) = 0; }); }
API cudaInitDevice(int device, unsigned, unsigned) { return answer(THIS_CALL, [&] { requireDevice(device); }); }
API cudaGetDeviceFlags(unsigned* flags) { return answer(THIS_CALL, [&] { needed(flags) = deviceFlags; }); }

API cudaSetDeviceFlags(unsigned flags) {
  return answer(THIS_CALL, [&] { require(!(flags & ~cudaDeviceMask)), deviceFlags = flags | cudaDeviceMapHost; });
}

API cudaSetValidDevices(int* devices, int count) {
  return answer(THIS_CALL, [&] { std::for_each(devices, devices + (devices ? count : 0), requireDevice); });
}

API cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return answer(THIS_CALL, [&] { needed(result), requireDevice(device), *result = properties(); });
}

API cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(THIS_CALL, [&] {
    requireDevice(device);
    require(attribute > 0 && attribute < cudaDevAttrMax);
    needed(value) = static_cast<int>(attributeValue(attribute));
  });
}

API cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return answer(THIS_CALL, [&] { requireDevice(device), require(id && length > 0), snprintf(id, length, "0000:00:00.0"); });
}

API cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return serve(THIS_CALL, [&] { require(limits.count(limit)), needed(value) = limits[limit]; });
}

API cudaDeviceSetLimit(cudaLimit limit, size_t value) { return serve(THIS_CALL, [&] { require(limits.count(limit)), limits[limit] = value; }); }

// Caches and banks change only how fast a GPU is.
API cudaDeviceGetCacheConfig(cudaFuncCache* preference) { return serve(THIS_CALL, [&] { needed(preference) = cachePreference; }); }
API cudaDeviceSetCacheConfig(cudaFuncCache preference) { return serve(THIS_CALL, [&] { cachePreference = preference; }); }
API cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) { return serve(THIS_CALL, [&] { needed(banks) = cudaSharedMemBankSizeFourByte; }); }
API cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return serve(THIS_CALL, [] {}); }
API cudaCtxResetPersistingL2Cache() { return serve(THIS_CALL, [] {}); }
API cudaProfilerStart() { return serve(THIS_CALL, [] {}); }
API cudaProfilerStop() { return serve(THIS_CALL, [] {}); }

API cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer(THIS_CALL, [&] { requireDevice(device), requireDevice(peer), needed(can) = 0; });
}

API cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return serve(THIS_CALL, [&] { requireDevice(peer), throw Refusal{cudaErrorPeerAccessUnsupported}; });
}

API cudaDeviceDisablePeerAccess(int peer) {
  return serve(THIS_CALL, [&] { requireDevice(peer), throw Refusal{cudaErrorPeerAccessNotEnabled}; });
}

API cudaDeviceSynchronize() {
  return serve(THIS_CALL, [] {
    refuseWhileCapturing([](const Capture&) { return true; }, cudaErrorStreamCaptureUnsupported);
    waitForAll();
  });
}

API cudaDeviceReset() {
  return answer(THIS_CALL, [] {
    const Clock all = Clock::upTo(nextSerial());
    awaitDone(all);
    learn(all);
    for (const auto& texture : textures) device::destroyTexture(texture.first);
    textures.clear(), arrays.all.clear(), mipmaps.all.clear(), streams.all.clear(), events.all.clear(), captures.clear();
    std::vector<Block*> live;
    for (auto& entry : blocks)
      if (!entry.second.isVariable() && !entry.second.allocation->isFreed) live.push_back(&entry.second);
    const StackId stack = journal.currentStack();
    for (Block* block : live) release(*block, stack);
    for (auto& entry : translations) device::reset(*entry.second.loaded);
    for (auto& entry : kernels) entry.second.dynamicSharedLimit.reset();
    limits = usualLimits();
    // After a kernel has failed, only a new process gets the device back.
    if (unseenFailure != cudaSuccess) stickyError = unseenFailure = cudaErrorDevicesUnavailable;
  });
}

#if CUDART_VERSION < 13000
API cudaThreadSynchronize() { EXPORT_THIS return cudaDeviceSynchronize(); }
API cudaThreadExit() { EXPORT_THIS return cudaDeviceReset(); }
#endif

}  // namespace warpwise::host
