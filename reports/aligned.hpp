#pragma once

#include <functional>
#include <string>
#include <vector>

namespace assay {

using Cells = std::vector<std::string>;

/// A line for each row, in aligned columns of printable text. `right` says which columns are set flush right.
std::vector<std::string> aligned(std::vector<Cells> rows, const std::function<bool(std::size_t)>& right);

}  // namespace assay
