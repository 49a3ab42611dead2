#include <gmock/gmock.h>
#include <nvml.h>
#include <unistd.h>

#include "harness/health/rules.hpp"
#include "harness/journal/codec.hpp"
#include "harness/node/monitor.hpp"
#include "harness/support/clock.hpp"
#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

using testing::HasSubstr;

constexpr unsigned kUsInAnotherNamespace = 4190001;
constexpr unsigned kStranger = 4190002;

void list_processes(const std::vector<unsigned>& pids, int place = 0) {
  change_gpu(place, [&](auto& gpu) {
    gpu.processes.clear();
    for (const unsigned pid : pids) {
      gpu.processes.push_back({pid, 1U << 30U});
    }
  });
}

class Watching : public testing::Test {
 protected:
  CaseRecord watched(const std::function<void()>& work) {
    CaseRecord record{.id = {"load.watched", plan.gpus[0].uuid}};
    EXPECT_EQ(watch.begin(record.id).value_or(Finding{}).message, "");
    work();
    watch.end(record);
    return record;
  }

  static RunPlan first_of_two() {
    RunPlan narrowed = plan_of_node();
    narrowed.gpus.pop_back();
    narrowed.checks = {{.name = "load.watched", .needs = Needs::gpu_and_host}};
    narrowed.wait_idle_seconds = 60;
    return narrowed;
  }

  standin::Node node{2};
  RunPlan plan = first_of_two();
  Watch watch{plan};
};

TEST_F(Watching, AQuietCaseLeavesNoEvidenceButItsConditions) {
  const CaseRecord record = watched([] {
    change_gpu(0, [](auto& gpu) { gpu.power_w = 690; });
    sleep_seconds(0.5);
    change_gpu(0, [](auto& gpu) { gpu.power_w = 70; });
  });
  EXPECT_THAT(encode_record(record), HasSubstr(R"("health":{})"));
  ASSERT_TRUE(record.conditions);
  EXPECT_EQ(record.conditions->power_w, 690);
  EXPECT_FALSE(record.host_shared);
}

TEST_F(Watching, OurOwnContextAndLoadAreNotBusy) {
  for (const unsigned us : {static_cast<unsigned>(getpid()), kUsInAnotherNamespace}) {
    const auto work = [&] {
      list_processes({us});
      change_gpu(0, [](auto& gpu) { gpu.utilization = 100; });
    };
    EXPECT_FALSE(watched(work).gpu_shared);
    EXPECT_FALSE(watched(work).gpu_shared);
  }
}

TEST_F(Watching, AProcessThatJoinsDuringACaseIsSeen) {
  for (const unsigned us : {static_cast<unsigned>(getpid()), kUsInAnotherNamespace}) {
    EXPECT_TRUE(watched([&] { list_processes({us, kStranger}); }).gpu_shared);
    list_processes({us});
  }
}

TEST_F(Watching, AProcessThatComesAndGoesIsSeen) {
  const auto visit = [] {
    list_processes({kUsInAnotherNamespace, kStranger});
    sleep_seconds(1.5);
    list_processes({kUsInAnotherNamespace});
  };
  EXPECT_TRUE(watched(visit).gpu_shared);
}

TEST_F(Watching, AStrangersPageFaultIsNotOurs) {
  const CaseRecord record = watched([] {
    list_processes({kUsInAnotherNamespace, kStranger});
    log(xid_line(0, 31));
  });
  EXPECT_EQ(record.health.events.size(), 1U);
  EXPECT_EQ(worst_verdict(judge_health(record, plan, {})), Verdict::pass);
}

TEST_F(Watching, AnUnlistedLoadIsToldFromOurLingeringOne) {
  CaseRecord record = watched([] { change_gpu(0, [](auto& gpu) { gpu.loaded_until = wall_time() + 0.3; }); });
  watch.look_for_hidden_load(record);
  EXPECT_FALSE(record.gpu_shared);
  change_gpu(0, [](auto& gpu) { gpu.utilization = 95; });
  watch.look_for_hidden_load(record);
  EXPECT_TRUE(record.gpu_shared);
}

TEST_F(Watching, WaitIdleOutlastsTheGrace) {
  change_gpu(0, [](auto& gpu) { gpu.loaded_until = wall_time() + 3.5; });
  watched([] { EXPECT_GT(wall_time() + 0.001, standin::gpu(0).loaded_until); });
}

