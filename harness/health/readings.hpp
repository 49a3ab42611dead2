#pragma once

#include "harness/health/policy.hpp"

// The rules on whether a GPU can be read and used at all.

namespace assay {

/// A FAIL when the GPU is lost, does not answer, or the driver asks for a reset or a reboot.
std::optional<Finding> fault_of(const GpuReading& reading);
/// The ERROR for a GPU that could not be opened and shows no fault.
Finding access_problem(const GpuReading& reading);
/// Whether this process may not open the GPU at all.
bool is_denied(const GpuReading& reading);

bool is_loaded(const Usage& usage);
bool in_use(const Usage& usage);
std::string describe(const Usage& usage);

/// A reading that could not be taken is never clean: a note if the hardware lacks it or a waiver covers it, and
/// otherwise a WARN, or an ERROR under a strict plan.
void judge_unknown(const std::vector<Unknown>& unknown, const std::string& gpu, const Policy& policy,
                   std::vector<Finding>& findings);

/// Every rule that needs only the one GPU, on whichever parts the reading has.
void judge_gpu_state(const GpuReading& reading, const Policy& policy, std::vector<Finding>& findings);

}  // namespace assay
