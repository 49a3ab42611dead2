#pragma once

#include <set>

#include "harness/model/report.hpp"

namespace assay {

/// Every value that one metric took.
struct Observed {
  MetricInfo metric;
  int workload = 1;
  std::map<std::string, std::vector<double>> by_card;  ///< By UUID.
  std::vector<double> peaks;
};

/// The measurements of runs that are fit to be calibrated together.
class Observations {
 public:
  /// Throws an InputError that says why the run called `name` is not known to be good, or how it differs from the
  /// runs before it. A run whose only trouble is that it had no limits is good.
  void add(const std::string& name, const Report& report);

  std::size_t runs() const { return runs_.size(); }
  const std::set<std::string>& cards() const { return cards_; }
  /// One of the GPUs; they are all of one model.
  const GpuReport& example() const { return example_; }
  /// By the limit's key.
  const std::map<std::string, Observed>& metrics() const { return metrics_; }

 private:
  struct Condition {
    std::string value;
    std::string run;
  };

  void require_alike(const std::string& name, const std::string& what, const std::string& value);
  void require_alike(const std::string& name, const JudgedCase& judged, const RunPlan& plan);
  void add_values(const JudgedCase& judged, const Profile& profile);

  std::set<std::pair<std::string, double>> runs_;
  std::set<std::string> cards_;
  GpuReport example_;
  std::map<std::string, Condition> conditions_;
  std::map<std::string, Observed> metrics_;
};

}  // namespace assay
