#include "harness/kernel_log/saved_log.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "harness/kernel_log/lines.hpp"
#include "harness/kernel_log/parser.hpp"
#include "harness/kernel_log/tally.hpp"
#include "harness/support/errors.hpp"

namespace assay {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
constexpr std::size_t kMostDistinctEvents = 20000;

void require_text(std::string_view start, const std::string& name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kSignatures{{
      {"\x1f\x8b", "is compressed; pipe it through zcat"},
      {"\xfd"
       "7zXZ",
       "is compressed; pipe it through xzcat"},
      {"\x28\xb5\x2f\xfd", "is compressed; pipe it through zstdcat"},
      {"BZh", "is compressed; pipe it through bzcat"},
      {"PK\x03\x04", "is a zip archive; pipe it through funzip"},
      {"LPKSHHRH", "is a binary journal; pipe it through journalctl --file"},
      {"\xff\xfe", "is UTF-16; pipe it through iconv -f UTF-16 -t UTF-8"},
      {"\xfe\xff", "is UTF-16; pipe it through iconv -f UTF-16 -t UTF-8"},
  }};
  for (const auto& [signature, problem] : kSignatures) {
    if (start.starts_with(signature)) {
      throw InputError("{} {}", name, problem);
    }
  }
  // A crash leaves runs of NUL bytes in a syslog file, but not a lone one in its first line.
  if (const std::size_t at = start.find_first_of("\0\n"sv);
      at < 4 && start[at] == '\0' && !start.substr(at).starts_with("\0\0\0\0"sv)) {
    throw InputError("{} is not plain text", name);
  }
}

/// For a log that was pasted from a ticket or a web page.
std::string with_plain_spaces(std::string_view line) {
  std::string plain;
  for (std::size_t at = line.find(kNoBreakSpace); at != std::string_view::npos; at = line.find(kNoBreakSpace)) {
    plain.append(line.substr(0, at)).push_back(' ');
    line.remove_prefix(at + kNoBreakSpace.size());
  }
  return plain.append(line);
}

bool is_device(const Descriptor& file) {
  struct stat status{};
  return fstat(file.get(), &status) == 0 && S_ISCHR(status.st_mode);
}

/// "-- No entries --" is what journalctl prints, with a clean exit, to a user who may not read the kernel's messages.
bool says_nothing(std::string_view line) {
  return line.find_first_not_of(" \t\r\xEF\xBB\xBF") == std::string_view::npos || line.starts_with("-- ");
}

}  // namespace

std::vector<Event> read_saved_log(const Descriptor& log, const std::string& name) {
  LineSplitter lines;
  LogParser parser;
  EventTally tally;
  bool empty = true;
  const auto take = [&](std::string_view line) {
    empty = empty && says_nothing(line);
    if (auto event = line.find(kNoBreakSpace) == std::string_view::npos ? parser.parse(line)
                                                                        : parser.parse(with_plain_spaces(line))) {
      tally.add(std::move(*event));
    }
  };
  std::vector<char> block(kBlockBytes);
  for (bool first = true;; first = false) {
    const ssize_t size = read(log.get(), block.data(), block.size());
    if (size == 0 || (size < 0 && errno == EAGAIN && is_device(log))) {  // the end of /dev/kmsg
      break;
    }
    if (size < 0) {
      throw_errno("cannot read {}", name);
    }
    const std::string_view text(block.data(), static_cast<std::size_t>(size));
    if (first) {
      require_text(text, name);
    }
    if (text.find('\r') != std::string_view::npos) {
      std::replace(block.begin(), block.begin() + size, '\r', '\n');
    }
    lines.feed(text, take);
    if (tally.size() > kMostDistinctEvents) {
      throw InputError("{} has over {} different events; split it by host", name, kMostDistinctEvents);
    }
  }
  lines.finish(take);
  if (empty) {
    throw InputError("{} has no log lines; reading the kernel log may need root", name);
  }
  return tally.take();
}

}  // namespace assay
