#pragma once

#include "harness/support/files.hpp"

namespace assay::selftest {

/// A new empty folder, removed at the end of the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  /// Makes the folders on the way too.
  Path write(const Path& name, std::string_view content) const;

 private:
  Path path_;
};

Path source_folder();

}  // namespace assay::selftest
