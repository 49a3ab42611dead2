#pragma once

#include <cstddef>
#include <vector>

#include "harness/support/reflect.hpp"

namespace assay {

/// A set of samples in brief. `spread` is a robust standard deviation: 1.4826 times the median absolute deviation.
struct Summary {
  std::size_t count = 0;
  double median = 0;
  double mean = 0;
  double spread = 0;
  double min = 0;
  double max = 0;
  double p99 = 0;
  ASSAY_FIELDS(count, median, mean, spread, min, max, p99)
};

/// With no samples, or a NaN among them, every statistic is NaN: nothing measured must not look like a number.
Summary summarize(std::vector<double> samples);
double median(std::vector<double> samples);

}  // namespace assay
