#pragma once

#include "harness/check/case.hpp"

namespace assay::selftest {

/// Services for a case that runs alone, with no node to read. A test overrides what it scripts.
class QuietServices : public CaseServices {
 public:
  void progress(std::string_view /*status*/) override {}
  std::vector<std::string> barrier(std::string_view /*payload*/) override { return {}; }
  Sample sample() override { return {}; }
  PcieLink link() override { return {}; }
  void record(const BurnWindow& /*window*/) override {}
  void record(const Finding& /*finding*/) override {}
  void replay(const std::function<void(const BurnWindow&)>& /*visit*/) override {}
};

/// The finding with which `call` ends its case, or a PASS.
template <typename Call>
Finding stop_of(const Call& call) {
  try {
    call();
  } catch (const CaseStopped& stop) {
    return stop.finding;
  }
  return {.verdict = Verdict::pass};
}

}  // namespace assay::selftest
