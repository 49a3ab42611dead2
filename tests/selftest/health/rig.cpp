#include "tests/selftest/health/rig.hpp"

#include <gmock/gmock.h>

#include "harness/check/check.hpp"
#include "harness/node/discovery.hpp"
#include "harness/node/monitor.hpp"
#include "harness/support/clock.hpp"
#include "harness/verdict/judge_run.hpp"
#include "reports/wording.hpp"
#include "tests/selftest/common/quiet_services.hpp"

namespace assay::selftest {
namespace {

constexpr const char* kModel = R"({"model": "H100", "pci_device_ids": ["0x2330"], "hardware": {"sm_count": 132,
  "memory_mib": 81559, "pcie_generation": 5, "pcie_width": 16, "power_limit_w": 700, "nvlinks": 18, "ecc": true}})";
constexpr const char* kLoad = "load.watched";

void plan_cases(RunPlan& plan, bool with_load) {
  plan.checks = {{.name = kLoad, .needs = Needs::gpu_and_host}};
  plan.cases.clear();
  for (const Check& check : registered_checks()) {
    plan.checks.push_back(check.info);
    for (const Gpu& gpu : plan.gpus) {
      plan.cases.push_back({{check.info.name, is_node_wide(check.info.needs) ? "" : gpu.uuid}});
      if (is_node_wide(check.info.needs)) {
        break;
      }
    }
  }
  if (with_load && !plan.gpus.empty()) {
    plan.cases.push_back({{kLoad, plan.gpus.front().uuid}});
  }
}

CaseRecord run_passive(const RunPlan& plan, const PlannedCase& planned) {
  const Check& check =
      *std::ranges::find(registered_checks(), planned.id.check, [](const Check& each) { return each.info.name; });
  QuietServices services;
  Case test(check.info, plan, planned, services);
  check.run(test);
  return test.record;
}

CaseRecord run_watched(const RunPlan& plan, const CaseId& id, const std::function<void()>& work) {
  Watch watch(plan);
  CaseRecord record{.id = id};
  if (const auto obstacle = watch.begin(id)) {
    record.findings.push_back(*obstacle);
    return record;
  }
  work();
  record.health.link_under_traffic = watch.link(plan.gpus.front());
  watch.end(record);
  return record;
}

bool names_gpu(const Finding& finding, int place) {
  return finding.gpu == standin::gpu(place).uuid || finding.gpu == standin::gpu(place).pci;
}

}  // namespace

RunPlan plan_of_node() { return {.started = wall_time(), .gpus = discover_gpus().gpus}; }

Report Rig::run() {
  ++runs_;
  std::filesystem::create_directories(folder());
  const Discovery found = discover_gpus();
  plan.started = wall_time();
  plan.gpus = found.gpus;
  plan.partial = found.partial;
  std::erase_if(plan.gpus,
                [&](const Gpu& gpu) { return !selected.empty() && std::ranges::count(selected, gpu.index) == 0; });
  plan.thresholds = layers_;
  plan.thresholds.insert(plan.thresholds.begin(), {"model.json", kModel});
  plan_cases(plan, static_cast<bool>(during));
  write_plan(folder(), plan);

  JournalWriter journal(folder(), "test");
  journal.append(Sitting{Moment::began, plan.started});
  if (found.problem) {
    journal.append(RunFinding{plan.started, *found.problem});
  } else {
    Monitor monitor(plan, journal);
    for (const PlannedCase& planned : plan.cases) {
      journal.append(planned.id.check == kLoad ? run_watched(plan, planned.id, during) : run_passive(plan, planned));
    }
    monitor.tick();
    if (after) {
      after();
    }
    monitor.finish();
  }
  journal.append(Sitting{Moment::finished, wall_time()});
  return judge_run(folder());
}

void Rig::since_last_run() {
  plan.since_run = folder();
  plan.since = wall_time();
  sleep_seconds(0.01);  // wall times are kept to the millisecond
}

Finding finding_of(const Report& report, const std::string& code) {
  const auto all = all_findings(report);
  const auto found = std::ranges::find(all, code, [](const CheckFinding& each) { return each.finding.code; });
  return found == all.end() ? Finding{} : found->finding;
}

std::string all_findings_text(const Report& report) {
  std::string text;
  for (const auto& [check, finding] : all_findings(report)) {
    text += std::string(finding_label(finding.verdict)) + " " + check + " [" + finding.code + "] " + finding.gpu +
            ": " + finding_text(finding) + "\n";
  }
  return text;
}

void PrintTo(const Situation& situation, std::ostream* out) { *out << situation.name; }

TEST_P(Situations, GetTheirVerdict) {
  const Situation& situation = GetParam();
  Rig rig(situation.gpus);
  rig.plan.plan = situation.plan;
  rig.during = situation.during;
  if (situation.given != nullptr) {
    situation.given(rig);
  }
  const Report report = rig.run();
  SCOPED_TRACE(all_findings_text(report));

  EXPECT_EQ(name_of(report.verdict), name_of(situation.verdict));
  if (situation.code == nullptr) {
    return;
  }
  const Finding finding = finding_of(report, situation.code);
  ASSERT_EQ(finding.code, situation.code);
  EXPECT_EQ(name_of(finding.verdict), name_of(situation.verdict));
  EXPECT_THAT(finding.message, testing::HasSubstr(situation.says));
  if (situation.blamed == kAnyGpu) {
    EXPECT_EQ(name_of(finding.action), name_of(situation.action));
    return;
  }
  Action strongest = Action::none;
  for (const auto& [check, other] : all_findings(report)) {
    strongest = std::max(strongest, other.action);
    for (int place = 0; place < situation.gpus; ++place) {
      EXPECT_FALSE(other.verdict > Verdict::pass && place != situation.blamed && names_gpu(other, place))
          << other.message;
    }
  }
  EXPECT_EQ(name_of(strongest), name_of(situation.action));
  EXPECT_TRUE(situation.blamed == kNode || names_gpu(finding, situation.blamed)) << finding.gpu;
}

}  // namespace assay::selftest
