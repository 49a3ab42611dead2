#include "harness/burn/burn.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/burn/ledger.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr double kStepSeconds = 0.2;

class Burn {
 public:
  Burn(Case& test, Rig& rig, const BurnSettings& settings) : test_(test), rig_(rig), settings_(settings) {
    test.services.replay([&](const BurnWindow& window) { ledger_.add(window); });
  }

  void load() {
    const Schedule schedule(settings_.phases, settings_.duration, settings_.cycle);
    while (ledger_.loaded_seconds() < settings_.duration - 1e-3) {
      const Schedule::Window planned = schedule.window_after(ledger_.loaded_seconds());
      const BurnWindow window = run_window(planned);
      test_.services.record(window);
      ledger_.add(window);
      if (planned.ends_cycle) {
        cool_down();
      }
    }
    rig_.rest(0);
  }

  void record_metrics() const {
    for (const char* rate : kBurnRates) {
      if (!ledger_.record_worst(test_, rate, rig_.peak(rate))) {
        test_.metric_not_applicable(rate, "its phase did not run");
      }
    }
    ledger_.record_conditions(test_);
  }

 private:
  BurnWindow run_window(const Schedule::Window& planned) {
    BurnWindow window{.id = test_.record.id, .phase = std::string(name_of(planned.phase))};
    std::map<std::string, Rig::Work> work;
    std::vector<double> power;
    const double length = planned.end - ledger_.loaded_seconds();
    while (window.seconds < length) {
      const Rig::Step step = rig_.run(planned.phase, std::min(kStepSeconds, length - window.seconds));
      window.seconds += step.seconds;
      for (const auto& [rate, done] : step.work) {
        work[rate] += done;
      }
      const Sample sample = test_.services.sample();
      if (planned.phase == Phase::mixed && sample.power_w && sample.power_limit_w) {
        power.push_back(100 * *sample.power_w / *sample.power_limit_w);
      }
      if (sample.thermal_margin_c) {
        double& margin = window.values.try_emplace("thermal_margin", *sample.thermal_margin_c).first->second;
        margin = std::min<double>(margin, *sample.thermal_margin_c);
      }
      stop_if_too_hot(sample);
      show(window.phase, ledger_.loaded_seconds() + window.seconds);
    }
    for (const auto& [rate, done] : work) {
      window.values[rate] = done.amount / done.seconds;
    }
    if (!power.empty()) {
      window.values["power"] = median(power);
    }
    window.time = wall_time();
    window.loaded_seconds = ledger_.loaded_seconds() + window.seconds;
    return window;
  }

  void cool_down() {
    for (double left = settings_.cool_down; left > 0;) {
      const double step = std::min(1.0, left);
      rig_.rest(step);
      left -= step;
      show("cool-down", ledger_.loaded_seconds());
    }
  }

  void stop_if_too_hot(const Sample& sample) const {
    if (sample.thermal_margin_c.value_or(0) >= 0 && sample.temperature_c.value_or(0) < settings_.max_temperature_c) {
      return;
    }
    const auto degrees = [](const std::optional<int>& value) {
      return value ? fmt::format("{} C", *value) : "unknown";
    };
    throw CaseStopped({.verdict = Verdict::fail,
                       .action = Action::inspect,
                       .code = "overheated",
                       .message = fmt::format("too hot, load stopped after {}: core {}, memory {}, margin {}",
                                              format_seconds(ledger_.loaded_seconds()), degrees(sample.temperature_c),
                                              degrees(sample.memory_temperature_c), degrees(sample.thermal_margin_c))});
  }

  void show(std::string_view phase, double loaded) const {
    test_.progress(fmt::format("{}, {} loaded, {} left", phase, format_seconds(loaded),
                               format_seconds(std::max(0.0, settings_.duration - loaded))));
  }

  Case& test_;
  Rig& rig_;
  const BurnSettings& settings_;
  Ledger ledger_;
};

}  // namespace

void burn(Case& test, Rig& rig, const BurnSettings& settings) {
  Burn burning(test, rig, settings);
  try {
    burning.load();
  } catch (const CaseStopped& stop) {
    burning.record_metrics();
    if (stop.finding.code == kMismatch) {
      test.measure("mismatches", 1);
    }
    throw;
  }
  burning.record_metrics();
  test.measure("mismatches", 0);
}

}  // namespace assay
