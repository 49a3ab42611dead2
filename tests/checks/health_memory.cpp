#include "tests/checks/health.hpp"

namespace assay {
namespace {

std::optional<std::uint64_t> sum(const Counters& counters, const char* one, const char* other) {
  const auto first = value_of(counters, one);
  const auto second = value_of(counters, other);
  return first && second ? std::optional(*first + *second) : std::nullopt;
}

void run(Case& test) {
  NodeReading node = read_node({test.gpu()}, {part::ecc_counts, part::memory_history, part::sram_status});
  add_changes_since(test.plan, node);
  const Counters& counters = node.gpus.front().counters;
  measure_if_known(test, "corrected", value_of(counters, counter::kCorrectedLifetime));
  measure_if_known(test, "uncorrected", value_of(counters, counter::kUncorrectedLifetime));
  measure_if_known(test, "remapped_rows", sum(counters, counter::kRowsCorrectable, counter::kRowsUncorrectable));
  measure_if_known(test, "retired_pages", sum(counters, counter::kPagesSingleBit, counter::kPagesDoubleBit));
  test.record.health.node = std::move(node);
}

/// Memory that has been taken out of use does no harm, but a buyer wants to know.
MetricInfo wear(std::string name) {
  MetricInfo metric = health_figure(std::move(name), "count");
  metric.fallback_warning = 0;
  return metric;
}

const Registration kCheck({
    .info = {.name = "health.memory",
             .summary = "ECC counts, remapped rows, retired pages, the SRAM threshold and pending repairs",
             .from_plan = Plan::probe,
             .needs = Needs::nothing,
             .order = 3,
             .metrics = {health_figure("corrected", "count"), health_figure("uncorrected", "count"),
                         wear("remapped_rows"), wear("retired_pages")}},
    .run = run,
});

}  // namespace
}  // namespace assay
