#include "harness/model/verdict.hpp"

#include <algorithm>

namespace assay {

Verdict worst_verdict(std::span<const Finding> findings) {
  Verdict worst = Verdict::pass;
  for (const Finding& finding : findings) {
    worst = std::max(worst, finding.verdict);
  }
  return worst;
}

int exit_code(Verdict verdict) {
  if (verdict == Verdict::fail) {
    return 1;
  }
  return verdict == Verdict::pass || verdict == Verdict::warn ? 0 : 2;
}

}  // namespace assay
