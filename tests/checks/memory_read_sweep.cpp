#include <fmt/core.h>

#include "harness/cuda/peaks.hpp"
#include "harness/support/text.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/streaming.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

const std::vector<std::string> kOperandBytes{"1", "2", "4", "8", "16"};
const std::vector<std::string> kAlignments{"aligned", "offset"};

std::string metric_name(const std::string& operand_bytes, const std::string& alignment) {
  return fmt::format("{}_{}", alignment, operand_bytes);
}

/// One operand size and alignment: every unroll with every block size.
void sweep(Case& test, SummedBuffer& buffer, const SummedBuffer::Range& range, const std::string& alignment,
           double peak, Table& all) {
  const Parameters& parameters = test.parameters;
  const std::string operand_bytes = std::to_string(range.operand_bytes);
  const std::vector<std::string> block_sizes = parameters.names("threads");
  Table shown{.title = fmt::format("{} operands of {}, {}: GB/s by unroll and threads a block", range.count,
                                   counted(range.operand_bytes, "byte"), alignment),
              .columns = std::vector<std::string>{"unroll"} + block_sizes + std::vector<std::string>{"best", "at"}};
  std::vector<double> best;
  for (auto unroll = static_cast<int>(parameters.integer("min_unroll")); unroll <= parameters.real("max_unroll");
       ++unroll) {
    std::vector<std::string> row{std::to_string(unroll)};
    std::pair<double, std::string> row_best;
    for (const std::string& threads : block_sizes) {
      const kernels::ReadShape shape{.unroll = unroll,
                                     .threads = static_cast<unsigned>(std::stoul(threads)),
                                     .blocks = static_cast<unsigned>(parameters.integer("blocks"))};
      // Only a kernel's first launch needs a warm-up, which loads it.
      const Sampling sampling{
          .at_least = parameters.integer("samples"), .cap_seconds = 0, .warm_ups = row.size() == 1 ? 1U : 0U};
      const std::vector<double> rates = sample(sampling, [&] { return buffer.read_rate(range, shape); });
      const double rate = median(rates);
      row.push_back(format_number(rate));
      all.rows.push_back({operand_bytes, alignment, row.front(), threads, row.back()});
      row_best = std::max(row_best, {rate, threads});
      best = best.empty() || rate > median(best) ? rates : best;
    }
    shown.rows.push_back(row + std::vector{format_number(row_best.first), row_best.second});
  }
  test.measure(metric_name(operand_bytes, alignment), best, peak);
  test.record.tables.push_back(std::move(shown));
}

std::uint64_t widest_operand(const Parameters& parameters) {
  return std::stoull(parameters.names("operand_bytes").back());
}

void run(Case& test) {
  Bench bench(test);
  const std::uint64_t operands = test.parameters.integer("operands");
  const std::size_t bytes = operands != 0 ? operands * widest_operand(test.parameters)
                                          : buffer_bytes(test.parameters.integer("bytes"), std::size_t{2} << 30, 2);
  const DeviceBuffer memory(bytes + 2 * kernels::kVectorBytes);
  SummedBuffer buffer(bench, memory);
  wait_for_scrubbing();

  Table all{.name = "read-sweep", .columns = {"operand_bytes", "alignment", "unroll", "block_threads", "gb_per_s"}};
  for (const std::string& name : test.parameters.names("operand_bytes")) {
    const std::size_t width = std::stoul(name);
    const std::uint64_t count = operands != 0 ? operands : kernels::divide_up(bytes, width);
    for (const std::string& alignment : test.parameters.names("alignments")) {
      sweep(test, buffer, buffer.range(width, alignment == "offset" ? 1 : 0, count), alignment,
            memory_peak(bench.device), all);
    }
  }
  test.record.tables.push_back(std::move(all));
}

void preflight(const Parameters& parameters, const Gpu& gpu) {
  require_rising(parameters, "min_unroll", "max_unroll");
  require_device_memory(gpu, parameters.real("bytes"), "bytes");
  require_device_memory(gpu, parameters.real("operands") * static_cast<double>(widest_operand(parameters)), "operands");
}

std::vector<MetricInfo> best_rates() {
  std::vector<MetricInfo> metrics;
  for (const std::string& operand_bytes : kOperandBytes) {
    for (const std::string& alignment : kAlignments) {  // narrow operands are bound by the SMs and not by memory
      metrics.push_back(
          chip_rate(metric_name(operand_bytes, alignment), "GB/s", std::stoi(operand_bytes) < 4 ? 0.1 : 0.5));
    }
  }
  return metrics;
}

const Registration kCheck({
    .info =
        {.name = "memory.read_sweep",
         .summary = "a summing read by operand size, alignment, unroll and block size",
         .order = 32,
         .parameters =
             {{.name = "bytes",
               .type = ParameterType::bytes,
               .value = "0",
               .help = "to read at each point; 0 is 2 GiB, or less on a small GPU",
               .min = 0},
              {.name = "operands", .value = "0", .help = "to read at each point, in place of bytes", .min = 0},
              {.name = "blocks",
               .value = "0",
               .help = "in the grid; 0 gives each a short piece",
               .min = 0,
               .max = 0x1p30},
              choice_parameter("operand_bytes", "the operand sizes", kOperandBytes),
              choice_parameter("alignments", "whether the first operand is skipped", kAlignments),
              {.name = "min_unroll", .value = "1", .help = "the fewest loads in flight", .max = kernels::kMaxUnroll},
              {.name = "max_unroll", .value = "16", .help = "the most loads in flight", .max = kernels::kMaxUnroll},
              choice_parameter("threads", "the block sizes", {"32", "64", "128", "256", "512"}),
              samples_parameter("3", {{"acceptance", "7"}, {"prove", "1"}})},
         .metrics = best_rates(),
         .faults = {fault::kBitFlip}},
    .run = run,
    .preflight = preflight,
});

}  // namespace
}  // namespace assay
