#pragma once

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/reflect.hpp"

// JSON for every struct that has ASSAY_FIELDS. An empty member is left out and a missing key keeps its default,
// which is what lets a later release add members and still open stored runs. Slow to compile: see codec.hpp.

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

template <typename Json, typename Member>
void read_member(const Json& json, Member& member) {
  if constexpr (kIsOptional<Member>) {
    if (!json.is_null()) {
      read_member(json, member.emplace());
    }
  } else if constexpr (std::is_floating_point_v<Member>) {  // JSON stores a NaN or an infinity as null
    member = json.is_null() ? std::numeric_limits<Member>::quiet_NaN() : json.template get<Member>();
  } else {
    json.get_to(member);
  }
}

template <typename Json, Described T>
void from_json(const Json& json, T& object) {
  const auto& members = json.template get_ref<const typename Json::object_t&>();
  for_each_field(object, [&](std::string_view name, auto& member) {
    if (const auto found = members.find(std::string(name)); found != members.end()) {
      read_member(found->second, member);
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
  template <typename Json>
  static void from_json(const Json& json, E& value) {
    const auto& name = json.template get_ref<const std::string&>();
    const auto named = assay::enum_named<E>(name);
    if (!named) {
      throw assay::InputError("unknown value '{}'", name);
    }
    value = *named;
  }
};

}  // namespace nlohmann
