#pragma once
#include <cstdio>
#include <string>

#include "bits.h"

namespace warpwise::device {

// One JSON object, written field by field.
class Json {
 public:
  WW_COLD Json& number(const char* key, s64 value) { return raw(key, std::to_string(value)); }
  WW_COLD Json& flag(const char* key, bool value) { return raw(key, value ? "true" : "false"); }
  WW_COLD Json& object(const char* key, const Json& value) { return raw(key, value.str()); }

  WW_COLD Json& index(const char* key, Dim3 value) {
    return raw(key, '[' + std::to_string(value.x) + ',' + std::to_string(value.y) + ',' + std::to_string(value.z) + ']');
  }

  WW_COLD Json& address(const char* key, u64 value) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "0x%llx", value);
    return text(key, digits);
  }

  WW_COLD Json& text(const char* key, const std::string& value) {
    std::string quoted = "\"";
    for (const char character : value) {
      if (character == '"' || character == '\\') quoted += '\\';
      quoted += u8(character) < ' ' ? ' ' : character;
    }
    return raw(key, quoted + '"');
  }

  WW_COLD Json& raw(const char* key, const std::string& json) {
    fields_.append(fields_.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
    return *this;
  }

  WW_COLD std::string str() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

}  // namespace warpwise::device
