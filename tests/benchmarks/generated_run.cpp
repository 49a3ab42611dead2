#include "tests/benchmarks/generated_run.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

#include "harness/journal/codec.hpp"
#include "tests/benchmarks/generated_checks.hpp"

namespace assay::benchmark {
namespace {

constexpr double kStart = 1.8e9;
constexpr double kBurnStart = kStart + 45;
constexpr double kWindowSeconds = 5;

RunPlan plan_of(const RunShape& shape) {
  RunPlan plan{.suite_version = "generated",
               .host = fmt::format("node{:04}", shape.node),
               .started = kStart,
               .command = {"gpu-assay", "run"},
               .seed = static_cast<std::uint64_t>(shape.node),
               .thresholds = {typical_limits()}};
  for (int index = 0; index < shape.gpus; ++index) {
    plan.gpus.push_back({.index = index,
                         .uuid = fmt::format("GPU-{:08x}-{:04x}-4000-8000-000000000000", shape.node, index),
                         .serial = fmt::format("1650{:07}{:02}", shape.node, index),
                         .pci = fmt::format("0000:{:02x}:00.0", 0x18 + 0x10 * index),
                         .name = "Generated GPU",
                         .pci_device_id = "0x1234",
                         .vbios = "96.00.74.00.01"});
  }
  for (const TypicalCheck& check : typical_checks()) {
    plan.checks.push_back(check.info);
    for (const Gpu& gpu : is_node_wide(check.info.needs) ? std::vector<Gpu>(1) : plan.gpus) {
      plan.cases.push_back({{check.info.name, gpu.uuid}});
    }
  }
  return plan;
}

class Generator {
 public:
  Generator(const Path& folder, const RunShape& shape)
      : folder_(folder), shape_(shape), plan_(plan_of(shape)), random_(plan_.seed) {}

  void write() {
    const double end = kBurnStart + shape_.burn_seconds;
    std::filesystem::create_directories(folder_ / "journal");
    write_file(folder_ / "plan.json", encode(plan_));
    add("1-supervisor", Sitting{Moment::began, kStart, "boot"});
    add("2-monitor", reading(kStart, plan_.gpus));
    for (int second = 0; kStart + second < end; ++second) {
      Telemetry telemetry{.time = kStart + second + 0.137};
      for (const Gpu& gpu : plan_.gpus) {
        telemetry.gpus.push_back(sample(telemetry.time, gpu.index));
      }
      add("2-monitor", telemetry);
    }
    add("2-monitor", reading(end, plan_.gpus));
    for (const PlannedCase& planned : plan_.cases) {
      add_case(planned.id);
    }
    add("1-supervisor", Sitting{Moment::finished, end, "boot"});
  }

 private:
  void add(const std::string& writer, const Record& record) {
    files_.try_emplace(writer, folder_ / "journal" / (writer + ".jsonl")).first->second << encode_record(record)
                                                                                        << '\n';
  }

  Sample sample(double time, int index) {
    const double heat = time < kBurnStart ? 0 : -std::expm1((kBurnStart - time) / 20);
    return {.power_w = std::round(scattered(time < kBurnStart ? 320 : 695, 1, random_) * 1e3) / 1e3,
            .power_limit_w = 700,
            .sm_clock_mhz = static_cast<int>(time < kBurnStart ? 1980 : scattered(1600 - 60 * heat, 1, random_)),
            .temperature_c = static_cast<int>(41 + index + 26 * heat),
            .memory_temperature_c = static_cast<int>(46 + index + 25 * heat),
            .thermal_margin_c = 15,
            .clock_reasons = 4};
  }

  NodeReading reading(double time, const std::vector<Gpu>& gpus) {
    NodeReading node{.time = time, .boot_id = "boot", .driver_version = "580.95.05"};
    for (const Gpu& gpu : gpus) {
      GpuReading& each = node.gpus.emplace_back(GpuReading{.gpu = gpu, .sample = sample(time, gpu.index)});
      for (const char* name : {counter::kCorrected, counter::kUncorrected, counter::kPcieReplays, counter::kNvlinkCrc,
                               counter::kCorrectedLifetime, counter::kUncorrectedLifetime, counter::kRowsCorrectable,
                               counter::kRowsUncorrectable, counter::kRemapPending, counter::kRemapFailed}) {
        each.counters[name] = 0;
      }
    }
    return node;
  }

  double value_of(const MetricInfo& metric, double typical, const Gpu* gpu) {
    constexpr std::array kScatterPercent{0.75, 2.5, 4.0, 30.0, 0.0};  // by Bound
    const bool slow = metric.bound == Bound::chip && gpu == &plan_.gpus.back();
    return scattered(typical, kScatterPercent.at(static_cast<std::size_t>(metric.bound)), random_) *
           (slow ? 1 - shape_.slow_percent / 100 : 1);
  }

  void add_case(const CaseId& id) {
    const auto& [info, values] =
        *std::ranges::find(typical_checks(), id.check, [](const auto& each) { return each.info.name; });
    const Gpu* gpu = plan_.find_gpu(id.gpu);
    const std::string writer = "3-worker-" + id.gpu;
    CaseRecord record{
        .id = id, .started = kStart + 1, .seconds = scattered(1, 50, random_), .conditions = sample(kStart, 0)};
    add(writer, CaseStarted{id, record.started});
    for (const ParameterInfo& parameter : info.parameters) {
      record.parameters[parameter.name] = parameter.value;
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
      const double value = value_of(info.metrics[index], values[index], gpu);
      const Summary samples{25, value, value * 0.9991, value * 0.0013, value * 0.993, value * 1.002, value * 1.001};
      record.measurements.push_back({.name = info.metrics[index].name, .value = value, .samples = samples});
    }
    record.tables = typical_tables(id.check, plan_.gpus, random_);
    if (is_passive(info.needs)) {
      record.health.node = reading(kStart, {*gpu});
    }
    for (int window = 1; id.check == "burn.sustained" && window * kWindowSeconds <= shape_.burn_seconds; ++window) {
      const double loaded = window * kWindowSeconds;
      add(writer, BurnWindow{id,
                             kBurnStart + loaded,
                             loaded,
                             kWindowSeconds,
                             "mixed",
                             {{"tensor", scattered(record.measurements[0].value, 0.5, random_)},
                              {"memory", scattered(record.measurements[1].value, 0.5, random_)},
                              {"power", scattered(99, 0.5, random_)}}});
    }
    add(writer, record);
  }

  Path folder_;
  RunShape shape_;
  RunPlan plan_;
  Random random_;
  std::map<std::string, std::ofstream> files_;
};

}  // namespace

void generate_run(const Path& folder, const RunShape& shape) { Generator(folder, shape).write(); }

}  // namespace assay::benchmark
