#pragma once

#include "harness/model/report.hpp"
#include "harness/support/files.hpp"

namespace assay {

/// Writes junit.xml, report.json and every other report of a run into `folder`.
void write_reports(const Report& report, const Path& folder);

/// Throws an InputError when `out` holds a run other than `own`, whose reports would be overwritten.
void refuse_run_folder(const Path& out, const Path& own = {});

}  // namespace assay
