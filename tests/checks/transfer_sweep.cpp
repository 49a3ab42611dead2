#include <algorithm>

#include "harness/support/text.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/transfers.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

struct Kind {
  std::string name;
  std::optional<HostKind> host;  ///< Empty for copies within the GPU.
  Mover mover = Mover::copy;
};

const std::vector<Kind> kKinds{{"device", {}},
                               {"pageable", HostKind::pageable},
                               {"pinned", HostKind::pinned},
                               {"portable", HostKind::portable},
                               {"mapped", HostKind::mapped},
                               {"write_combined", HostKind::write_combined},
                               {"mapped_pointer", HostKind::mapped, Mover::kernel},
                               {"write_combined_pointer", HostKind::mapped_write_combined, Mover::kernel},
                               {"registered", HostKind::registered},
                               {"registered_pointer", HostKind::registered, Mover::kernel}};

/// Rates at each size, for one kind and direction.
using Curve = std::vector<std::vector<double>>;

/// Adds the curve to the CSV, and a column to `shown`. Its plateau is the rate at the largest size.
void record(Case& test, std::span<const std::uint64_t> sizes, const Curve& curve, const Kind& kind,
            const std::string& direction, Table& all, Table& shown) {
  shown.columns.push_back(kind.name);
  shown.rows.resize(sizes.size());
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    const Summary rate = summarize(curve[index]);
    const auto traffic = static_cast<double>(sizes[index]) * (kind.host ? 1 : 2);
    all.rows.push_back({std::to_string(sizes[index]), kind.name, direction, format_number(rate.median),
                        format_number(traffic / rate.median / 1e3), format_number(100 * rate.spread / rate.median)});
    if (shown.rows[index].empty()) {
      shown.rows[index].push_back(std::to_string(sizes[index]));
    }
    shown.rows[index].push_back(format_number(rate.median));
  }
  test.measure(kind.host ? direction + "_" + kind.name : direction, curve.back());
}

void run(Case& test) {
  Bench bench(test);
  const std::vector<std::uint64_t> sizes = sizes_in_range(test.parameters);
  const Sampling sampling = sampling_of(test, 0);
  Transfers transfers(bench, sizes.back());
  const std::size_t warm_up_bytes = std::min<std::size_t>(sizes.back(), 16 << 20);
  transfers.warm_up(HostBuffer(HostKind::pinned, warm_up_bytes), warm_up_bytes);

  Table all{.name = "transfer-sweep",
            .columns = {"bytes", "kind", "direction", "gb_per_s", "microseconds", "spread_percent"}};
  Table within{.title = "Within the GPU, GB/s read plus written", .columns = {"bytes"}};
  Table to_device{.title = "Host to GPU, GB/s", .columns = {"bytes"}};
  Table to_host{.title = "GPU to host, GB/s", .columns = {"bytes"}};
  bench.faults.spread_over(6);
  for (const std::string& name : test.parameters.names("kinds")) {
    const Kind& kind = *std::ranges::find(kKinds, name, &Kind::name);
    Curve up;
    Curve down;
    if (!kind.host) {
      std::ranges::transform(sizes, std::back_inserter(up),
                             [&](std::size_t bytes) { return transfers.device_rates(bytes, sampling); });
      record(test, sizes, up, kind, "d2d", all, within);
      continue;
    }
    const HostBuffer host(*kind.host, sizes.back());
    for (const std::uint64_t bytes : sizes) {
      TransferRates rates = transfers.rates(host, bytes, kind.mover, sampling);
      up.push_back(std::move(rates.to_device));
      down.push_back(std::move(rates.to_host));
    }
    record(test, sizes, up, kind, "h2d", all, to_device);
    record(test, sizes, down, kind, "d2h", all, to_host);
  }
  test.record.tables = {all, within, to_device, to_host};
  std::erase_if(test.record.tables, [](const Table& table) { return table.rows.empty(); });
}

void preflight(const Parameters& parameters, const Gpu& gpu) {
  require_device_memory(gpu, 2 * parameters.real("max"), "max");
  require_host_memory(parameters.integer("max"), "max");
  sizes_in_range(parameters);
}

CheckInfo describe() {
  CheckInfo info{.name = "transfer.sweep",
                 .summary = "copy rates by size, for every kind of host memory and both directions",
                 .needs = Needs::gpu_and_host,
                 .order = 22,
                 .parameters = size_range_parameters("1KiB", "64MiB", "2"),
                 .metrics = {{.name = "d2d", .unit = "GB/s", .bound = Bound::host, .fallback_limit = 20}},
                 .faults = {fault::kCorruptTransfer}};
  info.parameters[0].by_plan = {{"acceptance", "1"}};
  info.parameters[2].by_plan = {{"acceptance", "1.414"}, {"prove", "16"}};
  std::vector<std::string> names;
  for (const Kind& kind : kKinds) {
    names.push_back(kind.name);
    if (kind.host) {
      const Bound bound = kind.host == HostKind::pageable ? Bound::host : Bound::link;
      info.metrics.push_back(link_rate("h2d_" + kind.name, bound));
      info.metrics.push_back(link_rate("d2h_" + kind.name, bound));
    }
  }
  info.parameters.push_back(
      choice_parameter("kinds", "the kinds of memory; a kernel moves those named _pointer", names));
  info.parameters.push_back(samples_parameter("7"));
  return info;
}

const Registration kCheck({.info = describe(), .run = run, .preflight = preflight});

}  // namespace
}  // namespace assay
