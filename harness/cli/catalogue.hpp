#pragma once

#include "harness/model/check_info.hpp"
#include "harness/node/discovery.hpp"

namespace assay {

/// Every check of the gpu-assay-checks beside this program, in running order. Needs no driver.
const std::vector<CheckInfo>& catalogue();
/// This node's GPUs, found by a process of their own, so that a hung driver cannot hang this one.
Discovery node_gpus();

}  // namespace assay
