// A pointer that is given back must be the start of a live block of the kind that the call releases.
#pragma once
#include "../blocks.h"

namespace warpwise::host {

inline Block& blockToFree(const void* pointer, std::initializer_list<Memory> memories, cudaError_t error = cudaErrorInvalidValue) {
  const Place place(pointer);
  const auto refuse = [&](const char* name) { throw Refusal{error, problem(name, place)}; };
  if (!place.block) refuse(place.isPageable() ? "not-allocated" : "freed");
  Block& block = *place.block;
  if (block.allocation->isFreed) refuse("freed");
  const bool isRightKind = std::count(memories.begin(), memories.end(), block.allocation->memory) > 0;
  if (!isRightKind || block.isVariable() || block.isArray) refuse("other-kind");
  if (place.offset != 0) refuse("inside");
  return block;
}

}  // namespace warpwise::host
