#include "tests/selftest/common/scratch.hpp"

#include <cstdlib>

#include "harness/support/errors.hpp"

namespace assay::selftest {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "assay-selftest-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw_errno("cannot make {}", name);
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::write(const Path& name, std::string_view content) const {
  Path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, content);
  return file;
}

Path source_folder() { return ASSAY_SOURCE_DIR; }

}  // namespace assay::selftest
