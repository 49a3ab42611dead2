#pragma once

#include "harness/model/check_info.hpp"

namespace assay {

/// Every check of the gpu-assay-checks beside this program, in running order. Needs no driver.
const std::vector<CheckInfo>& catalogue();

}  // namespace assay
