// printf and assert in a kernel.
#pragma once
#include "unwritten.h"

namespace warpwise::device {

// A GPU's buffer is a ring, too.
constexpr size_t kOutputBytes = 128 << 20;

class Printer {
 public:
  Printer(Lane& t, u32 site, u64 arguments) : t_(t), access_{u16(site), 1, 1, Order::plain, 0}, next_(arguments) {}

  std::string text(u64 address, size_t limit = ~size_t(0)) {
    std::string read;
    while (read.size() < limit)
      if (const char character = char(number(address + read.size(), 1))) read += character;
      else break;
    return read;
  }

  std::string format(const std::string& pattern) {
    std::string output;
    for (size_t at = 0; at < pattern.size(); at++) {
      const size_t end = pattern[at] == '%' ? pattern.find_first_not_of("-+ #0123456789.*hlLzjt", at + 1) : std::string::npos;
      if (end == std::string::npos) output += pattern[at];
      else output += convert(pattern.substr(at, end - at), pattern[end]), at = end;
    }
    return output;
  }

  u32 argumentsUsed() const { return used_; }

 private:
  u64 number(u64 address, u32 bytes) {
    const Place place = locate(t_, address, access_, bytes, Operation::load);
    u64 value = 0;
    if (!place.data) return value;
    std::memcpy(&value, place.data, bytes);
    // Past the arguments that were given lies only padding.
    const bool isPadding = place.window == localWindow && *place.shadows == kNeverWritten;
    if (const u32 shadow = isPadding ? 0 : shadowAt(t_, place, address, access_, bytes)) t_.useUnwritten(shadow, access_.site, Use::print);
    return value;
  }

  // A format that asks for more than it was given prints rubbish on a GPU, and zero here.
  u64 argument(u32 bytes) {
    used_++;
    next_ = roundUp(next_, bytes) + bytes;
    const Spot spot = spotOf(t_, next_ - bytes);
    return spot.hasObject && u64(spot.offset) + bytes <= spot.objectBytes ? number(next_ - bytes, bytes) : 0;
  }

  template <typename T>
  static std::string printed(const std::string& specifier, T value) {
    std::string output(size_t(std::max(std::snprintf(nullptr, 0, specifier.c_str(), value), 0)), '\0');
    std::snprintf(output.data(), output.size() + 1, specifier.c_str(), value);
    return output;
  }

  std::string convert(const std::string& given, char kind) {
    if (kind == '%') return "%";
    if (!std::strchr("diouxXcspfFeEgGaA", kind)) return given + kind;
    std::string specifier, length;
    for (const char character : given) {
      if (character == '*') specifier += std::to_string(s32(argument(4)));
      else (std::strchr("hlLzjt", character) ? length : specifier) += character;
    }
    if (kind == 'p') return printed(specifier + kind, reinterpret_cast<void*>(argument(8)));
    if (std::strchr("fFeEgGaA", kind)) return printed(specifier + kind, asDouble(argument(8)));
    if (kind == 's') {
      const size_t point = specifier.find('.');
      const size_t limit = point == std::string::npos ? point : size_t(std::strtoull(&specifier[point + 1], nullptr, 10));
      const u64 address = argument(8);
      return printed(specifier + kind, address ? text(address, limit).c_str() : "(null)");
    }
    // A kernel's `long` is as wide as its host's.
    const bool isWide = length == "l" ? sizeof(long) == 8 : !length.empty() && length[0] != 'h';
    if (isWide && kind != 'c') return printed(specifier + "ll" + kind, argument(8));
    return printed(specifier + (kind != 'c' && length[0] == 'h' ? length.substr(0, 2) : "") + kind, u32(argument(4)));
  }

  Lane& t_;
  const Access access_;
  u64 next_;
  u32 used_ = 0;
};

inline u32 Lane::print(u32 at, u64 format, u64 arguments) {
  block->run.requireOrder();
  if (!format) return ~0u;
  Printer printer(*this, at, arguments);
  std::string& output = block->run.outcome.output;
  output += printer.format(printer.text(format));
  if (output.size() > kOutputBytes) output.erase(0, kOutputBytes / 2);
  return printer.argumentsUsed();
}

inline void Lane::failAssertion(u32 at, u64 condition, u64 file, u32 line, u64 function) {
  block->run.requireOrder();
  Printer printer(*this, at, 0);
  const auto triple = [](Dim3 of) { return '[' + std::to_string(of.x) + ',' + std::to_string(of.y) + ',' + std::to_string(of.z) + ']'; };
  block->run.outcome.errors += printer.text(file) + ':' + std::to_string(line) + ": " + (function ? printer.text(function) : "") +
                               ": block: " + triple(block->index) + ", thread: " + triple(index) + " Assertion `" +
                               printer.text(condition) + "` failed.\n";
  fail(*this, "assertion", at, Ending::assertion, "condition", printer.text(condition));
}

}  // namespace warpwise::device
