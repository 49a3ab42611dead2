#pragma once

#include "harness/support/files.hpp"

namespace assay::benchmark {

struct RunShape {
  int node = 0;  ///< Gives the host name, the serial numbers and the seed.
  int gpus = 8;
  double burn_seconds = 15;
  double slow_percent = 0;  ///< By how much the last GPU's rates on the chip fall short.
};

/// Writes a run of the size and make-up of a real `standard` one, with healthy scatter in every value.
void generate_run(const Path& folder, const RunShape& shape);

}  // namespace assay::benchmark
