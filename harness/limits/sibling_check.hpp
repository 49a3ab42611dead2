#pragma once

#include <span>

#include "harness/model/check_info.hpp"

namespace assay {

/// The one check that runs nothing: the verdict stage makes its cases from the results of the others.
const CheckInfo& sibling_check();
std::vector<CheckInfo> with_sibling_check(std::span<const CheckInfo> checks);

}  // namespace assay
