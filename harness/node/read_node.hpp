#pragma once

#include "harness/model/run_plan.hpp"
#include "harness/node/read_gpus.hpp"

namespace assay {

/// The node's own facts, and these parts of these GPUs.
NodeReading read_node(const std::vector<Gpu>& gpus, const std::vector<Part>& parts);

/// Adds the versions of the kernel module and of the library.
void add_versions(NodeReading& node);
/// Adds the PCI bus.
void add_bus(NodeReading& node);
/// Adds the GPUs that the driver counts and that are not under test.
void add_other_gpus(NodeReading& node);

/// Adds how the counters have moved since the end of the run that --since names, if it names one.
void add_changes_since(const RunPlan& plan, NodeReading& node);

}  // namespace assay
