#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// The first thing that a vendor reads: identity, findings, counters, versions, how to rerun, and what is missing.
/// `limit_files` are the paths within the archive of the layers that a rerun needs.
std::string evidence_summary(const Report& report, const std::optional<Gpu>& subject,
                             const std::vector<std::string>& limit_files, const std::vector<std::string>& attachments);

}  // namespace assay
