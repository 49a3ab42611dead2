#include "tests/checks/declare.hpp"

#include "harness/support/text.hpp"

namespace assay {

ParameterInfo choice_parameter(std::string name, std::string help, std::vector<std::string> choices) {
  std::string all = join(choices, ",");
  return {.name = std::move(name),
          .type = ParameterType::names,
          .value = std::move(all),
          .help = std::move(help),
          .choices = std::move(choices)};
}

std::vector<ParameterInfo> burst_parameters(const std::vector<kernels::Precision>& precisions) {
  return {choice_parameter("precisions", "the precisions to time", names_of(precisions)),
          {.name = "burst",
           .type = ParameterType::seconds,
           .value = "4ms",
           .help = "the length of a sample at the peak rate",
           .min = 1e-3,
           .max = 0.25},
          gap_parameter(),
          samples_parameter("5")};
}

std::vector<MetricInfo> with_sm_speeds(std::vector<MetricInfo> rates) {
  // Only gross lags fail a model whose healthy spread is not known.
  return std::move(rates) +
         std::vector{rule("slowest_sm", "%", Better::lower, 10), rule("slowest_sm_time", "%", Better::lower, 15)};
}

}  // namespace assay
