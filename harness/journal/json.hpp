#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/reflect.hpp"

// Writes every struct that has ASSAY_FIELDS as JSON, leaving out empty members; json_reader.hpp reads it back.
// Slow to compile: see codec.hpp.

namespace assay {

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

/// Bytes that are not UTF-8, which a process name may hold, become U+FFFD.
template <typename Json>
std::string dump_json(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <typename Json, typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <typename Json, Described T>
void to_json(Json& json, const T& object) {
  json = Json::object();
  for_each_field(object, [&]<typename Member>(std::string_view name, const Member& member) {
    if constexpr (kIsOptional<Member>) {
      if (member) {
        json[std::string(name)] = *member;
      }
    } else if constexpr (requires { member.empty(); }) {
      if (!member.empty()) {
        json[std::string(name)] = member;
      }
    } else {
      json[std::string(name)] = member;
    }
  });
}

}  // namespace assay

namespace nlohmann {

/// An enum is stored by name.
template <assay::NamedEnum E>
struct adl_serializer<E> {
  template <typename Json>
  static void to_json(Json& json, E value) {
    json = assay::name_of(value);
  }
};

}  // namespace nlohmann
