#pragma once

#include <span>

#include "harness/model/check_info.hpp"
#include "harness/model/gpu.hpp"

// Each function throws an InputError for a name that matches nothing, with the nearest that would.

namespace assay {

bool runs_in(const CheckInfo& check, Plan plan);

/// The plan's checks that match any of `globs`, or all of them when there is none.
std::vector<CheckInfo> select_checks(std::span<const CheckInfo> checks, Plan plan, std::span<const std::string> globs);

/// The GPUs that `ids` name, or all of them when there is none, in the order of `gpus`.
std::vector<Gpu> select_gpus(std::span<const Gpu> gpus, std::span<const std::string> ids);

/// `key` must be "check.parameter" for a check in `selected`.
void require_parameter(const std::string& key, std::span<const CheckInfo> checks, std::span<const CheckInfo> selected);
bool names_absent_gpu(std::span<const Gpu> gpus, std::span<const std::string> ids);

}  // namespace assay
