#pragma once

#include <rapidjson/document.h>

#include <charconv>
#include <limits>
#include <string>

#include "harness/support/errors.hpp"
#include "harness/support/reflect.hpp"

// Reads what json.hpp writes. A missing key keeps its default and an unknown one is passed over, which is what lets a
// later release add members and still open stored runs. A fleet's journals run to gigabytes, hence RapidJSON.

namespace assay {

/// One parsed text. Everything here throws an InputError.
class JsonText {
 public:
  explicit JsonText(std::string_view text) : text_(text) {
    // Iterative, so that damage cannot overflow the stack. Numbers stay text, for from_chars to read exactly.
    constexpr unsigned kFlags =
        rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
    rapidjson::InsituStringStream stream(text_.data());
    if (document_.ParseStream<kFlags>(stream).HasParseError() || stream.Tell() != text_.size()) {
      throw InputError("bad JSON at byte {}", stream.Tell() + 1);
    }
  }

  const rapidjson::Value& root() const { return document_; }

 private:
  std::string text_;
  rapidjson::Document document_;
};

inline void require_json(bool holds, const char* kind) {
  if (!holds) {
    throw InputError("a value that should be {} is not", kind);
  }
}

inline std::string_view json_string(const rapidjson::Value& json) {
  require_json(json.IsString(), "a string or a number");
  return {json.GetString(), json.GetStringLength()};
}

/// Calls `visit(name, value)` for each member of an object.
template <typename Visit>
void for_each_member(const rapidjson::Value& json, const Visit& visit) {
  require_json(json.IsObject(), "an object");
  for (int index = 0; index < static_cast<int>(json.MemberCount()); ++index) {
    visit(json_string(json.MemberBegin()[index].name), json.MemberBegin()[index].value);
  }
}

template <typename Number>
Number json_number(const rapidjson::Value& json) {
  if (std::is_floating_point_v<Number> && json.IsNull()) {  // JSON stores a NaN or an infinity as null
    return std::numeric_limits<Number>::quiet_NaN();
  }
  const std::string_view text = json_string(json);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  require_json(error == std::errc{} && end == text.data() + text.size(), "a number");
  return number;
}

template <typename T>
void read_json(const rapidjson::Value& json, T& target) {
  if constexpr (Described<T>) {
    for_each_member(json, [&](std::string_view key, const rapidjson::Value& value) {
      for_each_field(target, [&](std::string_view name, auto& member) {
        if (name == key) {
          read_json(value, member);
        }
      });
    });
  } else if constexpr (NamedEnum<T>) {
    const auto named = enum_named<T>(json_string(json));
    if (!named) {
      throw InputError("unknown value '{}'", json_string(json));
    }
    target = *named;
  } else if constexpr (std::is_same_v<T, bool>) {
    require_json(json.IsBool(), "true or false");
    target = json.GetBool();
  } else if constexpr (std::is_arithmetic_v<T>) {
    target = json_number<T>(json);
  } else if constexpr (std::is_same_v<T, std::string>) {
    target = json_string(json);
  } else if constexpr (requires { target.has_value(); }) {
    if (!json.IsNull()) {
      read_json(json, target.emplace());
    }
  } else if constexpr (requires { target.contains(std::string()); }) {
    for_each_member(
        json, [&](std::string_view key, const rapidjson::Value& value) { read_json(value, target[std::string(key)]); });
  } else if constexpr (requires { typename T::mapped_type; }) {  // with keys that are numbers, a list of pairs
    require_json(json.IsArray(), "a list");
    for (const rapidjson::Value& pair : json.GetArray()) {
      require_json(pair.IsArray() && pair.Size() == 2, "a pair");
      read_json(pair[1], target[json_number<typename T::key_type>(pair[0])]);
    }
  } else {
    require_json(json.IsArray(), "a list");
    target.resize(json.Size());
    for (rapidjson::SizeType index = 0; index < json.Size(); ++index) {
      read_json(json[index], target[index]);
    }
  }
}

template <typename T>
T json_as(const rapidjson::Value& json) {
  T value{};
  read_json(json, value);
  return value;
}

}  // namespace assay
