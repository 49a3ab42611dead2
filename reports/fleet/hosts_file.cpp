#include "reports/fleet/hosts_file.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

constexpr std::uint64_t kLargestFile = std::uint64_t{16} << 20;
constexpr std::size_t kMostHosts = 200'000;
constexpr std::size_t kLongestName = 253;

std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words(1);
  bool in_range = false;
  for (const char letter : line) {
    in_range = letter == '[' || (in_range && letter != ']');
    if (!in_range && (letter == ',' || letter == ' ' || letter == '\t')) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  return words;
}

class HostList {
 public:
  void add_line(std::string_view line) {
    line = trimmed(line.substr(0, line.find('#')));
    if (line.starts_with('[') && line.ends_with(']')) {
      return;
    }
    for (const std::string& word : words_of(line)) {
      if (!word.empty() && word.find('=') == std::string::npos) {
        expand(lower_case(word.substr(word.find('@') + 1)));
      }
    }
  }

  std::vector<std::string> names() const { return {names_.begin(), names_.end()}; }

 private:
  static std::uint32_t number_of(std::string_view digits) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc{} || end != digits.data() + digits.size()) {
      throw InputError("'{}' in a range is not a number; write ranges like node[01-32,40]", printable(digits));
    }
    return number;
  }

  void expand(const std::string& word) {
    const std::size_t open = word.find('[');
    const std::size_t close = word.find(']', open);
    if (close == std::string::npos || close == open + 1) {
      add(word);
      return;
    }
    if (std::ranges::count(word, '[') > static_cast<std::ptrdiff_t>(kLongestName)) {
      throw InputError("a name has too many ranges");
    }
    for (const std::string& range : split(word.substr(open + 1, close - open - 1), ',')) {
      const std::size_t dash = range.find_first_of("-:");
      const std::string_view first = trimmed(std::string_view(range).substr(0, dash));
      const std::uint32_t last = number_of(trimmed(std::string_view(range).substr(dash + 1)));
      if (number_of(first) > last) {
        throw InputError("the range {} runs backwards", range);
      }
      for (std::uint64_t number = number_of(first); number <= last; ++number) {
        expand(fmt::format("{}{:0{}}{}", word.substr(0, open), number, first.size(), word.substr(close + 1)));
      }
    }
  }

  void add(const std::string& name) {
    if (name.size() > kLongestName ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") != std::string::npos) {
      throw InputError("'{}' is not a host name", printable(name.substr(0, kLongestName)));
    }
    if (std::ranges::count(name, '.') == 3 && name.find_first_not_of("0123456789.") == std::string::npos) {
      throw InputError("{} is an address, and a run knows its host by name; list the names", name);
    }
    if (++added_ > kMostHosts) {
      throw InputError("the file lists more than {} hosts", kMostHosts);
    }
    names_.insert(name.ends_with('.') ? name.substr(0, name.size() - 1) : name);
  }

  std::set<std::string> names_;
  std::size_t added_ = 0;
};

}  // namespace

std::vector<std::string> read_hosts_file(const Path& file) {
  std::string text = read_file(file, kLargestFile);
  if (text.find('\0') != std::string::npos) {
    throw InputError("{} is UTF-16 or not text; save it as UTF-8", file.native());
  }
  if (text.starts_with("\ufeff")) {
    text.erase(0, std::string_view("\ufeff").size());
  }
  HostList hosts;
  std::size_t number = 0;
  for (const std::string& line : split(text, text.find('\n') == std::string::npos ? '\r' : '\n')) {
    ++number;
    try {
      hosts.add_line(line);
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", file.native(), number, error.what());
    }
  }
  std::vector<std::string> names = hosts.names();
  if (names.empty()) {
    throw InputError("{} lists no host", file.native());
  }
  return names;
}

}  // namespace assay
