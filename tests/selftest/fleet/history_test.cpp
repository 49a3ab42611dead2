#include "reports/fleet/history.hpp"

#include "reports/fleet/fleet_reports.hpp"
#include "tests/selftest/fleet/fleet_fixture.hpp"

namespace assay::selftest {
namespace {

class History : public Fleets {
 protected:
  static SampleRun with_wrong_result(SampleRun run) {
    run.cases[0].findings = {{Verdict::fail, Action::rma_candidate, kMismatch, "a sum was wrong"}};
    return run;
  }
};

TEST_F(History, LetsTheLatestRunDecideAndKeepsAnEarlierFailureVisible) {
  add(run_of("a", {{"x", 50}}));
  add(run_of("a", {{"x", 100}}));
  const Fleet fleet = merged();
  EXPECT_EQ(fleet.verdict, Verdict::pass);
  EXPECT_THAT(briefly(fleet.earlier), ElementsAre("FAIL limit a GPU-x"));
  EXPECT_THAT(fleet_html(fleet), HasSubstr("Earlier failures"));
}

TEST_F(History, KeepsASerialThatGaveAWrongResultFailedWhereverItGoes) {
  add(with_wrong_result(run_of("a", {{"x", 100}})));
  add(run_of("a", {{"y", 100}}));
  add(run_of("b", {{"x", 100}}));
  const Fleet fleet = merged();
  EXPECT_THAT(briefly(fleet.findings), ElementsAre("FAIL mismatch b GPU-x"));
  EXPECT_EQ(fleet.hosts.at("a").verdict, Verdict::pass);
}

TEST_F(History, KeepsThatSerialFailedUnderAnotherUuid) {
  add(with_wrong_result(run_of("a", {{"x", 100}})));
  SampleRun repaired = run_of("a", {{"y", 100}});
  repaired.plan.gpus[0].serial = "1650-x";
  add(repaired);
  EXPECT_THAT(briefly(merged().findings), ElementsAre("FAIL mismatch a GPU-y"));
}

TEST_F(History, HoldsNoInjectedWrongResultAgainstABoard) {
  add(run_of("a", {{"x", 100}}));
  SampleRun proof = with_wrong_result(run_of("a", {{"x", 100}}));
  proof.plan.cases[0].injection = {"flip", 1};
  add(proof);
  EXPECT_EQ(merged().verdict, Verdict::pass);
}

TEST_F(History, LetsNoLighterOrPartialRunClearAFailure) {
  SampleRun failed = run_of("a", {{"x", 100}});
  failed.measure("burn.sustained", 50);
  add(failed);
  add(run_of("a", {{"x", 100}}));
  SampleRun partial = run_of("a", {{"x", 100}});
  partial.measure("burn.sustained", 100);
  partial.plan.partial = {"only one GPU"};
  add(partial);
  EXPECT_THAT(briefly(merged().findings), ElementsAre("FAIL limit a GPU-x"));
}

TEST_F(History, CountsAFailureInALaterRunThatDidNotFinish) {
  add(run_of("a", {{"x", 100}}));
  SampleRun stopped = run_of("a", {{"x", 50}});
  stopped.end = Moment::stopped;
  add(stopped);
  EXPECT_THAT(briefly(merged().findings), testing::IsSupersetOf({"FAIL limit a GPU-x", "WARN unfinished a"}));
}

TEST_F(History, KeepsBothSerialsWhenAReplacementPassesInTheFailedSlot) {
  add(with_wrong_result(run_of("a", {{"old", 100}})));
  add(run_of("a", {{"new", 100}}));
  const Fleet fleet = merged();
  EXPECT_EQ(fleet.verdict, Verdict::pass);
  EXPECT_EQ(fleet.boards.at("GPU-old").verdict, Verdict::fail);
  EXPECT_FALSE(fleet.boards.at("GPU-old").installed);
  EXPECT_EQ(fleet.boards.at("GPU-new").verdict, Verdict::pass);
  EXPECT_EQ(fleet.earlier.at(0).blame, Blame::board);
  EXPECT_THAT(fleet_html(fleet), testing::AllOf(HasSubstr("1650-old"), HasSubstr("<b>1650-new")));
}

TEST_F(History, DoesNotPassAHostWhoseFailedBoardIsSimplyGone) {
  SampleRun both = run_of("a", {{"x", 100}, {"y", 100}});
  both.cases[1].findings = {{Verdict::fail, Action::inspect, "xid-79", "fell off the bus"}};
  add(both);
  add(run_of("a", {{"x", 100}}));
  EXPECT_THAT(briefly(merged().findings), ElementsAre("ERROR fewer-gpus a"));
}

TEST_F(History, TellsWhetherAFaultFollowsTheBoardOrTheSlot) {
  add(run_of("a", {{"x", 50}}));
  add(run_of("b", {{"y", 100}}));
  add(run_of("c", {{"z", 50}}));
  add(run_of("a", {{"y", 100}}));
  add(run_of("b", {{"x", 50}}));
  add(run_of("c", {{"w", 50}}));
  std::map<std::string, Blame> blames;
  for (const FleetFinding& found : merged().findings) {
    if (found.finding.code == "limit") {
      blames[found.host] = found.blame;
    }
  }
  EXPECT_THAT(blames, ElementsAre(testing::Pair("b", Blame::board), testing::Pair("c", Blame::slot)));
}

TEST_F(History, FollowsTheUuidWhenIndicesChangeAndFindsASlowDrift) {
  for (const double rate : {100.0, 100.0, 99.5, 99.0, 98.5, 98.0}) {
    add(run_of("a", {{"x", rate}, {"y", 100}}));
  }
  add(run_of("a", {{"y", 99.6}, {"x", 97.2}}));
  const Fleet fleet = merged();
  EXPECT_THAT(briefly(fleet.findings), ElementsAre("WARN drift a GPU-x"));
  EXPECT_THAT(fleet_html(fleet), HasSubstr("<polyline"));
  EXPECT_THAT(fleet_json(fleet), HasSubstr(R"("drift_percent":2.31)"));
}

TEST_F(History, SplitsWhereTheWorkloadOrAParameterChanges) {
  for (const auto& [workload, bytes, rate] :
       {std::tuple{1, "1GiB", 120}, {1, "2GiB", 110}, {2, "2GiB", 100}, {2, "2GiB", 100}}) {
    SampleRun run = run_of("a", {{"x", rate}});
    run.plan.checks[0].workload = workload;
    run.plan.checks[0].parameters = {{.name = "bytes"}};
    run.cases[0].parameters["bytes"] = bytes;
    run.add_layer(R"({"limits": {"memory.bandwidth.read": {"min": 80}}})");
    add(run);
  }
  const Fleet fleet = merged();
  EXPECT_THAT(briefly(fleet.findings), IsEmpty());
  const std::vector<Track> tracks = tracks_of(fleet.boards.at("GPU-x"));
  ASSERT_EQ(tracks.size(), 3);
  EXPECT_EQ(tracks[2].method->workload, "workload 2, bytes=2GiB");
  EXPECT_EQ(tracks[2].values.size(), 2);
}

}  // namespace
}  // namespace assay::selftest
