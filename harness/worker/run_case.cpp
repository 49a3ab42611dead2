#include "harness/worker/run_case.hpp"

#include <algorithm>
#include <mutex>

#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/verdict/judge.hpp"

namespace assay {
namespace {

Finding missing_library(const MissingLibrary& error) {
  return {.action = Action::fix_environment, .code = "missing-library", .message = error.what()};
}

bool contains(const std::vector<Finding>& findings, const Finding& finding) {
  return std::ranges::any_of(findings, [&](const Finding& known) { return known.fields() == finding.fields(); });
}

bool is_involved(const std::string& check, const RunPlan& plan) {
  return std::ranges::any_of(plan.cases, [&](const PlannedCase& each) { return each.id.check == check; }) ||
         std::ranges::any_of(plan.settings, [&](const auto& each) { return each.first.starts_with(check + "."); });
}

}  // namespace

class CaseRunner::Services : public CaseServices {
 public:
  Services(CaseRunner& runner, const CaseId& id) : runner_(runner), id_(id) {}

  void progress(std::string_view status) override { runner_.surroundings_.progress(status); }
  std::vector<std::string> barrier(std::string_view payload) override { return runner_.surroundings_.barrier(payload); }
  Sample sample() override { return runner_.watch().sample(gpu()); }
  PcieLink link() override { return runner_.watch().link(gpu()); }
  void record(const BurnWindow& window) override { runner_.surroundings_.journal(window); }
  void replay(const std::function<void(const BurnWindow&)>& visit) override {
    runner_.surroundings_.replay(id_, visit);
  }

  void record(const Finding& finding) override {
    RunFinding entry{.time = wall_time(), .finding = finding};
    if (finding.gpu.empty()) {
      entry.finding.gpu = id_.gpu;
    }
    runner_.surroundings_.journal(entry);
    const std::scoped_lock lock(mutex_);
    recorded_.push_back(finding);
  }

  const std::vector<Finding>& recorded() const { return recorded_; }

 private:
  /// The first GPU stands for a node-wide case.
  const Gpu& gpu() const { return id_.gpu.empty() ? runner_.plan_.gpus.front() : *runner_.plan_.find_gpu(id_.gpu); }

  CaseRunner& runner_;
  const CaseId& id_;
  std::mutex mutex_;
  std::vector<Finding> recorded_;
};

Watch& CaseRunner::watch() { return watch_ ? *watch_ : watch_.emplace(plan_); }

void CaseRunner::guarded(CaseRecord& record, const std::function<void()>& step) {
  try {
    step();
  } catch (const CaseStopped& stop) {
    record.findings.push_back(stop.finding);
    context_lost_ = context_lost_ || stop.context_lost;
  } catch (const MissingLibrary& error) {
    record.findings.push_back(missing_library(error));
  } catch (const InputError& error) {
    record.findings.push_back({.action = Action::fix_environment, .code = "input", .message = error.what()});
  } catch (const std::exception& error) {
    record.findings.push_back({.code = "exception", .message = fmt::format("The check stopped: {}", error.what())});
  } catch (...) {
    record.findings.push_back({.code = "exception", .message = "The check stopped with an unknown exception"});
  }
}

JudgedCase CaseRunner::run(const PlannedCase& planned) {
  const Stopwatch stopwatch;
  const Check& check = registered_check(planned.id.check);
  Services services(*this, planned.id);
  Case running(check.info, plan_, planned, services);
  CaseRecord& record = running.record;
  bool watched = false;
  guarded(record, [&] {
    if (!is_passive(check.info.needs)) {
      if (auto obstacle = watch().begin(planned.id)) {
        throw CaseStopped(std::move(*obstacle));
      }
      watched = true;
    }
    running.progress();
    check.run(running);
  });
  for (const Finding& finding : record.findings) {
    // The driver may hang in the watch's next call, and a wrong result must outlive that.
    if (watched && finding.code == kMismatch && !planned.injection && !contains(services.recorded(), finding)) {
      services.record(finding);
    }
  }
  for (const Finding& finding : services.recorded()) {
    if (!contains(record.findings, finding)) {
      record.findings.push_back(finding);
    }
  }
  if (watched) {
    guarded(record, [&] { watch().end(record); });
  }
  record.seconds = stopwatch.seconds();
  JudgedCase judged = judge_(record);
  if (watched && !planned.injection && std::ranges::count(judged.findings, kLimitMissed, &Finding::code) > 0 &&
      judged.verdict == Verdict::fail) {
    guarded(record, [&] { watch().look_for_hidden_load(record); });
    judged = judge_(record);
  }
  surroundings_.journal(record);
  return judged;
}

const Check& registered_check(const std::string& name) {
  const auto found = std::ranges::find(registered_checks(), name, [](const Check& check) { return check.info.name; });
  if (found == registered_checks().end()) {
    throw InputError("this release has no check '{}'", name);
  }
  return *found;
}

std::vector<CheckInfo> registered_infos() {
  std::vector<CheckInfo> infos;
  std::ranges::transform(registered_checks(), std::back_inserter(infos), &Check::info);
  return infos;
}

std::map<std::string, Finding> preflight(const RunPlan& plan) {
  std::map<std::string, Finding> unavailable;
  // With no GPU to run on, a parameter that cannot work is still worth telling.
  const std::vector<Gpu> gpus = plan.gpus.empty() ? std::vector{Gpu{}} : plan.gpus;
  for (const Check& check : registered_checks()) {
    if (check.preflight == nullptr || !is_involved(check.info.name, plan)) {
      continue;
    }
    const Parameters parameters(check.info, plan);
    try {
      for (const Gpu& gpu : gpus) {
        check.preflight(parameters, gpu);
      }
    } catch (const MissingLibrary& error) {
      unavailable[check.info.name] = missing_library(error);
    } catch (const InputError& error) {
      const bool named = std::string_view(error.what()).starts_with(check.info.name);
      throw InputError("{}{}", named ? "" : check.info.name + ": ", error.what());
    }
  }
  return unavailable;
}

}  // namespace assay
