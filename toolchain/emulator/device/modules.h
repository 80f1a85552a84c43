// A module's variables, and what its kernels remember from launch to launch.
#pragma once
#include <unordered_map>

#include "arena.h"
#include "bits.h"

namespace warpwise::device {

struct KernelHistory {
  u64 launches = 0;
  // Its blocks once turned out to depend on their order, or to be at fault.
  bool needsOrder = false;
};

struct LoadedModule {
  const Module& module;
  // By variable; null for shared memory.
  std::vector<Buffer*> buffers;
  std::unordered_map<u32, KernelHistory> histories;
};

LoadedModule* load(const Module& module) {
  auto loaded = std::unique_ptr<LoadedModule>(new LoadedModule{module, std::vector<Buffer*>(module.variableCount), {}});
  for (u32 i = 0; i < module.variableCount; i++) {
    const Variable& variable = module.variables[i];
    if (variable.space == Space::shared) continue;
    const Memory memory = variable.isManaged ? Memory::managed : variable.space == Space::constant ? Memory::constant : Memory::device;
    Buffer* buffer = loaded->buffers[i] = arena().allocate(variable.bytes, memory);
    if (!buffer) return nullptr;
    buffer->name = variable.name;
    // A variable starts as zero, by the language's rules.
    buffer->written.reset(), buffer->hasGaps = false;
  }
  reset(*loaded);
  return loaded.release();
}

void reset(LoadedModule& loaded) {
  for (u32 i = 0; i < loaded.module.variableCount; i++) {
    const Variable& variable = loaded.module.variables[i];
    if (!loaded.buffers[i]) continue;
    u8* data = loaded.buffers[i]->data;
    std::memset(data, 0, variable.bytes);
    std::memcpy(data, variable.initial, variable.initialBytes);
    for (u32 r = 0; r < variable.relocationCount; r++) {
      const auto [offset, target] = variable.relocations[r];
      if (loaded.buffers[target]) poke(data + offset, peek<u64>(data + offset) + loaded.buffers[target]->address);
    }
  }
}

Allocation* findVariable(LoadedModule& loaded, const char* symbol) {
  for (u32 i = 0; i < loaded.module.variableCount; i++)
    if (std::strcmp(loaded.module.variables[i].symbol, symbol) == 0) return loaded.buffers[i];
  return nullptr;
}

const KernelCode* findKernel(const Module& module, const char* symbol) {
  for (u32 i = 0; i < module.kernelCount; i++)
    if (std::strcmp(module.kernels[i].symbol, symbol) == 0) return &module.kernels[i];
  return nullptr;
}

}  // namespace warpwise::device
