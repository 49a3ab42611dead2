#include "harness/limits/plausibility.hpp"

#include <gmock/gmock.h>

#include "harness/support/errors.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/sample_checks.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> doubts(const std::string& text) {
  const std::vector<Layer> models{parse_layer({"small.json", R"({"pci_device_ids": ["0001"], "limits": {
        "memory.bandwidth.read": {"min": 250, "peak": 300}, "launch.latency.wall": {"max": 30}}})"}),
                                  parse_layer({"large.json", R"({"pci_device_ids": ["0002"], "limits": {
        "memory.bandwidth.read": {"min": 3000, "peak": 3352}}})"})};
  return check_plausibility(parse_layer({"site.json", text}), models, sample_checks());
}

std::string read_floor(double floor, const std::string& scope = "") {
  return fmt::format(R"({{{} "limits": {{"memory.bandwidth.read": {{"min": {}}}}}}})", scope, floor);
}

TEST(Plausibility, AFloorAboveThePeakOfEveryModelInReachIsRefused) {
  EXPECT_THAT(doubts(read_floor(3100)), IsEmpty());
  EXPECT_THAT(error_of<InputError>([] { doubts(read_floor(3400)); }), HasSubstr("above the physical peak of 3352"));
  EXPECT_THAT(error_of<InputError>([] { doubts(read_floor(3100, R"("pci_device_ids": ["0001"],)")); }),
              HasSubstr("site.json: 'memory.bandwidth.read' has a floor of 3100 GB/s, above the physical peak of 300"));
}

TEST(Plausibility, ALimitThatCouldNotFailIsFlagged) {
  EXPECT_THAT(doubts(read_floor(3.045)), ElementsAre(HasSubstr("so low that it could not fail")));
  EXPECT_THAT(doubts(read_floor(250)), IsEmpty());
  EXPECT_THAT(doubts(read_floor(250, R"("pci_device_ids": ["0002"],)")), ElementsAre(HasSubstr("model's own is 3000")));
  EXPECT_THAT(doubts(R"({"limits": {"burn.sustained.tensor": {"min": 0}}})"), ElementsAre(HasSubstr("any rate")));
  EXPECT_THAT(doubts(R"({"limits": {"launch.latency.wall": {"max": 9000}}})"), ElementsAre(HasSubstr("so high")));
}

}  // namespace
}  // namespace assay::selftest
