// CUDA arrays. Each is device memory with no gap between its rows.
#pragma once
#include "transfer.h"

namespace warpwise::host {

struct Array {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  device::Image image;
};

struct Mipmap {
  std::vector<cudaArray_t> levels;
};

inline auto& arrays = forever<Handles<cudaArray_const_t, Array>>();
inline auto& mipmaps = forever<Handles<cudaMipmappedArray_const_t, Mipmap>>();

inline u32 channelsOf(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone) notEmulated("cudaChannelFormatKind " + std::to_string(format.f));
  const u32 count = format.w ? 4 : format.z ? 3 : format.y ? 2 : 1;
  const bool areAlike = (count < 2 || format.y == format.x) && (count < 4 || (format.z == format.x && format.w == format.x));
  const bool hasWidth = format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require(count != 3 && areAlike && hasWidth && format.f != cudaChannelFormatKindNone, cudaErrorInvalidChannelDescriptor);
  return count;
}

inline u64 elementBytesOf(const cudaChannelFormatDesc& format) { return channelsOf(format) * format.x / 8; }

inline Box boxOf(const device::Image& image) { return {image.pitch, std::max<u64>(image.height, 1), std::max<u64>(image.depth, 1)}; }

inline cudaArray_t makeArray(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  constexpr size_t kLongestSide = 131072;
  refuseUnsafeCall();
  device::Image image{0, extent.width, extent.height, extent.depth, extent.width * elementBytesOf(format)};
  require(extent.width > 0 && std::max({extent.width, extent.height, extent.depth}) <= kLongestSide);
  require(extent.height > 0 || extent.depth == 0 || (flags & cudaArrayLayered));
  if (flags & cudaArrayCubemap) require(extent.width == extent.height && extent.depth > 0 && extent.depth % 6 == 0);
  Block& block = allocateBlock(boxOf(image).bytes(), Memory::device);
  block.isArray = true;
  image.address = block.allocation->address;
  return const_cast<cudaArray_t>(arrays.add(std::make_shared<Array>(Array{format, extent, flags, image})));
}

inline void freeArray(cudaArray_const_t handle) {
  const u64 address = arrays[handle].image.address;
  arrays.remove(handle);
  release(*Place(address).block, journal.currentStack());
}

// The part of an array that a copy of `box` uses. `at.x` is in bytes.
inline Pitched partOf(cudaArray_const_t handle, cudaPos at, const Box& box) {
  const device::Image& image = arrays[handle].image;
  const Box whole = boxOf(image);
  const auto fits = [](u64 start, u64 length, u64 size) { return start <= size && length <= size - start; };
  require(fits(at.x, box.width, whole.width) && fits(at.y, box.height, whole.height) && fits(at.z, box.depth, whole.depth));
  return pitched({reinterpret_cast<void*>(image.address), image.pitch, image.width, whole.height}, at);
}

// For the old calls, which run on from one row into the next.
inline Pitched flatPartOf(cudaArray_const_t handle, size_t x, size_t y) {
  const device::Image& image = arrays[handle].image;
  return {image.address + y * image.pitch + x};
}

// Where an array takes part, the width and its own x count elements.
inline Copy copyOf(const cudaMemcpy3DParms& given) {
  require(!given.srcArray != !given.srcPtr.ptr && !given.dstArray != !given.dstPtr.ptr);
  const cudaArray_t array = given.srcArray ? given.srcArray : given.dstArray;
  const u64 element = array ? elementBytesOf(arrays[array].format) : 1;
  const Box box{given.extent.width * element, given.extent.height, given.extent.depth};
  const auto side = [&](cudaArray_t own, const cudaPitchedPtr& memory, cudaPos at) {
    return own ? partOf(own, {at.x * element, at.y, at.z}, box) : pitched(memory, at);
  };
  return {side(given.dstArray, given.dstPtr, given.dstPos), side(given.srcArray, given.srcPtr, given.srcPos), box, given.kind};
}

}  // namespace warpwise::host
