#pragma once

#include <span>

#include "harness/model/report.hpp"

namespace assay {

/// A line of the table of value, limit and margin, as the console and the page show it.
struct SummaryRow {
  Verdict verdict = Verdict::pass;
  bool is_check = false;  ///< A check's heading; the rows of its metrics follow.
  std::string name;
  std::string gpus;
  std::string value;
  std::string limit;
  std::optional<double> margin;  ///< The smallest among these GPUs.
  std::string basis;
  std::string file;
};

/// The rows of one check. GPUs with the same verdict under the same limit share a row, which gives their range.
std::vector<SummaryRow> summary_rows(std::span<const JudgedCase* const> cases, const RunPlan& plan);

}  // namespace assay
