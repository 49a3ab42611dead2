#pragma once

#include "harness/model/report.hpp"
#include "reports/html/page.hpp"

namespace assay {

/// The page's sections of plots, each with a title, a caption and groups of figures. A section with no data is left
/// out.
View plot_sections(const Report& report);

}  // namespace assay
