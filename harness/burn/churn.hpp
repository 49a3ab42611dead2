#pragma once

#include "harness/workloads/bench.hpp"

namespace assay {

/// Makes a second CUDA context, writes and verifies buffers of many sizes in it, and destroys it, as jobs that come
/// and go would.
void churn_once(Bench& bench);

}  // namespace assay
