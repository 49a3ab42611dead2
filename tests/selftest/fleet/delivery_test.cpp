#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <random>

#include "harness/support/text.hpp"
#include "reports/fleet/fleet_reports.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/hostile.hpp"
#include "tests/selftest/fleet/fleet_fixture.hpp"

namespace assay::selftest {
namespace {

namespace fs = std::filesystem;

class Delivery : public Fleets {
 protected:
  /// Eight healthy GPUs: within 1.5% of one another on the chip, and tens of per cent apart on the host's side.
  SampleRun healthy_node(int node) {
    const auto around = [&](double value, double share) {
      return value * std::uniform_real_distribution(1 - share, 1 + share)(random_);
    };
    std::vector<std::pair<std::string, double>> boards;
    boards.reserve(8);
    for (int gpu = 0; gpu < 8; ++gpu) {
      boards.emplace_back(fmt::format("{}.{}", node, gpu), around(100, 0.0075));
    }
    SampleRun run = run_of(fmt::format("node{:02}", node), boards);
    for (int gpu = 0; gpu < 8; ++gpu) {
      run.measure("launch.latency", around(6, 0.4), gpu);
      run.measure("transfer.bandwidth", around(50, 0.1), gpu);
      run.measure("burn.sustained", around(100, 0.025), gpu);
    }
    return run;
  }

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the test must repeat
};

TEST_F(Delivery, OfSixtyFourNodesShowsExactlyThePlantedFaults) {
  Demands demands{.plan = Plan::standard};
  for (int node = 1; node <= 64; ++node) {
    SampleRun run = healthy_node(node);
    demands.hosts.push_back(run.plan.host);
    if (node == 7) {
      run.cases[3].measurements[0].value *= 0.96;
    } else if (node == 40) {
      run.plan.gpus[5].vbios = "96.00.61";
    } else if (node == 12) {
      continue;
    }
    const Path journal = add(run) / "journal/1.jsonl";
    if (node == 33) {
      fs::resize_file(journal, fs::file_size(journal) / 2);
    }
  }
  const Fleet fleet = merged(demands);
  EXPECT_THAT(briefly(fleet.findings),
              ElementsAre("ERROR missing-host node12", "ERROR unfinished node33", "WARN outlier node07 GPU-7.3",
                          "WARN mixed-firmware node40 GPU-40.5"));
  EXPECT_EQ(fleet.headline, "ERROR: 64 hosts with 504 GPUs: 2 not judged, 2 warned, 60 passed");
}

TEST_F(Delivery, FindsAWholeNodeThatIsSlowThoughItsGpusAgreeAndPass) {
  add(run_of("a", {{"a1", 100}, {"a2", 100}, {"a3", 100}}));
  add(run_of("b", {{"b1", 85}, {"b2", 85}}));
  EXPECT_THAT(briefly(merged().findings), ElementsAre("FAIL outlier b GPU-b1", "FAIL outlier b GPU-b2"));
}

TEST_F(Delivery, ComparesOnlyTheSameModel) {
  add(run_of("a", {{"a1", 130}, {"a2", 130}, {"a3", 130}}));
  SampleRun other = run_of("b", {{"b1", 90}});
  other.plan.gpus[0].pci_device_id = "0x5678";
  other.plan.gpus[0].vbios = "other";
  other.add_layer(R"({"model": "Other", "limits": {"memory.bandwidth.read": {"min": 80}}})");
  add(other);
  EXPECT_THAT(merged().findings, IsEmpty());
}

TEST_F(Delivery, TellsOfAnOddDriverOnceAHostAndFoldsAnOddInforomThatManyHave) {
  for (int node = 0; node < 5; ++node) {
    SampleRun run = healthy_node(node);
    NodeReading reading{.time = 1, .driver_version = node == 4 ? "570" : "580"};
    run.others.emplace_back(reading);
    for (const Gpu& gpu : run.plan.gpus) {
      reading.gpus.push_back({.gpu = gpu, .configuration = Configuration{.inforom = node < 2 ? "G520.1" : "G520.2"}});
    }
    run.cases[0].health.node = reading;
    add(run);
  }
  const Fleet fleet = merged();
  EXPECT_EQ(fleet.findings.size(), 17);
  EXPECT_EQ(briefly(fleet.findings).back(), "WARN mixed-driver node04");
  EXPECT_THAT(fleet_text(fleet, Style::plain), HasSubstr("and 15 more alike: the InfoROM is G520.1"));
}

TEST_F(Delivery, NamesRunsThatCannotBeReadAndMergesTheRest) {
  add(run_of("good", {{"g", 100}}));
  const Path cut = add(run_of("cut", {{"c", 100}}));
  fs::resize_file(cut / "plan.json", 50);
  const Path bare = runs_.write("bare/report.json", R"({"verdict": "PASS"})").parent_path();
  const Fleet fleet = merged();
  ASSERT_THAT(briefly(fleet.findings), ElementsAre("ERROR unreadable ", "ERROR unreadable "));
  EXPECT_THAT(fleet.findings[0].finding.message, HasSubstr(bare.native()));
  EXPECT_THAT(fleet.findings[1].finding.message, HasSubstr(cut.native()));
  EXPECT_EQ(fleet.hosts.at("good").verdict, Verdict::pass);
}

TEST_F(Delivery, SurvivesARunWhoseTimeIsDamaged) {
  SampleRun run = run_of("a", {{"a", 100}});
  run.plan.started = 1e300;
  run.write(runs_ / "a");
  EXPECT_THAT(fleet_json(merged()), HasSubstr("an unknown time"));
}

TEST_F(Delivery, BelievesTheJournalAndNotAStoredReport) {
  write_file(add(run_of("a", {{"a", 50}})) / "report.json", R"({"verdict": "PASS"})");
  EXPECT_EQ(merged().verdict, Verdict::fail);
}

TEST_F(Delivery, TakesARunOnceThoughItIsLinkedOrCopiedHalfWay) {
  const Path run = add(run_of("a", {{"a", 100}}));
  fs::create_directory_symlink(run, runs_ / "latest");
  fs::create_directory_symlink(runs_.path(), runs_ / "loop");
  fs::copy(run, runs_ / "copy", fs::copy_options::recursive);
  fs::resize_file(runs_ / "copy/journal/1.jsonl", 10);
  const Fleet fleet = merged();
  EXPECT_EQ(fleet.collection.runs.size(), 1);
  EXPECT_EQ(fleet.verdict, Verdict::pass);
}

TEST_F(Delivery, IsNeverGreenWithNoRun) {
  EXPECT_THAT(briefly(merged().findings), ElementsAre("ERROR no-run "));
  EXPECT_THAT(error_of<InputError>([&] { collect_runs(std::array{runs_ / "typo"}); }),
              HasSubstr("typo is not a folder"));
}

TEST_F(Delivery, DoesNotCountAPartialInjectedOrOtherPlansRunWhenAPlanIsDemanded) {
  SampleRun partial = run_of("partial", {{"p", 100}});
  partial.plan.partial = {"only one check"};
  SampleRun injected = run_of("injected", {{"i", 100}});
  injected.plan.cases[0].injection = {"flip", 1};
  SampleRun quick = run_of("quick", {{"q", 100}});
  quick.plan.plan = Plan::quick;
  for (const SampleRun& run : {partial, injected, quick}) {
    add(run);
  }
  EXPECT_THAT(briefly(merged({.plan = Plan::standard}).findings),
              ElementsAre("ERROR not-counted injected", "ERROR not-counted partial", "ERROR not-counted quick"));
  EXPECT_THAT(briefly(merged().findings), ElementsAre("ERROR not-counted injected", "WARN not-counted partial"));
}

TEST_F(Delivery, WarnsOfALoosenedLimitAndIgnoresItWhenLimitsAreDemanded) {
  add(run_of("a", {{"a1", 81}, {"a2", 81}}));
  SampleRun loosened = run_of("b", {{"b", 79.5}});
  loosened.add_layer(R"({"limits": {"memory.bandwidth.read": {"min": 10}}})");
  add(loosened);
  EXPECT_THAT(briefly(merged().findings), ElementsAre("WARN mixed-limits b"));
  EXPECT_THAT(briefly(merged({}, [](const RunPlan&) { return SampleRun().plan.thresholds; }).findings),
              ElementsAre("FAIL limit b GPU-b"));
}

TEST_F(Delivery, MatchesHostsWithAndWithoutTheirDomainButNotAcrossDomains) {
  for (const char* host : {"A.site", "b", "c.east"}) {
    add(run_of(host, {{host, 100}}));
  }
  EXPECT_THAT(briefly(merged({.hosts = {"a", "b.site", "c.west"}}).findings),
              ElementsAre("ERROR missing-host c.west", "WARN unexpected-host c.east"));
}

TEST_F(Delivery, ReportsAgreeInEveryFormatAndKeepHostileNamesAsText) {
  SampleRun run = run_of(kHostile, {{kHostile, 50}});
  run.plan.gpus[0].name = kHostile;
  add(run);
  add(run_of("good", {{"g", 100}}));
  const Scratch out;
  const Fleet fleet = merged({.hosts = {"good", "gone"}});
  write_fleet_reports(fleet, out.path());

  const auto json = nlohmann::json::parse(read_file(out / "fleet.json"));
  EXPECT_EQ(json.at("verdict"), "FAIL");
  EXPECT_EQ(json.at("gpus").back().at("values").at("memory.bandwidth.read"), 100);
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_file((out / "junit.xml").c_str()));
  EXPECT_EQ(
      pugi::xpath_query("concat(count(//failure), count(//script), //error/../@classname)").evaluate_string(junit),
      "10gone");
  const std::string page = read_file(out / "fleet.html");
  EXPECT_THAT(page, testing::AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("never reported"),
                                   testing::Not(HasSubstr("<script"))));
  const auto rows = split(read_file(out / "fleet.csv"), '\n');
  EXPECT_THAT(rows, ElementsAre(HasSubstr("memory.bandwidth.read"), testing::StartsWith("\"'=cmd"),
                                testing::StartsWith("\"'=cmd"), testing::StartsWith("gone,node,ERROR"),
                                testing::StartsWith("good,0000:18:00.0,PASS")));
  EXPECT_THAT(fleet_text(fleet, Style::plain),
              testing::AllOf(testing::EndsWith(fleet.headline + "\n"), testing::Not(HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace assay::selftest
