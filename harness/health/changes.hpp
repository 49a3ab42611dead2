#pragma once

#include "harness/health/policy.hpp"

namespace assay {

/// Null when no GPU under test has that UUID.
const GpuReading* find_gpu(const NodeReading& node, const std::string& uuid);

/// The counters that both sides have and that differ.
std::vector<CounterChange> changes_between(const Counters& before, const Counters& after);
/// Sets `changes` for each GPU that both readings have. Across a reboot all but lifetime counts start from zero.
void add_changes(const NodeReading& before, NodeReading& after);

/// Removes all but the flags that are raised.
void keep_flags(Counters& counters);

bool is_troubling(std::uint64_t clock_reasons);
void add_sample(const Sample& sample, Slowdowns& slowdowns);

/// Growth a minute. A burst within less than a minute counts as that minute's.
double growth_rate(const GpuReading& reading, const std::string& counter);

void judge_changes(const GpuReading& reading, const Policy& policy, const Findings& findings);

}  // namespace assay
