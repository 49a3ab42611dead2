#pragma once

#include "harness/check/check.hpp"
#include "harness/workloads/samples.hpp"
#include "kernels/precision.hpp"

// The kinds of metric and parameter that several checks declare.

namespace assay {

/// A rate that depends on the GPU alone. With no limit in the files, `fallback` of its peak is the floor.
inline MetricInfo chip_rate(std::string name, std::string unit, double fallback) {
  return {.name = std::move(name), .unit = std::move(unit), .fallback_fraction = fallback};
}

inline MetricInfo arithmetic_rate(kernels::Precision precision, double fallback) {
  return chip_rate(std::string(name_of(precision)), precision == kernels::Precision::int8 ? "TOP/s" : "TFLOP/s",
                   fallback);
}

/// GB/s over the host link. The fallback floor is far below any working link.
inline MetricInfo link_rate(std::string name, Bound bound) {
  return {.name = std::move(name), .unit = "GB/s", .bound = bound, .fallback_limit = 0.5};
}

/// A time that depends on the host. With no limit in the files, `gross` is the ceiling.
inline MetricInfo host_time(std::string name, double gross, std::string unit = "us") {
  return {.name = std::move(name),
          .unit = std::move(unit),
          .better = Better::lower,
          .bound = Bound::host,
          .fallback_limit = gross};
}

/// A rule that holds for every model; the files may tighten it.
inline MetricInfo rule(std::string name, std::string unit, Better better, double limit) {
  return {.name = std::move(name),
          .unit = std::move(unit),
          .better = better,
          .bound = Bound::exact,
          .fallback_limit = limit};
}

inline MetricInfo mismatch_count() { return rule("mismatches", "count", Better::lower, 0); }

/// Reported, and judged only where a file has a limit for it.
inline MetricInfo for_information(std::string name, std::string unit, Better better = Better::higher) {
  return {
      .name = std::move(name), .unit = std::move(unit), .better = better, .bound = Bound::host, .needs_limit = false};
}

inline ParameterInfo samples_parameter(const char* count, std::map<std::string, std::string> by_plan = {}) {
  return {.name = "samples",
          .value = count,
          .help = "the fewest timed samples",
          .max = 1e6,
          .by_plan = std::move(by_plan),
          .changes_workload = false};
}

inline ParameterInfo gap_parameter() {
  return {.name = "gap",
          .type = ParameterType::seconds,
          .value = "4ms",
          .help = "idle time before each sample",
          .min = 1e-4,
          .max = 1};
}

inline Sampling sampling_of(const Case& test, double cap_seconds = Sampling{}.cap_seconds) {
  return {.at_least = test.parameters.integer("samples"), .cap_seconds = cap_seconds};
}

/// A list parameter whose default is all of its choices.
ParameterInfo choice_parameter(std::string name, std::string help, std::vector<std::string> choices);

template <typename Range>
std::vector<std::string> names_of(const Range& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const auto value : values) {
    names.emplace_back(name_of(value));
  }
  return names;
}

template <NamedEnum E>
std::vector<E> chosen(const Case& test, const std::string& parameter) {
  std::vector<E> values;
  for (const std::string& name : test.parameters.names(parameter)) {
    values.push_back(enum_named<E>(name).value());
  }
  return values;
}

/// `precisions`, `burst`, `gap` and `samples`.
std::vector<ParameterInfo> burst_parameters(const std::vector<kernels::Precision>& precisions);
/// Those rates, and the two metrics of SmSpeeds.
std::vector<MetricInfo> with_sm_speeds(std::vector<MetricInfo> rates);

template <typename T>
std::vector<T> operator+(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace assay
