#pragma once

#include <span>
#include <string>

#include "harness/support/reflect.hpp"

namespace assay {

/// In rising precedence: the verdict of many is the greatest.
enum class Verdict { na, pass, warn, error, fail };
constexpr std::array<std::string_view, 5> enum_names(Verdict) { return {"NA", "PASS", "WARN", "ERROR", "FAIL"}; }

/// What the operator should do, in rising order of disruption.
enum class Action { none, fix_environment, fix_configuration, reset, reboot, inspect, rma_candidate };
constexpr std::array<std::string_view, 7> enum_names(Action) {
  return {"none", "fix the environment", "fix the configuration", "reset", "reboot", "inspect", "RMA candidate"};
}

/// One thing worth telling. With the verdict PASS it is a note.
struct Finding {
  Verdict verdict = Verdict::error;
  Action action = Action::none;
  std::string code;      ///< A stable name for the kind: "mismatch", "limit", "busy", "xid-79".
  std::string message;   ///< One sentence that stands alone, cause first.
  std::string gpu;       ///< UUID, or PCI address if that is all there is. Empty: the case's own GPU, or the node.
  std::string location;  ///< Where in the GPU: "SM 17, fp32", "offset 0x1000".
  ASSAY_FIELDS(verdict, action, code, message, gpu, location)
};

/// The code of a finding that a result was wrong. No rerun clears it.
inline constexpr const char* kMismatch = "mismatch";

/// PASS when there is no finding.
Verdict worst_verdict(std::span<const Finding> findings);
/// The exit code for a whole run: 0, 1 for FAIL, 2 for ERROR or when nothing but NA ran.
int exit_code(Verdict verdict);

}  // namespace assay
