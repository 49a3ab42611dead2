#include "tests/benchmarks/generated_checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/support/text.hpp"

namespace assay::benchmark {
namespace {

/// `metrics` is a list of name=value.
TypicalCheck check(const char* name, Needs needs, const char* unit = "", Bound bound = Bound::chip,
                   const char* metrics = "") {
  TypicalCheck typical{{.name = name, .summary = fmt::format("A generated stand-in for {}", name), .needs = needs}, {}};
  for (const std::string& metric : split(metrics, ' ')) {
    const auto parts = split(metric, '=');
    typical.info.metrics.push_back({parts[0], unit, unit == std::string("us") ? Better::lower : Better::higher, bound});
    typical.values.push_back(parse_number(parts[1]));
  }
  for (const char* parameter : {"bytes", "samples", "warm_up"}) {
    typical.info.parameters.push_back({.name = parameter, .value = "64", .help = std::string(70, 'h')});
  }
  return typical;
}

std::vector<Table> read_sweep(Random& random) {
  std::vector<Table> tables{{"read-sweep", "", {"operand_bytes", "alignment", "unroll", "block_threads", "gb_per_s"}}};
  for (int operand = 1; operand <= 16; operand *= 2) {
    Table printed{
        "", fmt::format("{}-byte operands", operand), {"unroll", "32", "64", "128", "256", "512", "best", "at"}};
    for (const char* alignment : {"aligned", "offset"}) {
      for (int unroll = 1; unroll <= 16; ++unroll) {
        printed.rows.push_back({std::to_string(unroll)});
        for (int threads = 32; threads <= 512; threads *= 2) {
          const double rate = 3190 * -std::expm1(-operand * unroll * std::min(threads, 128) / 700.0);
          const std::string cell = format_number(scattered(rate, 1, random));
          tables[0].rows.push_back(
              {std::to_string(operand), alignment, std::to_string(unroll), std::to_string(threads), cell});
          printed.rows.back().push_back(cell);
        }
        printed.rows.back().insert(printed.rows.back().end(), {"3190", "512"});
      }
    }
    tables.push_back(std::move(printed));
  }
  return tables;
}

Table transfer_sweep(Random& random) {
  Table table{"transfer-sweep", "", {"bytes", "kind", "direction", "gb_per_s", "microseconds", "spread_percent"}};
  const auto add_curve = [&](const std::string& kind, const char* direction, double plateau) {
    for (std::uint64_t bytes = 1024; bytes <= std::uint64_t{64} << 20; bytes *= 2) {
      const double kilobytes = static_cast<double>(bytes) / 1e3;
      const double microseconds = scattered(3 + kilobytes / plateau, 3, random);
      table.rows.push_back({std::to_string(bytes), kind, direction, format_number(kilobytes / microseconds),
                            format_number(microseconds), format_number(scattered(1, 90, random))});
    }
  };
  for (const std::string& kind : split("pageable pinned portable mapped write_combined mapped_pointer "
                                       "write_combined_pointer registered registered_pointer",
                                       ' ')) {
    add_curve(kind, "h2d", kind == "pageable" ? 14 : 55);
    add_curve(kind, "d2h", kind == "pageable" ? 11 : 54);
  }
  add_curve("device", "d2d", 2800);
  return table;
}

Table sm_map(Random& random) {
  Table table{"sm-map", "", {"sm", "cycles_percent", "time_percent"}};
  for (int sm = 0; sm < 132; ++sm) {
    table.rows.push_back(
        {std::to_string(sm), format_number(scattered(1, 5, random) - 1), format_number(scattered(1, 40, random) - 1)});
  }
  return table;
}

Table peer_matrix(const std::vector<Gpu>& gpus, Random& random) {
  Table table{"peer-matrix", "", {"source", "destination", "measure", "value", "unit"}};
  for (const auto& [measure, value, unit] : {std::tuple{"copy", 375.0, "GB/s"},
                                             {"kernel", 368.0, "GB/s"},
                                             {"copy_both_ways", 745.0, "GB/s"},
                                             {"latency", 2.3, "us"}}) {
    for (const Gpu& source : gpus) {
      for (const Gpu& destination : gpus) {
        if (source.pci != destination.pci) {
          table.rows.push_back(
              {source.pci, destination.pci, measure, format_number(scattered(value, 2, random)), unit});
        }
      }
    }
  }
  return table;
}

Table managed_overhead(Random& random) {
  Table table{"managed-overhead", "Launch time", {"pages", "mode", "microseconds"}};
  for (const auto& [mode, cost] : {std::pair{"untouched", 0.0}, {"host", 0.01}, {"both", 0.9}}) {
    for (int pages = 0; pages <= 4096; pages = std::max(1, 2 * pages)) {
      table.rows.push_back({std::to_string(pages), mode, format_number(scattered(7 + cost * pages, 5, random))});
    }
  }
  return table;
}

}  // namespace

double scattered(double value, double percent, Random& random) {
  return value * (1 + std::uniform_real_distribution(-percent, percent)(random) / 100);
}

const std::vector<TypicalCheck>& typical_checks() {
  static const std::vector<TypicalCheck> checks{
      check("health.inventory", Needs::nothing),
      check("health.environment", Needs::nothing),
      check("health.memory", Needs::nothing),
      check("health.links", Needs::nothing),
      check("health.thermal", Needs::nothing),
      check("health.events", Needs::nothing),
      check("compute.fma", Needs::gpu, "TFLOP/s", Bound::chip, "fp32=66 fp64=33 fp16=130"),
      check("compute.tensor", Needs::gpu, "TFLOP/s", Bound::chip,
            "bf16=930 fp16=930 tf32=465 fp8=1850 int8=1850 fp64=66"),
      check("compute.gemm", Needs::gpu, "TFLOP/s", Bound::chip,
            "bf16=760 fp16=740 tf32=390 fp8=1480 int8=1400 fp32=52 fp64=61"),
      check("compute.units", Needs::gpu, "count", Bound::exact, "sms_covered=132"),
      check("memory.bandwidth", Needs::gpu, "GB/s", Bound::chip,
            "read=3200 write=3280 copy=3030 triad=3110 memcpy=3010"),
      check("memory.read_sweep", Needs::gpu, "GB/s", Bound::chip,
            "a1=2300 a2=3050 a4=3180 a8=3190 a16=3190 o1=2200 o2=2900 o4=3100 o8=3150 o16=3160"),
      check("memory.integrity", Needs::gpu, "GB/s", Bound::chip, "rate=2960"),
      check("memory.on_chip", Needs::gpu, "GB/s", Bound::chip, "shared=33000 l2=7400"),
      check("transfer.bandwidth", Needs::gpu_and_host, "GB/s", Bound::link,
            "h2d_pinned=55 d2h_pinned=54 h2d_pageable=14 d2h_pageable=11 bidirectional=98 h2d_kernel=51 d2h_kernel=52"),
      check("transfer.latency", Needs::gpu_and_host, "us", Bound::host,
            "h2d_pinned=6 d2h_pinned=6 h2d_pageable=5 d2h_pageable=8 round_trip=9 chase=1.2"),
      check("transfer.sweep", Needs::gpu_and_host, "GB/s", Bound::host,
            "d2d=2800 h2d_0=14 h2d_1=55 h2d_2=55 h2d_3=55 h2d_4=55 h2d_5=55 h2d_6=55 h2d_7=55 h2d_8=55 "
            "d2h_0=11 d2h_1=54 d2h_2=54 d2h_3=54 d2h_4=54 d2h_5=54 d2h_6=54 d2h_7=54 d2h_8=54"),
      check("transfer.pinned_limit", Needs::gpu_and_host, "bytes", Bound::exact, "bytes=1073741824"),
      check("launch.latency", Needs::gpu_and_host, "us", Bound::host, "event=5 wall=8 back_to_back=2.2 graph=0.9"),
      check("launch.pool", Needs::all_gpus, "us", Bound::host, "barrier=2 cycle=9 tile=0.2 kernel_tile=3"),
      check("managed.overhead", Needs::gpu_and_host, "us", Bound::host, "untouched=7 host=48 both=3700"),
      check("node.concurrent", Needs::together, "GB/s", Bound::sustained, "memory=3150 h2d=48 d2h=46 fp32=64"),
      check("peer.copy", Needs::all_gpus, "GB/s", Bound::chip, "copy=375 kernel=368 copy_both_ways=745"),
      check("peer.collectives", Needs::all_gpus, "GB/s", Bound::chip, "allreduce=470 alltoall=340"),
      check("burn.sustained", Needs::together, "GB/s", Bound::sustained,
            "tensor=730 memory=2350 power=99 fp32=62 fp64=32")};
  return checks;
}

ThresholdFile typical_limits() {
  std::vector<std::string> limits;
  for (const auto& [info, values] : typical_checks()) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      const MetricInfo& metric = info.metrics[index];
      const bool floor = metric.better == Better::higher;
      const double share = metric.bound == Bound::chip ? 0.95 : metric.bound == Bound::host ? 0.3 : 0.9;
      limits.push_back(fmt::format(R"("{}.{}": {{"{}": {}, "unit": "{}", "basis": "derived", "source": "{}"}})",
                                   info.name, metric.name, floor ? "min" : "max",
                                   format_number(floor ? values[index] * share : values[index] / share), metric.unit,
                                   "a share of the typical value that the benchmark's generator scatters"));
    }
  }
  return {"generated.json", fmt::format(R"({{"model": "Generated", "pci_device_ids": ["0x1234"], "limits": {{{}}}}})",
                                        join(limits, ",\n"))};
}

std::vector<Table> typical_tables(const std::string& check, const std::vector<Gpu>& gpus, Random& random) {
  if (check == "memory.read_sweep") {
    return read_sweep(random);
  }
  if (check == "transfer.sweep") {
    return {transfer_sweep(random)};
  }
  if (check == "compute.fma" || check == "compute.tensor") {
    return {sm_map(random)};
  }
  if (check == "peer.copy") {
    return {peer_matrix(gpus, random)};
  }
  return check == "managed.overhead" ? std::vector{managed_overhead(random)} : std::vector<Table>{};
}

}  // namespace assay::benchmark
