#pragma once

#include <vector>

#include "harness/support/reflect.hpp"

namespace assay {

enum class Phase { mixed, fp32, fp64, host_link, peer_links, churn };
constexpr std::array<std::string_view, 6> enum_names(Phase) {
  return {"mixed", "fp32", "fp64", "host_link", "peer_links", "churn"};
}

/// Which load runs when. It depends on loaded time alone, so a resumed burn goes on where it stopped.
class Schedule {
 public:
  /// Each cycle, or the whole burn if that is shorter, goes through the phases once.
  Schedule(std::vector<Phase> phases, double duration, double cycle);

  struct Window {
    Phase phase;
    double end;       ///< In loaded seconds.
    bool ends_cycle;  ///< And another follows.
  };
  /// The next stretch to measure, after `loaded` seconds of load.
  Window window_after(double loaded) const;

 private:
  std::vector<Phase> phases_;
  double duration_;
  double cycle_;
};

}  // namespace assay