TEST_F(Watching, ABusyGpuOutsideTheRunSharesTheHost) {
  const CaseRecord record = watched([] { list_processes({kStranger}, 1); });
  EXPECT_TRUE(record.host_shared);
  EXPECT_FALSE(record.gpu_shared);
}

TEST(LinkShare, FollowsTheAgreedSlotAndNotTheTrainedLink) {
  Profile profile{.hardware = {.pcie_generation = 5, .pcie_width = 16}};
  EXPECT_EQ(link_share(PcieLink{5, 8, 5, 16}, profile), 1);
  EXPECT_EQ(link_share(PcieLink{4, 8, 4, 8}, profile), 0.25);
  profile.platform.slot_width = 16;
  EXPECT_EQ(link_share(PcieLink{5, 8, 5, 8}, profile), 1);
  profile.platform.slot_width = 8;
  EXPECT_EQ(link_share(std::nullopt, profile), 0.5);
}

class Monitoring : public testing::Test {
 protected:
  template <typename Kind>
  std::vector<Kind> journalled() const {
    std::vector<Kind> records;
    read_journal(run.path(), [&](Record&& record) {
      if (const auto* const kind = std::get_if<Kind>(&record)) {
        records.push_back(*kind);
      }
    });
    return records;
  }

  standin::Node node{2};
  Scratch run;
  RunPlan plan = plan_of_node();
  JournalWriter journal{run.path(), "monitor"};
};

TEST_F(Monitoring, TelemetryFollowsThePlansOrder) {
  std::ranges::reverse(plan.gpus);
  change_gpu(1, [](auto& gpu) { gpu.temperature = 80; });
  Monitor(plan, journal).tick();
  const auto samples = journalled<Telemetry>().at(0).gpus;
  EXPECT_EQ(samples.at(0).temperature_c, 80);
  EXPECT_EQ(samples.at(1).temperature_c, 35);
}

TEST_F(Monitoring, ACrashIsBlamedOnlyOnAGpuThatShowedAFault) {
  Monitor monitor(plan, journal);
  log(xid_line(1, 13));
  EXPECT_EQ(monitor.examine(plan.gpus[0].uuid, plan.started), std::nullopt);
  EXPECT_EQ(monitor.examine(plan.gpus[1].uuid, plan.started).value().code, "xid-13");
  EXPECT_EQ(monitor.examine("", wall_time() + 1), std::nullopt);
  change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
  EXPECT_EQ(monitor.examine(plan.gpus[0].uuid, plan.started).value().code, "gpu-lost");
}

TEST_F(Monitoring, AStormOfEventsIsCountedInFewRecords) {
  Monitor monitor(plan, journal);
  for (int events = 0; events < 150; ++events) {
    log(xid_line(0, 92));
    monitor.tick();
  }
  monitor.finish();
  std::uint64_t count = 0;
  for (const Event& event : journalled<Event>()) {
    count += event.count;
  }
  EXPECT_EQ(count, 150U);
  EXPECT_LT(journalled<Event>().size(), 110U);
}

TEST_F(Monitoring, ALaterMonitorJournalsOnlyWhatTheFirstMissed) {
  Monitor first(plan, journal);
  sleep_seconds(0.01);
  log(xid_line(0, 92));
  first.finish();
  sleep_seconds(0.01);
  log(xid_line(1, 48));
  Monitor(plan, journal).finish();
  EXPECT_THAT(journalled<Event>(),
              testing::ElementsAre(testing::Field(&Event::xid, 92), testing::Field(&Event::xid, 48)));
}

TEST_F(Monitoring, AStrictPlanLearnsOfDeniedReadingsBeforeAnyLoad) {
  std::filesystem::remove(node.root() / "dev/kmsg");
  change_gpu(1, [](auto& gpu) { gpu.failures["nvmlDeviceGetSramEccErrorStatus"] = NVML_ERROR_NO_PERMISSION; });
  EXPECT_EQ(denied_readings(plan, {}).size(), 0U);
  plan.plan = Plan::burn_in;
  EXPECT_EQ(denied_readings(plan, {}).size(), 2U);
  const auto left = denied_readings(plan, {.waivers = {{"kernel_log", "a container"}}});
  ASSERT_EQ(left.size(), 1U);
  EXPECT_THAT(left[0].message, HasSubstr("sram_status"));
}

}  // namespace
}  // namespace assay::selftest
