#include "harness/support/installation.hpp"
#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

TEST(Slurm, HooksAndRunsOnARealOneNodeCluster) {
  Suite suite(2);
  const std::string isolated = "/usr/bin/unshare --net --uts --pid --mount-proc --kill-child ";
  const Path probe = suite.folder.write("probe.sh", "command -v slurmctld && command -v slurmd && command -v ip");
  if (suite.run(isolated + "sh " + probe.native()).code != 0) {
    ASSERT_FALSE(environment_variable("REQUIRE_SLURM_TEST")) << "Slurm or the right to make namespaces is missing";
    GTEST_SKIP() << "this needs root, for namespaces, and the packages of `ci/setup.sh slurm`";
  }
  std::vector<std::string> command = suite.words(isolated + "bash");
  command.push_back(source_folder() / "tests/selftest/cluster/slurm.sh");
  command.push_back(scripted_programs() / "gpu-assay");
  const Ended ended = Started(command, suite.variables, suite.folder / "slurm.txt").wait();
  EXPECT_EQ(ended.code, 0) << ended.output;
}

}  // namespace
}  // namespace assay::selftest
