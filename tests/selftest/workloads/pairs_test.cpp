#include "harness/peer/pairs.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

namespace assay::selftest {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class Pairs : public testing::TestWithParam<std::size_t> {
 protected:
  /// What is found when each ordered pair has the rate that `rate_of` gives it.
  template <typename RateOf>
  static std::vector<Finding> blamed(const RateOf& rate_of) {
    std::vector<Gpu> gpus;
    std::vector<PairRate> rates;
    for (std::size_t from = 0; from < GetParam(); ++from) {
      gpus.push_back(
          {.index = static_cast<int>(from), .uuid = fmt::format("GPU-{}", from), .pci = fmt::format("bus{}", from)});
      for (std::size_t to = 0; to < GetParam(); ++to) {
        if (to != from) {
          rates.push_back(rate_of(Pair{from, to}));
        }
      }
    }
    return blame_slow_pairs(rates, gpus, "copy");
  }
};

TEST_P(Pairs, EachMeetsOnceAndNoGpuIsTwiceInARound) {
  const std::size_t gpus = GetParam();
  std::set<Pair> met;
  for (const auto& round : pair_rounds(gpus)) {
    std::set<std::size_t> busy;
    for (const Pair pair : round) {
      EXPECT_TRUE(pair.from < gpus && pair.to < gpus);
      EXPECT_TRUE(busy.insert(pair.from).second && busy.insert(pair.to).second);
      EXPECT_TRUE(met.insert(std::min(pair, pair.reversed())).second);
    }
  }
  EXPECT_EQ(met.size(), gpus * (gpus - 1) / 2);
  EXPECT_EQ(pair_rounds(gpus).size(), gpus - 1 + gpus % 2);
}

TEST_P(Pairs, HealthyScatterBlamesNobody) {
  EXPECT_THAT(
      blamed([](Pair pair) { return PairRate{pair, PeerPath::nvlink, 390.0 - static_cast<double>(pair.from)}; }),
      ElementsAre());
}

TEST_P(Pairs, ABridgedPairIsNoYardstickForTheOthers) {
  EXPECT_THAT(blamed([](Pair pair) {
                return pair.from / 2 == pair.to / 2 ? PairRate{pair, PeerPath::nvlink, 260}
                                                    : PairRate{pair, PeerPath::pcie, 22};
              }),
              ElementsAre());
}

TEST_P(Pairs, OneSlowDirectionNamesThePairAndNoGpu) {
  EXPECT_THAT(blamed([](Pair pair) { return PairRate{pair, PeerPath::nvlink, pair == Pair{1, 0} ? 200.0 : 390.0}; }),
              ElementsAre(AllOf(Field(&Finding::verdict, Verdict::fail), Field(&Finding::gpu, ""),
                                Field(&Finding::message, HasSubstr("copy from bus1 to bus0 gives 200 GB/s")))));
}

TEST_P(Pairs, AGpuInEverySlowPairIsNamed) {
  const std::size_t slow = GetParam() / 2;
  const auto findings = blamed([&](Pair pair) {
    return PairRate{pair, PeerPath::nvlink, pair.from == slow || pair.to == slow ? 300.0 : 390.0};
  });
  if (GetParam() == 2) {  // with no good pair to stand out from, only the limits can tell
    EXPECT_THAT(findings, ElementsAre());
  } else {
    EXPECT_THAT(findings, ElementsAre(Field(&Finding::gpu, fmt::format("GPU-{}", slow))));
  }
}

INSTANTIATE_TEST_SUITE_P(Gpus, Pairs, testing::Values(2, 3, 4, 8, 16), testing::PrintToStringParamName());

}  // namespace
}  // namespace assay::selftest
