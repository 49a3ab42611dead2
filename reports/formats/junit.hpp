#pragma once

#include "harness/model/report.hpp"

namespace assay {

struct JunitCase {
  std::string name;
  Verdict verdict = Verdict::pass;
  double seconds = 0;
  std::string message;  ///< Why it failed, could not be judged or was skipped, in one line.
  std::string details;  ///< All of that, since some readers show nothing else.
  std::string output;
};

struct JunitSuite {
  std::string host;
  double started = 0;
  double seconds = 0;
  std::vector<std::pair<std::string, std::string>> properties;
  std::vector<JunitCase> cases;
};

/// Valid against Jenkins's junit-10.xsd. A name that repeats within a suite is numbered, as GitLab drops duplicates.
std::string junit_xml(const std::vector<JunitSuite>& suites);

/// The cases, then the run's own findings. It is red exactly when the run's verdict is.
JunitSuite junit_suite(const Report& report);

}  // namespace assay
