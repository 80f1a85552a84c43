// Texture objects, and sampling as the CUDA programming guide gives it: weights have eight bits.
#pragma once
#include <array>
#include <cmath>

#include "accesses.h"

namespace warpwise::device {

inline std::unordered_map<u64, Texture>& textures() {
  static auto& byHandle = *new std::unordered_map<u64, Texture>;
  return byHandle;
}

u64 createTexture(const Texture& texture) {
  static u64 lastHandle = 0;
  textures()[++lastHandle] = texture;
  return lastHandle;
}

bool destroyTexture(u64 handle) { return textures().erase(handle) > 0; }

inline const Texture& textureOf(Lane& t, u64 handle, u32 site) {
  const auto found = textures().find(handle);
  if (found == textures().end()) fail(t, "bad-texture", site, Ending::illegalAddress);
  return found->second;
}

inline u32 axesOf(Geometry geometry) {
  return geometry == Geometry::volume ? 3 : geometry == Geometry::line || geometry == Geometry::lines ? 1 : 2;
}

inline std::array<s64, 3> extentsOf(const Image& image) { return {s64(image.width), std::max(s64(image.height), s64(1)), std::max(s64(image.depth), s64(1))}; }

inline u64 rowAddress(const Image& image, s64 y, s64 z) { return image.address + u64(z * extentsOf(image)[1] + y) * image.pitch; }

class Sampler {
 public:
  using Texel = std::array<double, 4>;
  using Point = std::array<double, 3>;

  Sampler(Lane& t, const Texture& texture, const Access& access, const Sampling& sampling, u32 layer)
      : t_(t), texture_(texture), access_(access), sampling_(sampling), axes_(axesOf(sampling.geometry)), layer_(layer) {
    // A line is a plane at y = 0, so filtering blends it with a border that is set for the second axis.
    if (axes_ == 1 && texture.addressing[1] == Addressing::border && !texture.isLinearMemory) axes_ = 2;
  }

  bool givesFloats() const { return texture_.channel == Channel::floating || texture_.readsNormalised; }

  // The face that a direction points at becomes part of the layer.
  Point ontoCube(Point direction) {
    const auto [x, y, z] = direction;
    const u32 axis = std::fabs(z) >= std::max(std::fabs(x), std::fabs(y)) ? 2 : std::fabs(y) >= std::fabs(x) ? 1 : 0;
    const u32 face = 2 * axis + (direction[axis] < 0);
    const double across[] = {-z, z, x, x, x, -x}, down[] = {-y, -y, z, -z, -y, -y}, size = std::fabs(direction[axis]);
    layer_ = u32(std::min<u64>(layer_, texture_.levels[0].depth / 6 - 1) * 6 + face);
    isOnCube_ = true;
    return {(across[face] / size + 1) / 2, (down[face] / size + 1) / 2, 0};
  }

  Texel at(Point point, double level) {
    const double last = double(texture_.levels.size() - 1);
    level = std::min(std::max(std::min<double>(level + texture_.levelBias, texture_.maxLevel), std::max<double>(texture_.minLevel, 0)), last);
    if (!texture_.filtersLevelsLinearly || !(level > 0)) return inLevel(point, level > 0 ? size_t(level + 0.5) : 0);
    const double weight = std::floor((level - std::floor(level)) * 256) / 256;
    Texel sum{};
    add(sum, inLevel(point, size_t(level)), 1 - weight);
    if (weight > 0) add(sum, inLevel(point, size_t(level) + 1), weight);
    return sum;
  }

 private:
  static void add(Texel& sum, const Texel& texel, double weight) {
    for (u32 channel = 0; channel < 4; channel++) sum[channel] += texel[channel] * weight;
  }

  Texel inLevel(Point point, size_t level) {
    const Image& image = texture_.levels[level];
    const bool gathers = sampling_.gathers >= 0;
    const bool filters = gathers || (texture_.filtersLinearly && !sampling_.hasIntegerCoordinates && !texture_.isLinearMemory);
    std::array<s64, 3> corner{};
    Point weights{};
    for (u32 axis = 0; axis < axes_; axis++) {
      const double scaled = point[axis] * (isNormalised() ? double(extentsOf(image)[axis]) : 1);
      const s64 fixed = toInteger<s64>(std::floor(std::clamp(scaled == scaled ? scaled : 0, -0x1p40, 0x1p40) * 256 - (filters ? 127.5 : 0)), true);
      corner[axis] = fixed >> 8, weights[axis] = double(fixed & 255) / 256;
    }
    if (!filters) return fetch(image, corner);
    Texel sum{};
    for (u32 neighbour = 0; neighbour < 1u << axes_; neighbour++) {
      std::array<s64, 3> index = corner;
      double weight = 1;
      for (u32 axis = 0; axis < axes_; axis++) {
        index[axis] += neighbour >> axis & 1;
        weight *= neighbour >> axis & 1 ? weights[axis] : 1 - weights[axis];
      }
      constexpr u32 kGatherOrder[] = {3, 2, 0, 1};
      if (gathers) sum[kGatherOrder[neighbour % 4]] = fetch(image, index)[size_t(sampling_.gathers)];
      else if (weight > 0) add(sum, fetch(image, index), weight);
    }
    return sum;
  }

  bool isNormalised() const { return isOnCube_ || (texture_.hasNormalisedCoordinates && !sampling_.hasIntegerCoordinates); }

