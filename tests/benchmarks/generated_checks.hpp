#pragma once

#include <random>

#include "harness/model/records.hpp"

namespace assay::benchmark {

using Random = std::mt19937_64;

/// `value`, off by up to `percent` either way.
double scattered(double value, double percent, Random& random);

/// A check, and about what an H100 gives for each of its metrics.
struct TypicalCheck {
  CheckInfo info;
  std::vector<double> values;
};

const std::vector<TypicalCheck>& typical_checks();
ThresholdFile typical_limits();
/// The tables that the real check of this name records, at their default sizes.
std::vector<Table> typical_tables(const std::string& check, const std::vector<Gpu>& gpus, Random& random);

}  // namespace assay::benchmark
