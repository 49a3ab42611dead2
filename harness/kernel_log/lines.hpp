#pragma once

#include <string>
#include <string_view>

namespace assay {

/// Cuts a stream of blocks into lines in flat memory. Of a very long line that spans blocks only the end is
/// kept: that is where the next message stands after the NUL bytes that a crash leaves in a file.
class LineSplitter {
 public:
  template <typename Visit>
  void feed(std::string_view block, const Visit& visit) {
    for (std::size_t end = block.find('\n'); end != std::string_view::npos; end = block.find('\n')) {
      if (unfinished_.empty()) {
        visit(block.substr(0, end));
      } else {
        keep(block.substr(0, end));
        finish(visit);
      }
      block.remove_prefix(end + 1);
    }
    keep(block);
  }

  /// Hands over a last line that has no newline.
  template <typename Visit>
  void finish(const Visit& visit) {
    visit(std::string_view(unfinished_));
    unfinished_.clear();
  }

 private:
  static constexpr std::size_t kLongestLine = std::size_t{64} << 10;

  void keep(std::string_view part) {
    unfinished_ += part;
    if (unfinished_.size() > 2 * kLongestLine) {
      unfinished_.erase(0, unfinished_.size() - kLongestLine);
    }
  }

  std::string unfinished_;
};

}  // namespace assay
