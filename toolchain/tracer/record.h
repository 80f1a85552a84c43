#pragma once
#include <array>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace warpwise {

// One JSON object, which is one line of a trace.
class Record {
 public:
  Record() = default;
  explicit Record(const char* type) { text("type", type); }

  Record& number(const char* key, uint64_t value) { return field(key, std::to_string(value)); }

  Record& flag(const char* key, bool value) { return field(key, value ? "true" : "false"); }

  Record& dim3(const char* key, const std::array<uint64_t, 3>& value) {
    return field(key, '[' + std::to_string(value[0]) + ',' + std::to_string(value[1]) + ',' + std::to_string(value[2]) + ']');
  }

  Record& text(const char* key, const std::string& value) {
    std::string quoted = "\"";
    for (const char character : value) {
      if (character == '"' || character == '\\') quoted += '\\';
      quoted += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
    }
    return field(key, quoted + '"');
  }

  Record& list(const char* key, const std::vector<Record>& items) {
    std::string joined;
    for (const Record& item : items) joined += (joined.empty() ? "" : ",") + item.json();
    return field(key, '[' + joined + ']');
  }

  // `json` goes in as it is.
  Record& field(const char* key, const std::string& json) {
    fields_.append(fields_.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
    return *this;
  }

  std::string json() const { return '{' + fields_ + '}'; }

  std::string line() const { return json() + '\n'; }

 private:
  std::string fields_;
};

}  // namespace warpwise
