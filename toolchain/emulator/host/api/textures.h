// Texture and surface objects.
#pragma once
#include "../arrays.h"
#include "../properties.h"

namespace warpwise::host {

// What each object was made from.
inline auto& textures = forever<std::map<u64, std::pair<cudaResourceDesc, cudaTextureDesc>>>();

inline device::Image imageIn(const void* pointer, u64 width, u64 height, u64 pitch) {
  const Place place(pointer);
  checkRange(place, 1);
  if (!place.block) throw Refusal{cudaErrorInvalidValue, problem("not-allocated", place)};
  require(place.offset % properties().textureAlignment == 0);
  return {place.address, width, height, 0, pitch};
}

// Fills in the images, and gives their format.
inline cudaChannelFormatDesc takeResource(device::Texture& texture, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& memory = resource.res.linear;
    texture.levels = {imageIn(memory.devPtr, memory.sizeInBytes / elementBytesOf(memory.desc), 0, memory.sizeInBytes)};
    texture.isLinearMemory = true;
    return memory.desc;
  }
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& memory = resource.res.pitch2D;
    require(memory.pitchInBytes % properties().texturePitchAlignment == 0 && memory.width * elementBytesOf(memory.desc) <= memory.pitchInBytes);
    texture.levels = {imageIn(memory.devPtr, memory.width, memory.height, memory.pitchInBytes)};
    return memory.desc;
  }
  require(resource.resType == cudaResourceTypeArray || resource.resType == cudaResourceTypeMipmappedArray);
  const auto levels = resource.resType == cudaResourceTypeArray ? std::vector<cudaArray_t>{resource.res.array.array}
                                                                : mipmaps[resource.res.mipmap.mipmap].levels;
  for (const cudaArray_t level : levels) texture.levels.push_back(arrays[level].image);
  return arrays[levels.front()].format;
}

inline u64 makeTexture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  device::Texture texture{};
  const cudaChannelFormatDesc format = takeResource(texture, resource);
  texture.channel = static_cast<device::Channel>(format.f);
  texture.channelCount = channelsOf(format);
  texture.channelBits = format.x;
  for (int axis = 0; axis < 3; axis++) texture.addressing[axis] = static_cast<device::Addressing>(sampling.addressMode[axis]);
  texture.filtersLinearly = sampling.filterMode == cudaFilterModeLinear;
  texture.filtersLevelsLinearly = sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.hasNormalisedCoordinates = sampling.normalizedCoords != 0;
  texture.readsNormalised = sampling.readMode == cudaReadModeNormalizedFloat;
  texture.isSrgb = sampling.sRGB != 0;
  std::copy_n(sampling.borderColor, 4, texture.border);
  texture.levelBias = sampling.mipmapLevelBias;
  texture.minLevel = sampling.minMipmapLevelClamp;
  texture.maxLevel = sampling.maxMipmapLevelClamp;
  const bool isFloating = format.f == cudaChannelFormatKindFloat;
  require(!texture.readsNormalised || format.x < 32, cudaErrorInvalidNormSetting);
  require(!texture.filtersLinearly || isFloating || texture.readsNormalised, cudaErrorInvalidFilterSetting);
  const u64 handle = device::createTexture(texture);
  textures[handle] = {resource, sampling};
  return handle;
}

inline const std::pair<cudaResourceDesc, cudaTextureDesc>& textureOf(u64 handle) {
  require(textures.count(handle));
  return textures[handle];
}

inline void destroyTexture(u64 handle) {
  if (handle) require(textures.erase(handle) && device::destroyTexture(handle));
}

API cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource, const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return serve(THIS_CALL, [&] {
    if (view) notEmulated("cudaResourceViewDesc");
    needed(texture), *texture = makeTexture(needed(resource), needed(sampling));
  });
}

API cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return serve(THIS_CALL, [&] { needed(surface), require(needed(resource).resType == cudaResourceTypeArray), *surface = makeTexture(*resource, {}); });
}

API cudaDestroyTextureObject(cudaTextureObject_t texture) { return serve(THIS_CALL, [&] { destroyTexture(texture); }); }
API cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return serve(THIS_CALL, [&] { destroyTexture(surface); }); }

API cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return serve(THIS_CALL, [&] { needed(resource) = textureOf(texture).first; });
}

API cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return serve(THIS_CALL, [&] { needed(resource) = textureOf(surface).first; });
}

API cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return serve(THIS_CALL, [&] { needed(sampling) = textureOf(texture).second; });
}

}  // namespace warpwise::host
