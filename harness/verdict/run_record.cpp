#include "harness/verdict/run_record.hpp"

#include <algorithm>

#include "harness/journal/journal.hpp"

namespace assay {
namespace {

struct Collector {
  const RunPlan& plan;
  RunRecord& run;

  void saw(double time) const { run.last_time = std::max(run.last_time, time); }

  void operator()(const Sitting& sitting) const {
    saw(sitting.time);
    run.last_moment = sitting.moment;
  }

  void operator()(NodeReading&& reading) const {
    if (run.boots.empty() || run.boots.back().first.boot_id != reading.boot_id) {
      run.boots.push_back({.first = reading});
    }
    // Two monitors may overlap, so the journal's order is not that of the readings.
    if (reading.time >= run.boots.back().last.time) {
      run.boots.back().last = std::move(reading);
    }
  }

  void operator()(Event&& event) const {
    if (run.boots.empty()) {
      run.boots.emplace_back();
    }
    run.boots.back().events.push_back(std::move(event));
  }

  void operator()(const Telemetry& telemetry) const {
    saw(telemetry.time);
    for (std::size_t gpu = 0; gpu < std::min(telemetry.gpus.size(), run.series.size()); ++gpu) {
      const auto add = [&](const std::string& name, const auto& value) {
        if (value) {
          run.series[gpu][name].add(telemetry.time - plan.started, *value);
        }
      };
      static const std::array<std::string, 4> kNames{"power_w", "sm_clock_mhz", "temperature_c",
                                                     "memory_temperature_c"};
      const Sample& sample = telemetry.gpus[gpu];
      add(kNames[0], sample.power_w);
      add(kNames[1], sample.sm_clock_mhz);
      add(kNames[2], sample.temperature_c);
      add(kNames[3], sample.memory_temperature_c);
    }
  }

  void operator()(const BurnWindow& window) const {
    saw(window.time);
    if (const Gpu* gpu = plan.find_gpu(window.id.gpu)) {
      for (const auto& [name, value] : window.values) {
        run.series[static_cast<std::size_t>(gpu - plan.gpus.data())][name].add(window.time - plan.started, value);
      }
    }
  }

  void operator()(CaseStarted&& started) const {
    saw(started.time);
    run.started.insert(std::move(started.id));
  }

  void operator()(CaseRecord&& record) const {
    saw(record.started + record.seconds);
    run.cases.push_back(std::move(record));
  }

  void operator()(RunFinding&& finding) const {
    saw(finding.time);
    run.findings.push_back(std::move(finding.finding));
  }
};

}  // namespace

RunRecord read_run_record(const Path& run, const RunPlan& plan) {
  RunRecord record{.last_time = plan.started};
  record.series.resize(plan.gpus.size());
  const Collector collector{plan, record};
  for (std::string& damage : read_journal(run, [&](Record&& next) { std::visit(collector, std::move(next)); })) {
    record.findings.push_back({Verdict::error, Action::fix_environment, "journal", std::move(damage)});
  }
  return record;
}

}  // namespace assay
