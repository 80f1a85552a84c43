// Copies and fills, of linear and pitched memory and of variables.
#pragma once
#include "../arrays.h"
#include "../modules.h"

namespace warpwise::host {

inline Pitched partOfVariable(const void* symbol, u64 offset, cudaMemcpyKind kind, cudaMemcpyKind usual) {
  const u64 address = variableOf(symbol).address;
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  require(offset <= variableOf(symbol).bytes);
  return {address + offset};
}

inline Copy copyToVariable(const void* symbol, const void* from, u64 bytes, u64 offset, cudaMemcpyKind kind) {
  return {partOfVariable(symbol, offset, kind, cudaMemcpyHostToDevice), linear(from), {bytes}, kind};
}

inline Copy copyFromVariable(void* to, const void* symbol, u64 bytes, u64 offset, cudaMemcpyKind kind) {
  return {linear(to), partOfVariable(symbol, offset, kind, cudaMemcpyDeviceToHost), {bytes}, kind};
}

inline Copy peerCopy(void* to, int toDevice, const void* from, int fromDevice, u64 bytes) {
  require(toDevice == 0 && fromDevice == 0, cudaErrorInvalidDevice);
  return {linear(to), linear(from), {bytes}, cudaMemcpyDeviceToDevice};
}

API cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow({linear(to), linear(from), {bytes}, kind}); });
}

API cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater({linear(to), linear(from), {bytes}, kind}, stream); });
}

API cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow({linear(to, toPitch), linear(from, fromPitch), {width, height}, kind}); });
}

API cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater({linear(to, toPitch), linear(from, fromPitch), {width, height}, kind}, stream); });
}

API cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return serve(THIS_CALL, [&] { copyNow(copyOf(needed(copy))); }); }

API cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater(copyOf(needed(copy)), stream); });
}

API cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return serve(THIS_CALL, [&] { copyNow(peerCopy(to, toDevice, from, fromDevice, bytes)); });
}

API cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater(peerCopy(to, toDevice, from, fromDevice, bytes), stream); });
}

API cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow(copyToVariable(symbol, from, bytes, offset, kind)); });
}

API cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater(copyToVariable(symbol, from, bytes, offset, kind), stream); });
}

API cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow(copyFromVariable(to, symbol, bytes, offset, kind)); });
}

API cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater(copyFromVariable(to, symbol, bytes, offset, kind), stream); });
}

API cudaGetSymbolAddress(void** address, const void* symbol) {
  return serve(THIS_CALL, [&] { needed(address) = reinterpret_cast<void*>(variableOf(symbol).address); });
}

API cudaGetSymbolSize(size_t* bytes, const void* symbol) { return serve(THIS_CALL, [&] { needed(bytes) = variableOf(symbol).bytes; }); }

API cudaMemset(void* to, int value, size_t bytes) { return serve(THIS_CALL, [&] { fillNow({linear(to), {bytes}, u32(value)}); }); }

API cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { enqueue(streamOf(stream), fillAction({linear(to), {bytes}, u32(value)})); });
}

API cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return serve(THIS_CALL, [&] { fillNow({linear(to, pitch), {width, height}, u32(value)}); });
}

API cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { enqueue(streamOf(stream), fillAction({linear(to, pitch), {width, height}, u32(value)})); });
}

API cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return serve(THIS_CALL, [&] { fillNow({pitched(to), {extent.width, extent.height, extent.depth}, u32(value)}); });
}

API cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { enqueue(streamOf(stream), fillAction({pitched(to), {extent.width, extent.height, extent.depth}, u32(value)})); });
}

}  // namespace warpwise::host
