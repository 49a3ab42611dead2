#pragma once

#include "harness/burn/schedule.hpp"
#include "harness/check/case.hpp"

namespace assay {

/// The rates that a burn can have, each of one phase.
inline constexpr std::array<const char*, 7> kBurnRates{"tensor",       "memory",    "fp32",      "fp64",
                                                       "tensor_alone", "host_link", "peer_links"};

/// The GPU as the burn drives it. It is also the burn's only clock.
class Rig {
 public:
  virtual ~Rig() = default;

  /// Verified work, in the unit of its rate times seconds, and the time that the GPU spent on it.
  struct Work {
    double amount = 0;
    double seconds = 0;

    void operator+=(const Work& more) {
      amount += more.amount;
      seconds += more.seconds;
    }
  };
  struct Step {
    double seconds = 0;
    std::map<std::string, Work> work;  ///< By the name of the rate.
  };

  /// Keeps up the phase's load for about that long, and leaves it running. A wrong result throws CaseStopped.
  virtual Step run(Phase phase, double seconds) = 0;
  /// Ends the load, verifies what was in flight, and idles for that long.
  virtual void rest(double seconds) = 0;
  virtual std::optional<double> peak(std::string_view rate) const = 0;
};

struct BurnSettings {
  std::vector<Phase> phases;
  double duration = 0;
  double cycle = 0;
  double cool_down = 0;  ///< Idle seconds between cycles; they do not count as loaded.
  int max_temperature_c = 0;
};

/// Loads the GPU until `duration` loaded seconds are on record, counting earlier sittings, and records the metrics.
void burn(Case& test, Rig& rig, const BurnSettings& settings);

}  // namespace assay
