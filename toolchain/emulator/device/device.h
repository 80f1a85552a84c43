// The emulated device, as the CUDA runtime sees it. Call it from one thread at a time.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "module.h"

namespace warpwise::device {

// Memory. `device` and `constant` addresses fault when the host touches them: their bytes are at `data`.
// `managed` and `pinned` blocks are whole pages of their own, and `data` is their address.
enum class Memory { device, constant, managed, pinned, registered, heap };

struct Allocation {
  u64 address, bytes;
  u8* data;
  Memory memory;
  // Counts from 1, and is never used again. Findings name an allocation by it.
  u64 id;
  bool isFreed;
  // Of a __device__, __constant__ or __managed__ variable; otherwise null.
  const char* name;
};

// Null where the machine has no room. It costs up to 2 bytes for each one, and 8 while a kernel reads and writes it.
Allocation* allocate(u64 bytes, Memory memory);
// Lets kernels reach memory that the program owns.
Allocation* adopt(void* host, u64 bytes);
// The record lasts, as `isFreed`, for at least the next 4096 releases. That of `registered` memory goes at once.
void release(Allocation* allocation);
// The allocation, freed or not, that holds `address` or has it in the unused space around it; otherwise null.
Allocation* allocationNear(u64 address);
bool isDeviceAddress(u64 address);

// Which bytes were ever written. Memory that the host can write always counts as written.
void markWritten(Allocation& allocation, u64 offset, u64 bytes);
void copyWritten(Allocation& to, u64 toOffset, const Allocation& from, u64 fromOffset, u64 bytes);

// Modules.
struct LoadedModule;
// Allocates the module's variables, with their first values. Null where the machine has no room.
LoadedModule* load(const Module& module);
// Gives the variables their first values again.
void reset(LoadedModule& module);
Allocation* findVariable(LoadedModule& module, const char* symbol);
const KernelCode* findKernel(const Module& module, const char* symbol);

// Textures and surfaces.
enum class Channel { signedInteger, unsignedInteger, floating };
// In the order of cudaTextureAddressMode.
enum class Addressing { wrap, clamp, mirror, border };

struct Image {
  // Of an allocation; an array is `device` memory too.
  u64 address;
  // Height and depth are 0 where there is no such axis. Depth counts the layers, or six faces for each cube.
  u64 width, height, depth;
  // Bytes from row to row. A slice or layer is `pitch * max(height, 1)` bytes.
  u64 pitch;
};

struct Texture {
  // One, or the levels of a mipmap.
  std::vector<Image> levels;
  Channel channel;
  u32 channelCount, channelBits;
  Addressing addressing[3];
  bool isLinearMemory, filtersLinearly, filtersLevelsLinearly, hasNormalisedCoordinates, readsNormalised, isSrgb;
  float border[4];
  float levelBias, minLevel, maxLevel;
};

// The handle is the cudaTextureObject_t or cudaSurfaceObject_t.
u64 createTexture(const Texture& texture);
bool destroyTexture(u64 handle);

// Launches. The caller has checked the configuration.
struct Launch {
  LoadedModule* module = nullptr;
  // The translation that holds `kernel`: the loaded one, or another of the same PTX.
  const Module* code = nullptr;
  const KernelCode* kernel = nullptr;
  Dim3 grid{1, 1, 1}, block{1, 1, 1};
  u32 dynamicSharedBytes = 0;
  // `kernel->parameterBytes` bytes, laid out as `kernel->parameters` says.
  const void* parameters = nullptr;
  bool isCooperative = false;
  // The most cores to use; 0 for all. Results and findings do not depend on it.
  u32 cores = 0;
  u64 heapBytes = 8 << 20;
  // Called on the launching thread, about five times a second. False stops the kernel.
  std::function<bool(u64 blocksDone)> onProgress;
  // Called when every thread waits for memory to change. Other launches may run meanwhile. False: nothing will, so it hangs.
  std::function<bool()> onStall;
};

// A failure's value is its cudaError_t, which is sticky.
enum class Ending {
  finished = 0,
  outOfMemory = 2,
  illegalAddress = 700,
  hung = 702,
  assertion = 710,
  misaligned = 716,
  trapped = 719,
  notEmulated = -1,
  stopped = -2,
};

// Bytes of an allocation, in whole 4-byte words, that one line touched in one way. A strided access gives many.
struct Touch {
  enum Kind { read, write, atomic };
  u64 allocation, begin, end;
  Kind kind;
  const Site* site;
};

struct Finding {
  // Its kind and line: the same in every launch.
  std::string key;
  // A `DeviceFinding` of device-records.ts.
  std::string json;
  u64 count;
  // The id of the allocation concerned, or 0.
  u64 allocation;
};

struct Outcome {
  Ending ending = Ending::finished;
  u64 blocksDone = 0;
  // The user's loop or barrier in which it was stopped, or null.
  const Site* stoppedAt = nullptr;
  // What printf wrote, for standard output, and what failed assertions wrote, for standard error.
  std::string output, errors;
  std::vector<Finding> findings;
  // Each an `AccessCount` of device-records.ts. Only a kernel's first launches, and a few later ones, have them.
  std::vector<std::string> counts;
  // Whether it made a volatile access, or a system-wide atomic, to memory that the host can reach.
  bool talksToHost = false;
  // Reads, then writes and atomics, for each allocation; each by offset.
  std::vector<Touch> touches;
};

Outcome run(const Launch& launch);

}  // namespace warpwise::device
