#pragma once

#include "harness/journal/codec.hpp"
#include "harness/journal/journal.hpp"
#include "harness/support/errors.hpp"
#include "harness/verdict/judge_run.hpp"
#include "tests/selftest/common/sample_checks.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {

/// A run of the sample checks that a test fills record by record.
struct SampleRun {
  explicit SampleRun(int gpus = 1) {
    plan = {.host = "node01", .started = 1000, .checks = sample_checks()};
    plan.thresholds = {{"model.json", R"({"model": "Sample", "pci_device_ids": ["0x1234"],
      "hardware": {"pcie_generation": 5, "pcie_width": 16},
      "limits": {"memory.bandwidth.read": {"min": 80, "workload": 1}, "burn.sustained.tensor": {"min": 80},
                 "transfer.bandwidth.h2d_pinned": {"min": 40}, "launch.latency.wall": {"warn_max": 10, "max": 30}}})"}};
    for (int index = 0; index < gpus; ++index) {
      plan.gpus.push_back({.index = index,
                           .uuid = fmt::format("GPU-{}", index),
                           .pci = fmt::format("0000:{:02x}:00.0", 0x18 + index),
                           .name = "Sample GPU",
                           .pci_device_id = "0x1234"});
    }
  }

  /// Plans a case and records `value` for its check's metric. The reference lasts until the next case is added.
  CaseRecord& measure(const std::string& check, double value, int gpu = 0) {
    const CaseId id{check, plan.gpus.at(gpu).uuid};
    if (std::ranges::count(plan.cases, id, &PlannedCase::id) == 0) {
      plan.cases.push_back({id});
    }
    const std::string& metric = std::ranges::find(plan.checks, check, &CheckInfo::name)->metrics.front().name;
    return cases.emplace_back(CaseRecord{.id = id, .measurements = {{.name = metric, .value = value}}});
  }

  void measure_each(const std::string& check, const std::vector<double>& values) {
    for (std::size_t gpu = 0; gpu < values.size(); ++gpu) {
      measure(check, values[gpu], static_cast<int>(gpu));
    }
  }

  void add_layer(const std::string& text) { plan.thresholds.push_back({"site.json", text}); }

  void write(const Path& folder) const {
    std::string journal = encode_record(Sitting{Moment::began, plan.started}) + "\n";
    for (const Record& record : others) {
      journal += encode_record(record) + "\n";
    }
    for (const CaseRecord& record : cases) {
      journal += encode_record(record) + "\n";
    }
    journal += encode_record(Sitting{end, plan.started + 5}) + "\n";
    std::filesystem::create_directories(folder / "journal");
    write_file(folder / "plan.json", encode(plan));
    write_file(folder / "journal" / "1.jsonl", journal);
  }

  Report judged(std::span<const Path> layers = {}) const {
    const Scratch scratch;
    write(scratch.path());
    return judge_run(scratch.path(), layers);
  }

  RunPlan plan;
  std::vector<CaseRecord> cases;
  std::vector<Record> others;
  Moment end = Moment::finished;
};

}  // namespace assay::selftest
