// Making, freeing and copying CUDA arrays and mipmaps.
#pragma once
#include "../arrays.h"

namespace warpwise::host {

EXPORTED cudaChannelFormatDesc CUDARTAPI cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  EXPORT_THIS return {x, y, z, w, kind};
}

API cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height, unsigned flags) {
  return serve(THIS_CALL, [&] { needed(array), *array = makeArray(needed(format), {width, height, 0}, flags); });
}

API cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  return serve(THIS_CALL, [&] { needed(array), *array = makeArray(needed(format), extent, flags); });
}

API cudaFreeArray(cudaArray_t array) {
  return serve(THIS_CALL, [&] {
    if (array) refuseUnsafeCall(), waitForAll(), freeArray(array);
  });
}

API cudaMallocMipmappedArray(cudaMipmappedArray_t* result, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned levels, unsigned flags) {
  return serve(THIS_CALL, [&] {
    needed(result);
    const auto mipmap = std::make_shared<Mipmap>();
    const auto halve = [](size_t& side) { return side > 1 && (side /= 2, true); };
    const bool hasSlices = !(flags & (cudaArrayLayered | cudaArrayCubemap));
    for (bool hasShrunk = true; hasShrunk && mipmap->levels.size() < std::max(levels, 1u);) {
      mipmap->levels.push_back(makeArray(needed(format), extent, flags));
      hasShrunk = halve(extent.width) + halve(extent.height) + (hasSlices && halve(extent.depth)) > 0;
    }
    *result = const_cast<cudaMipmappedArray_t>(mipmaps.add(mipmap));
  });
}

API cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  return serve(THIS_CALL, [&] { require(level < mipmaps[mipmap].levels.size()), needed(array) = mipmaps[mipmap].levels[level]; });
}

API cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return serve(THIS_CALL, [&] {
    if (!mipmap) return;
    waitForAll();
    for (const cudaArray_t level : mipmaps[mipmap].levels) freeArray(level);
    mipmaps.remove(mipmap);
  });
}

API cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return serve(THIS_CALL, [&] { give(format, arrays[array].format), give(extent, arrays[array].extent), give(flags, arrays[array].flags); });
}

API cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return serve(THIS_CALL, [&] { needed(format) = arrays[array].format; });
}

inline Copy intoArray(const Pitched& part, const Pitched& from, const Box& box, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection);
  return {part, from, box, kind};
}

inline Copy outOfArray(const Pitched& to, const Pitched& part, const Box& box, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection);
  return {to, part, box, kind};
}

API cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  const Box box{width, height};
  return serve(THIS_CALL, [&] { copyNow(intoArray(partOf(to, {x, y, 0}, box), linear(from, pitch), box, kind)); });
}

API cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  const Box box{width, height};
  return serve(THIS_CALL, [&] { copyLater(intoArray(partOf(to, {x, y, 0}, box), linear(from, pitch), box, kind), stream); });
}

API cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  const Box box{width, height};
  return serve(THIS_CALL, [&] { copyNow(outOfArray(linear(to, pitch), partOf(from, {x, y, 0}, box), box, kind)); });
}

API cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  const Box box{width, height};
  return serve(THIS_CALL, [&] { copyLater(outOfArray(linear(to, pitch), partOf(from, {x, y, 0}, box), box, kind), stream); });
}

API cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY, size_t width, size_t height, cudaMemcpyKind kind) {
  const Box box{width, height};
  return serve(THIS_CALL, [&] { copyNow(intoArray(partOf(to, {toX, toY, 0}, box), partOf(from, {fromX, fromY, 0}, box), box, kind)); });
}

API cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow(intoArray(flatPartOf(to, x, y), linear(from), {bytes}, kind)); });
}

API cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater(intoArray(flatPartOf(to, x, y), linear(from), {bytes}, kind), stream); });
}

API cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow(outOfArray(linear(to), flatPartOf(from, x, y), {bytes}, kind)); });
}

API cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(THIS_CALL, [&] { copyLater(outOfArray(linear(to), flatPartOf(from, x, y), {bytes}, kind), stream); });
}

API cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY, size_t bytes, cudaMemcpyKind kind) {
  return serve(THIS_CALL, [&] { copyNow(intoArray(flatPartOf(to, toX, toY), flatPartOf(from, fromX, fromY), {bytes}, kind)); });
}

}  // namespace warpwise::host
