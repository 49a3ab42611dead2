#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// The GPU that `id` names: by serial number, or as `run --gpu` does. One that the run knows only from the bus, the
/// kernel log or a finding has nothing but its PCI address. Throws an InputError that lists the run's GPUs.
Gpu evidence_subject(const Report& report, const std::string& id);

/// What bears on one GPU, or on the whole node, without synthetic events and the findings drawn from them.
/// The verdict and headline are those of what is left.
Report narrowed(Report report, const std::optional<Gpu>& subject);

}  // namespace assay
