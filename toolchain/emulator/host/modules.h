// Finds the translation of each fat binary that the program registers (build/translations.ts makes them).
#pragma once
#include <optional>
#include <thread>

#include "blocks.h"

namespace warpwise::host {

struct Translation {
  // Holds the library "all", and one for each kernel that was left out of it and has been launched since.
  std::string folder;
  const Module* code = nullptr;
  device::LoadedModule* loaded = nullptr;
};

// What nvcc hands to __cudaRegisterFatBinary.
struct FatBinaryWrapper {
  int magic, version;
  const u8* data;
  // In version 2, the relocatable binaries that were linked, up to a null.
  const u8* const* parts;
};

struct Kernel {
  const FatBinaryWrapper* binary = nullptr;
  const char* symbol = nullptr;
  std::string name;
  Translation* translation = nullptr;
  // The description, and the library whose `code` can run.
  const KernelCode* code = nullptr;
  const Module* library = nullptr;
  std::optional<u64> dynamicSharedLimit;
  int carveout = -1;
};

struct Symbol {
  const FatBinaryWrapper* binary;
  const char* name;
};

// Both by their addresses on the host.
inline auto& kernels = forever<std::unordered_map<const void*, Kernel>>();
inline auto& symbols = forever<std::unordered_map<const void*, Symbol>>();
inline auto& translations = forever<std::map<std::string, Translation>>();

// As in build/fat-binaries.ts: the size, and FNV-1a of the bytes.
inline std::string identify(const u8* binary) {
  u64 bytes;
  memcpy(&bytes, binary + 8, sizeof bytes);
  u32 hash = 2166136261;
  for (u64 index = 0; index < bytes; index++) hash = (hash ^ binary[16 + index]) * 16777619;
  return std::to_string(bytes) + '-' + std::to_string(hash);
}

// Each binary that has a translation has a file in the run's folder, which names the translation's.
inline std::string folderOf(const u8* binary) {
  FILE* file = openFile(environmentVariable("WARPWISE_EMULATOR_FOLDER") + '/' + identify(binary) + ".binary");
  if (!file) return "";
  std::string folder(32768, '\0');
  folder.resize(fread(folder.data(), 1, folder.size(), file));
  fclose(file);
  return folder;
}

inline const Module* loadLibrary(const Translation& translation, const std::string& name) {
  void* entry = libraryFunction(translation.folder + '/' + name + WARPWISE_LIBRARY_SUFFIX, "warpwiseModule");
  return entry ? reinterpret_cast<const Module* (*)()>(entry)() : nullptr;
}

[[noreturn]] inline void giveUp(const std::string& detail) {
  journal.report("emulator-failed", journal.currentStack(), Record().text("detail", detail));
  endWithNoVerdict();
}

inline void load(Translation& translation) {
  translation.code = loadLibrary(translation, "all");
  if (!translation.code) giveUp(translation.folder);
  translation.loaded = device::load(*translation.code);
  if (!translation.loaded) giveUp("out of memory");
  for (u32 index = 0; index < translation.code->variableCount; index++)
    if (auto* allocation = device::findVariable(*translation.loaded, translation.code->variables[index].symbol)) track(allocation);
}

// `wanted` is what needs it. A library that was built elsewhere may hold machine code alone.
inline Translation& translationOf(const FatBinaryWrapper* binary, const std::string& wanted) {
  static auto& known = forever<std::unordered_map<const FatBinaryWrapper*, Translation*>>();
  if (known[binary]) return *known[binary];
  std::string folder = folderOf(binary->data);
  for (const u8* const* part = binary->parts; binary->version == 2 && folder.empty() && *part; part++) folder = folderOf(*part);
  if (folder.empty()) notEmulated(wanted.substr(0, wanted.find('(')) + " (SASS)");
  Translation& translation = translations[folder];
  translation.folder = folder;
  if (!translation.loaded) load(translation);
  return *(known[binary] = &translation);
}

inline Kernel& kernelOf(const void* function, cudaError_t unknown = cudaErrorInvalidDeviceFunction) {
  const auto found = kernels.find(function);
  require(found != kernels.end(), unknown);
  Kernel& kernel = found->second;
  if (kernel.code) return kernel;
  kernel.name = demangle(kernel.symbol);
  kernel.translation = &translationOf(kernel.binary, kernel.name);
  kernel.library = kernel.translation->code;
  kernel.code = device::findKernel(*kernel.library, kernel.symbol);
  require(kernel.code != nullptr, unknown);
  return kernel;
}

// A large module's kernels are translated one by one, when Warpwise reads that one is wanted.
inline void awaitCode(Kernel& kernel) {
  if (kernel.code->run) return;
  const Translation& translation = *kernel.translation;
  const std::string name = std::to_string(kernel.code - translation.code->kernels);
  Record wish = Record().text("kernel", kernel.name).text("symbol", kernel.symbol);
  wish.text("folder", translation.folder).text("library", name);
  while (!(kernel.library = loadLibrary(translation, name))) {
    if (!journal.announce(wish)) giveUp(kernel.name);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  kernel.code = device::findKernel(*kernel.library, kernel.symbol);
}

inline device::Allocation& variableOf(const void* address) {
  const auto found = symbols.find(address);
  if (found == symbols.end()) throw Refusal{cudaErrorInvalidSymbol, Record().text("problem", "not-a-symbol")};
  const Symbol& symbol = found->second;
  device::Allocation* allocation = device::findVariable(*translationOf(symbol.binary, symbol.name).loaded, symbol.name);
  require(allocation != nullptr, cudaErrorInvalidSymbol);
  return *allocation;
}

}  // namespace warpwise::host
