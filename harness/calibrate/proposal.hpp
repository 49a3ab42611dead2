#pragma once

#include "harness/calibrate/observations.hpp"

namespace assay {

struct Proposal {
  std::optional<Limit> limit;      ///< Empty where the check's rule for every model is as good.
  std::vector<std::string> notes;  ///< What the user should know before trusting it.
};

/// A limit at a distance from the healthy median that suits what the metric depends on.
Proposal propose_limit(const Observed& observed);

}  // namespace assay
