#include "harness/support/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "harness/support/errors.hpp"

namespace assay {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};

constexpr std::array kByteUnits{Unit{"", 1},         Unit{"b", 1},        Unit{"kib", 0x1p10}, Unit{"mib", 0x1p20},
                                Unit{"gib", 0x1p30}, Unit{"tib", 0x1p40}, Unit{"kb", 1e3},     Unit{"mb", 1e6},
                                Unit{"gb", 1e9},     Unit{"tb", 1e12}};
constexpr std::array kTimeUnits{Unit{"us", 1e-6}, Unit{"ms", 1e-3}, Unit{"s", 1},    Unit{"m", 60},
                                Unit{"min", 60},  Unit{"h", 3600},  Unit{"d", 86400}};

/// Takes a finite number off the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || !std::isfinite(value)) {
    return std::nullopt;
  }
  text = trimmed(text.substr(static_cast<std::size_t>(end - text.data())));
  return value;
}

/// Takes a number that is not negative, and its unit, off the front of `text`.
std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
  const auto number = take_number(text);
  const std::string_view name = text.substr(0, text.find_first_of("0123456789 "));
  const auto unit = std::ranges::find(units, lower_case(name), &Unit::name);
  if (!number || *number < 0 || unit == units.end()) {
    return std::nullopt;
  }
  text = trimmed(text.substr(name.size()));
  return *number * unit->factor;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    text.append(&part == parts.data() ? "" : separator).append(part);
  }
  return text;
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string wanted = lower_case(name.substr(0, 256));
  const auto nearest = std::ranges::min_element(
      candidates, {}, [&](const std::string& candidate) { return edit_distance(wanted, lower_case(candidate)); });
  return nearest == candidates.end() ? "" : *nearest;
}

double parse_number(std::string_view text) {
  std::string_view rest = trimmed(text);
  const auto number = take_number(rest);
  if (!number || !rest.empty()) {
    throw InputError("'{}' is not a number", text);
  }
  return *number;
}

std::uint64_t parse_bytes(std::string_view text) {
  std::string_view rest = trimmed(text);
  const auto bytes = take_quantity(rest, kByteUnits);
  if (!bytes || !rest.empty() || *bytes > 0x1p53 || std::abs(*bytes - std::round(*bytes)) > 1e-3) {
    throw InputError("'{}' is not a whole number of bytes; write it like 4096, 64KiB, 256MiB or 2GB", text);
  }
  return static_cast<std::uint64_t>(std::round(*bytes));
}

double parse_seconds(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (const auto bare = take_number(rest); bare && *bare >= 0 && rest.empty()) {
    return *bare;
  }
  rest = trimmed(text);
  double total = 0;
  do {
    const auto part = take_quantity(rest, kTimeUnits);
    if (!part) {
      throw InputError("'{}' is not a duration; write it like 250ms, 90s, 5min or 72h", text);
    }
    total += *part;
  } while (!rest.empty());
  return total;
}

std::string format_number(double value) {
  if (!std::isfinite(value) || value == 0) {
    return fmt::format("{}", value);
  }
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 9);
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) {
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array kNames{"B", "KiB", "MiB", "GiB", "TiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kNames.size(); ++unit) {
    value /= 1024;
  }
  return fmt::format("{} {}", format_number(value), kNames.at(unit));
}

std::string format_seconds(double seconds) {
  if (seconds < 59.95) {
    return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : 1);
  }
  const auto whole = std::llround(seconds);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace assay
