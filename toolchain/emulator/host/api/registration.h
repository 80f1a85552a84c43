// What nvcc's generated code calls to make its kernels and variables known, and the way in for the stand-ins.
#pragma once
#include "../modules.h"

namespace warpwise::host {

// The handle is the wrapper itself, and a binary is looked into only once something in it is used.
inline const FatBinaryWrapper* binaryOf(void** handle) { return reinterpret_cast<const FatBinaryWrapper*>(handle); }

EXPORTED void** CUDARTAPI __cudaRegisterFatBinary(void* wrapper) { EXPORT_THIS return static_cast<void**>(wrapper); }
EXPORTED void CUDARTAPI __cudaRegisterFatBinaryEnd(void**) { EXPORT_THIS }
EXPORTED void CUDARTAPI __cudaUnregisterFatBinary(void**) { EXPORT_THIS }
EXPORTED char CUDARTAPI __cudaInitModule(void**) { EXPORT_THIS return 1; }

EXPORTED void CUDARTAPI __cudaRegisterFunction(void** handle, const char* function, char*, const char* symbol, int, uint3*, uint3*, dim3*, dim3*, int*) {
  EXPORT_THIS Hold hold;
  Kernel& kernel = kernels[function];
  if (!kernel.binary) kernel.binary = binaryOf(handle), kernel.symbol = symbol;
}

// A file that only declares a variable registers it too, with the same address.
EXPORTED void CUDARTAPI __cudaRegisterVar(void** handle, char* variable, char*, const char* symbol, int, size_t, int, int) {
  EXPORT_THIS Hold hold;
  symbols.emplace(variable, Symbol{binaryOf(handle), symbol});
}

// Host code reaches a __managed__ variable through this pointer.
EXPORTED void CUDARTAPI __cudaRegisterManagedVar(void** handle, void** pointer, char*, const char* symbol, int, size_t, int, int) {
  EXPORT_THIS Hold hold;
  const device::Allocation* variable = device::findVariable(*translationOf(binaryOf(handle), symbol).loaded, symbol);
  if (!variable) notEmulated(symbol);
  *pointer = variable->data;
  symbols.emplace(*pointer, Symbol{binaryOf(handle), symbol});
}

// A stand-in (build/stand-ins.ts) asks here for the function that it stands for. One that we lack ends the run.
EXPORTED void* warpwiseFunction(const char* imported) {
  EXPORT_THIS std::string name = imported;
  const size_t suffix = std::min(name.rfind("_ptsz"), name.rfind("_ptds"));
  usesThreadStream = suffix != std::string::npos;
  name = name.substr(0, suffix);
  if (void* function = ownFunction(name.c_str())) return function;
  Hold hold;
  notEmulated(name.substr(0, name.rfind("_v")));
}

}  // namespace warpwise::host
