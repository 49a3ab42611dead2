#pragma once

#include <string>

// What one call of ctest runs, in this order. Each is a child of that ctest, which is how they find their run.
// Those that are tests return their exit code.

namespace assay::ctest {

/// The exit code of a case that does not apply to the hardware, and of no other.
inline constexpr int kSkipped = 77;

/// CMake code that adds the fixtures and one test for each check and GPU.
std::string list_tests();
/// Makes the run, and leaves a process behind that keeps its monitor and locks until the clean-up or ctest's end.
int set_up();
int run_test(const std::string& name);
/// Narrows the run to the tests that ctest selected, judges it and writes the reports.
int clean_up();
/// The verdict, for after ctest's own summary, since ctest hides the output of tests. Empty when there was no run.
std::string take_summary();

}  // namespace assay::ctest
