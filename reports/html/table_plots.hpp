#pragma once

#include "harness/model/records.hpp"
#include "reports/html/page.hpp"

// The figures of each named table. A cell that is missing or no number is left blank.

namespace assay {

View read_sweep_figures(const Table& table);
View transfer_sweep_figures(const Table& table);
View sm_map_figures(const Table& table);
View peer_matrix_figures(const Table& table);
View managed_overhead_figures(const Table& table);

}  // namespace assay
