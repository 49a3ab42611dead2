#pragma once

#include "harness/model/check_info.hpp"

namespace assay::selftest {

/// A check for each way that a metric can be judged.
inline std::vector<CheckInfo> sample_checks() {
  return {
      {.name = "memory.bandwidth", .metrics = {{.name = "read", .unit = "GB/s", .fallback_fraction = 0.7}}},
      {.name = "burn.sustained", .metrics = {{.name = "tensor", .unit = "TFLOP/s", .bound = Bound::sustained}}},
      {.name = "transfer.bandwidth",
       .metrics = {{.name = "h2d_pinned", .unit = "GB/s", .bound = Bound::link, .fallback_fraction = 0.6}}},
      {.name = "launch.latency",
       .metrics =
           {{.name = "wall", .unit = "us", .better = Better::lower, .bound = Bound::host, .fallback_limit = 100}}},
      {.name = "compute.fma",
       .metrics =
           {{.name = "slowest_sm", .unit = "%", .better = Better::lower, .bound = Bound::exact, .fallback_limit = 10}}},
      {.name = "memory.integrity",
       .metrics = {{.name = "coverage", .unit = "%", .bound = Bound::exact, .fallback_limit = 90}}},
      {.name = "compute.units",
       .metrics = {{.name = "mismatches",
                    .unit = "count",
                    .better = Better::lower,
                    .bound = Bound::exact,
                    .fallback_limit = 0}}},
  };
}

}  // namespace assay::selftest