  // -1 for the border. Wrapping and mirroring need normalised coordinates.
  s64 bringInside(s64 index, s64 extent, u32 axis) const {
    if (index >= 0 && index < extent) return index;
    const Addressing mode = texture_.isLinearMemory ? Addressing::border : isOnCube_ ? Addressing::clamp : texture_.addressing[axis];
    if (mode == Addressing::border || extent == 0) return -1;
    if (mode == Addressing::clamp || !isNormalised()) return index < 0 ? 0 : extent - 1;
    const s64 period = mode == Addressing::wrap ? extent : 2 * extent, folded = (index % period + period) % period;
    return folded < extent ? folded : period - 1 - folded;
  }

  Texel fetch(const Image& image, std::array<s64, 3> index) {
    const auto extents = extentsOf(image);
    Texel texel{};
    for (u32 axis = 0; axis < axes_; axis++)
      if ((index[axis] = bringInside(index[axis], extents[axis], axis)) < 0) {
        for (u32 channel = 0; channel < texture_.channelCount && !texture_.isLinearMemory; channel++) texel[channel] = border(channel);
        return texel;
      }
    const u32 width = texture_.channelBits / 8, size = width * texture_.channelCount;
    u8 bytes[16], shadows[16];
    const s64 slice = axes_ == 3 ? index[2] : std::min<s64>(layer_, extents[2] - 1);
    loadBytes(t_, rowAddress(image, index[1], slice) + u64(index[0]) * size, access_, size, bytes, shadows);
    for (u32 channel = 0; channel < texture_.channelCount; channel++) {
      u32 bits = 0;
      std::memcpy(&bits, bytes + channel * width, width);
      texel[channel] = decode(bits, channel);
    }
    return texel;
  }

  double border(u32 channel) const { return givesFloats() ? double(texture_.border[channel]) : double(bitsOf(texture_.border[channel]) & lowBits(texture_.channelBits)); }

  double decode(u32 bits, u32 channel) const {
    const u32 width = texture_.channelBits;
    if (texture_.channel == Channel::floating) return width == 16 ? widen(bits, kHalf) : asFloat(bits);
    const bool hasSign = texture_.channel == Channel::signedInteger;
    const double whole = hasSign ? double(extendField(s32(bits), width)) : double(bits);
    if (!texture_.readsNormalised) return whole;
    const double unit = std::max(whole / double(lowBits(width - hasSign)), -1.0);
    if (!texture_.isSrgb || channel == 3) return unit;
    return unit <= 0.04045 ? unit / 12.92 : std::pow((unit + 0.055) / 1.055, 2.4);
  }

  Lane& t_;
  const Texture& texture_;
  const Access& access_;
  const Sampling& sampling_;
  u32 axes_, layer_;
  bool isOnCube_ = false;
};

inline double levelOfGradients(const Image& image, const u32* gradients) {
  double longest = 0;
  for (const u32* gradient : {gradients, gradients + 3}) {
    double squares = 0;
    for (u32 axis = 0; axis < 3; axis++) squares += std::pow(asFloat(gradient[axis]) * double(extentsOf(image)[axis]), 2);
    longest = std::max(longest, squares);
  }
  return std::log2(longest) / 2;
}

inline void Lane::sample(u64 handle, const Access& access, const Sampling& sampling, const u32* coordinates, u32* texel) {
  const Texture& texture = textureOf(*this, handle, access.site);
  const Uncounted uncounted(*block);
  const auto coordinate = [&](u32 i) { return sampling.hasIntegerCoordinates ? double(s32(coordinates[i])) : double(asFloat(coordinates[i])); };
  Sampler sampler(*this, texture, access, sampling, coordinates[0]);
  Sampler::Point point{coordinate(1), coordinate(2), coordinate(3)};
  if (sampling.geometry >= Geometry::cube) point = sampler.ontoCube(point);
  const double level = sampling.level == Sampling::gradients ? levelOfGradients(texture.levels[0], coordinates + 5) : coordinate(4);
  const Sampler::Texel sampled = sampler.at(point, level);
  for (u32 channel = 0; channel < 4; channel++) texel[channel] = sampler.givesFloats() ? bitsOf(float(sampled[channel])) : u32(s64(sampled[channel]));
}

inline u32 Lane::measureImage(u64 handle, u32 at, u32 axis) { return u32(extentsOf(textureOf(*this, handle, at).levels[0])[axis]); }

// x counts bytes.
inline u64 Lane::surfaceAddress(u64 handle, const Access& access, Geometry geometry, Outside outside, const s32* coordinates) {
  const Texture& texture = textureOf(*this, handle, access.site);
  const Image& image = texture.levels[0];
  const auto extents = extentsOf(image);
  const s64 last[] = {extents[0] * texture.channelCount * texture.channelBits / 8 - access.bytes, extents[1] - 1, extents[2] - 1};
  s64 at[] = {coordinates[1], coordinates[2], coordinates[geometry == Geometry::volume ? 3 : 0]};
  for (u32 axis = 0; axis < 3; axis++) {
    if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
    if (outside == Outside::zero) return 0;
    if (outside == Outside::trap) fail(*this, "outside-surface", access.site, Ending::illegalAddress);
    at[axis] = at[axis] < 0 ? 0 : last[axis];
  }
  return rowAddress(image, at[1], at[2]) + u64(at[0]);
}

}  // namespace warpwise::device
