#include "harness/support/installation.hpp"
#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

class ClusterScripts : public testing::Test {
 protected:
  ClusterScripts() {
    suite.variables["ASSAY_PROGRAM"] = scripted_programs() / "gpu-assay";
    suite.variables["ASSAY_RUNS"] = suite.folder / "history";
    std::filesystem::create_directory_symlink(source_folder() / "ci", suite.folder / "ci");
  }

  Ended run(const std::string& script) { return suite.run("/bin/bash ci/" + script); }

  Suite suite{2};
};

TEST_F(ClusterScripts, TheNodeProblemDetectorGetsOneLineAndTheVerdictsCode) {
  EXPECT_EQ(run("kubernetes/node-problem-detector.sh").code, 0);
  suite.script = "health.gpu.gpu1=mismatch";
  const Ended ended = run("kubernetes/node-problem-detector.sh");
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.output, StartsWith("FAIL GPU 1"));
  EXPECT_EQ(ended.output, ended.last_line() + "\n");
}

TEST_F(ClusterScripts, AHungProbeIsAProblem) {
  suite.script = "health.gpu.gpu1=hang";
  suite.variables["ASSAY_HEALTH_SECONDS"] = "1";
  const Ended ended = run("kubernetes/node-problem-detector.sh");
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.output, HasSubstr("hung"));
}

TEST_F(ClusterScripts, EachNodeWithGpusGetsAJobForAllOfThem) {
  const Path kubectl = suite.folder.write("bin/kubectl", R"(#!/bin/sh
if [ "$1" = get ]; then printf 'cpu1 <none> <none>\ngpu1 8 7\n'; else cat; fi)");
  std::filesystem::permissions(kubectl, std::filesystem::perms::owner_all);
  suite.variables["PATH"] = kubectl.parent_path().native() + ":/usr/bin:/bin";
  const Ended ended = run("kubernetes/job-per-node.sh example/image quick");
  EXPECT_EQ(ended.code, 0);
  EXPECT_THAT(ended.output,
              testing::AllOf(HasSubstr(R"(values: ["gpu1"])"), HasSubstr(R"("quick", --expect-gpus, "8")"),
                             HasSubstr(R"(nvidia.com/gpu: "7")"), Not(HasSubstr("cpu1"))));
}

TEST_F(ClusterScripts, ANightLooksBackToTheLastAndNeverPublishesItsReport) {
  EXPECT_EQ(run("templates/nightly.sh tonight --plan quick").code, 0);
  const Path first = std::filesystem::canonical(suite.folder / "history/latest");
  suite.script = "memory.first.gpu0=mismatch";
  EXPECT_EQ(run("templates/nightly.sh tonight --plan quick").code, 1);
  EXPECT_EQ(suite.reports("tonight").junit_failures, 1);
  EXPECT_THAT(read_file(suite.folder / "tonight/plan.json"), HasSubstr(first.native()));
  EXPECT_EQ(run("templates/nightly.sh tonight --no-such-option").code, 2);
  EXPECT_FALSE(std::filesystem::exists(suite.folder / "tonight"));
}

}  // namespace
}  // namespace assay::selftest
