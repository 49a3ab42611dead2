#pragma once

#include "harness/check/case.hpp"

namespace assay {

struct Check {
  CheckInfo info;
  void (*run)(Case&) = nullptr;
  /// Optional. Runs before any load and makes no CUDA context. Throws an InputError for parameters that cannot work
  /// on this GPU, which stops the run, or MissingLibrary, which is an ERROR of this check.
  void (*preflight)(const Parameters&, const Gpu&) = nullptr;
};

/// A static one of these in a check's file adds the check to the program.
class Registration {
 public:
  explicit Registration(Check check);
};

/// By `order`, then by name.
const std::vector<Check>& registered_checks();

}  // namespace assay
