#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>

/// Lists the members of a plain struct, once, for the JSON codec. A member's name is its key in stored files.
#define ASSAY_FIELDS(...)                                       \
  static constexpr std::string_view field_names = #__VA_ARGS__; \
  auto fields() { return std::tie(__VA_ARGS__); }               \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace assay {

template <typename T>
concept Described = requires { T::field_names; };

/// An enum with a function `enum_names(E)` beside it that returns its names in order.
template <typename E>
concept NamedEnum = requires(E value) { enum_names(value); };

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
constexpr std::optional<E> enum_named(std::string_view name) {
  constexpr auto names = enum_names(E{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names.at(index) == name) {
      return static_cast<E>(index);
    }
  }
  return std::nullopt;
}

template <NamedEnum E>
constexpr auto all_of() {
  std::array<E, enum_names(E{}).size()> values{};
  for (std::size_t index = 0; index < values.size(); ++index) {
    values.at(index) = static_cast<E>(index);
  }
  return values;
}

template <Described T>
constexpr auto split_field_names() {
  std::array<std::string_view, std::tuple_size_v<decltype(std::declval<T&>().fields())>> names;
  std::string_view rest = T::field_names;
  for (std::string_view& name : names) {
    rest.remove_prefix(rest.find_first_not_of(", "));
    name = rest.substr(0, rest.find(','));
    rest.remove_prefix(name.size());
  }
  return names;
}

/// Calls `visit(name, member)` for each listed member.
template <typename T, typename Visit>
void for_each_field(T& object, const Visit& visit) {
  static constexpr auto names = split_field_names<std::remove_const_t<T>>();
  std::size_t index = 0;
  std::apply([&](auto&... members) { (visit(names.at(index++), members), ...); }, object.fields());
}

}  // namespace assay
