#include "reports/printable.hpp"

#include <algorithm>

#include "harness/journal/json.hpp"

namespace assay {
namespace {

/// The length of the character that `text` starts with, if that must not be shown; otherwise 0.
std::size_t unsafe_length(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kRanges{{{{"\0", 1}, "\x1f"},
                                                                                  {"\x7f", "\x7f"},
                                                                                  {"\xc2\x80", "\xc2\x9f"},
                                                                                  {"\u2028", "\u2029"},
                                                                                  {"\xef\xbf\xbe", "\xef\xbf\xbf"},
                                                                                  {"\xe2\x80\xad", "\xe2\x80\xae"}}};
  for (const auto& [first, last] : kRanges) {
    const std::string_view start = text.substr(0, first.size());
    if (start >= first && start <= last) {
      return first.size();
    }
  }
  return 0;
}

}  // namespace

std::string printable_lines(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte >= ' ' && byte <= '~') || byte == '\n'; })) {
    return std::string(text);
  }
  const auto utf8 = nlohmann::json::parse(dump_json(nlohmann::json(text))).get<std::string>();
  std::string shown;
  for (std::string_view rest = utf8; !rest.empty();) {
    const std::size_t unsafe = unsafe_length(rest);
    if (unsafe == 0 || rest.front() == '\n') {
      shown += rest.front();
    } else {
      shown += rest.front() == '\t' || rest.front() == '\r' ? " " : "\ufffd";
    }
    rest.remove_prefix(std::max<std::size_t>(unsafe, 1));
  }
  return shown;
}

std::string printable(std::string_view text) {
  std::string line = printable_lines(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace assay
