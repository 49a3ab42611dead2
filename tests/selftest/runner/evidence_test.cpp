#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

TEST(Evidence, GivesACommandThatRepeatsTheFailureFromTheArchiveAlone) {
  Suite suite(2);
  const Path site = suite.folder.write("site.json", R"({"limits": {"memory.first.rate": {"min": 125}}})");
  ASSERT_EQ(suite.run("gpu-assay run --thresholds site.json --expect-gpus 2 --since 1h").code, 1);
  ASSERT_EQ(suite.run("gpu-assay evidence assay-runs/latest --gpu 1 --out rma.tar.gz").code, 0);
  std::filesystem::remove(site);
  ASSERT_EQ(suite.run("/usr/bin/env tar -xzf rma.tar.gz --strip-components=1").code, 0);

  const std::string summary = read_file(suite.folder / "README.txt");
  const std::size_t start = summary.find("gpu-assay run --plan");
  const Ended again = suite.run(summary.substr(start, summary.find('\n', start) - start) + " --out again");
  EXPECT_EQ(again.code, 1) << again.output;
  EXPECT_THAT(suite.reports("again").cases("FAIL"), ElementsAre("memory.first.gpu1"));
}

}  // namespace
}  // namespace assay::selftest
