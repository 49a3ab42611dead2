#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <memory>

#include "harness/support/process.hpp"
#include "tests/selftest/standin/node.hpp"

namespace assay::selftest {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// Polls for what another process will do. False after half a minute.
bool eventually(const std::function<bool()>& condition);

struct Ended {
  int code = 0;  ///< 128 and the signal's number for a program that was killed.
  std::string output;
  std::string last_line() const;
};

class Started {
 public:
  Started(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables, Path output);
  void signal(int number) { process_.signal(number); }
  std::string output() const { return read_file(output_); }
  Ended wait();

 private:
  Path output_;
  Process process_;
};

/// What a run's report.json and junit.xml say.
struct Reports {
  explicit Reports(const Path& run);
  /// The names of the cases with this verdict: "memory.first.gpu1".
  std::vector<std::string> cases(const std::string& with_verdict) const;

  std::string verdict;
  bool complete = false;
  std::vector<std::string> partial;
  std::vector<std::string> run_findings;  ///< Their codes.
  std::vector<std::pair<std::string, std::string>> case_verdicts;
  std::string json;
  int junit_failures = 0;
  int junit_errors = 0;
  int junit_passes = 0;
};

struct TraceLine {
  std::string event;
  std::string name;
  int process = 0;
  std::string detail;
};

/// The real programs with the scripted checks, on a stand-in node, in a folder of their own. At its end it expects
/// that no process is left.
class Suite {
 public:
  explicit Suite(int gpus = 1);
  ~Suite();

  /// `command` is split at spaces. Its first word is gpu-assay, gpu-assay-checks, ctest or a path.
  /// The variable SELFTEST_CTEST names a ctest other than the build's, to try another release.
  std::vector<std::string> words(const std::string& command) const;
  std::unique_ptr<Started> start(const std::string& command);
  Ended run(const std::string& command) { return start(command)->wait(); }
  /// Makes the folder a CTest folder first.
  Ended ctest(const std::string& arguments = "");

  Reports reports(const Path& run = "assay-runs/latest") const { return Reports(folder / run); }
  std::vector<TraceLine> trace(const std::string& event = "") const;
  /// The cases that have begun, in order.
  std::vector<std::string> begun() const;
  /// Waits until that many cases hold or hang.
  bool holds(std::size_t cases = 1) const;
  void release() const { folder.write("release", ""); }
  std::vector<int> processes() const;

  const standin::Node node;
  const Scratch folder;
  std::map<std::string, std::string> variables;
  std::string& script = variables["SCRIPT"];

 private:
  int started_ = 0;
};

/// The scripted suite's bin folder.
Path scripted_programs();

}  // namespace assay::selftest
