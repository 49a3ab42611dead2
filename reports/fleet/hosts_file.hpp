#pragma once

#include <vector>

#include "harness/support/files.hpp"

namespace assay {

/// The host names of a file, in lower case, each once. Names are parted by lines, spaces or commas, and may have
/// Slurm's ranges: node[01-32,40]. Comments, [group] headings, key=value words and a leading user@ are passed over.
/// Anything else is an InputError that names the line, and so is a file with no name.
std::vector<std::string> read_hosts_file(const Path& file);

}  // namespace assay
