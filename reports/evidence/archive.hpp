#pragma once

#include "harness/model/report.hpp"
#include "harness/support/files.hpp"

namespace assay {

/// "evidence-<host>-<serial, PCI address or 'node'>-<time of the run>", safe as a file name.
std::string evidence_name(const Report& report, const std::optional<Gpu>& subject);

/// Writes a .tar.gz, with the system's tar, about one GPU or, with no subject, the node. Returns its headline.
std::string write_evidence(const Report& whole, const std::optional<Gpu>& subject, const std::vector<Path>& attachments,
                           const Path& archive);

}  // namespace assay
