#pragma once

#include <fmt/core.h>

#include "harness/model/reading.hpp"
#include "harness/model/run_plan.hpp"

namespace assay {

/// What a rule judges by.
struct Policy {
  const RunPlan& plan;
  const Profile& profile;

  bool strict() const { return is_strict(plan.plan); }
  /// A WARN in service, which is `verdict` under a strict plan.
  Verdict warn_or(Verdict verdict) const { return strict() ? verdict : Verdict::warn; }
};

/// Collects the findings on one GPU or switch, or on the node.
struct Findings {
  std::vector<Finding>& all;
  std::string gpu;

  template <typename... Args>
  void add(Verdict verdict, Action action, std::string code, fmt::format_string<Args...> message,
           Args&&... args) const {
    all.push_back({verdict, action, std::move(code), fmt::format(message, std::forward<Args>(args)...), gpu});
  }
};

/// The UUID, or the PCI address if that is all there is.
inline const std::string& name_in_findings(const Gpu& gpu) { return gpu.uuid.empty() ? gpu.pci : gpu.uuid; }

}  // namespace assay
