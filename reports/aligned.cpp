#include "reports/aligned.hpp"

#include <fmt/format.h>

#include "reports/printable.hpp"

namespace assay {

std::vector<std::string> aligned(std::vector<Cells> rows, const std::function<bool(std::size_t)>& right) {
  std::vector<std::size_t> widths;
  for (Cells& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::vector<std::string> lines;
  for (const Cells& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += right(column) ? fmt::format("{:>{}}  ", row[column], widths[column])
                            : fmt::format("{:<{}}  ", row[column], widths[column]);
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return lines;
}

}  // namespace assay
