#include <gmock/gmock.h>

#include <numeric>

#include "harness/support/errors.hpp"
#include "harness/workloads/samples.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/thread_pool.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/property.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> sampled_from(const std::vector<double>& script, const Sampling& sampling) {
  std::size_t next = 0;
  return sample(sampling, [&] { return script.at(std::min(next++, script.size() - 1)); });
}

TEST(Sampling, DropsTheWarmUpAndKeepsASlowSample) {
  EXPECT_THAT(sampled_from({1, 52, 52, 39, 52, 52}, {.cap_seconds = 100}), ElementsAre(52, 52, 39, 52, 52));
}

TEST(Sampling, GoesOnWhileTheMedianIsUnsteadyUntilItsCap) {
  const std::vector<double> noisy{1, 40, 60, 45, 55, 50};
  EXPECT_GT(sampled_from(noisy, {.cap_seconds = 100}).size(), 5U);
  EXPECT_EQ(sampled_from(noisy, {.cap_seconds = 0}).size(), 5U);
}

std::vector<std::uint64_t> sizes_with(const std::map<std::string, std::string>& settings) {
  RunPlan plan;
  for (const auto& [name, value] : settings) {
    plan.settings["sweep." + name] = value;
  }
  return sizes_in_range({{.name = "sweep", .parameters = size_range_parameters("1KiB", "8KiB", "2")}, plan});
}

TEST(SizeRange, GrowsByFactorOrByStepAndEndsAtTheMaximum) {
  EXPECT_THAT(sizes_with({}), ElementsAre(1024, 2048, 4096, 8192));
  EXPECT_THAT(sizes_with({{"step", "3KiB"}}), ElementsAre(1024, 4096, 7168, 8192));
  EXPECT_THAT(sizes_with({{"min", "1"}, {"max", "3"}, {"step", "1"}}), ElementsAre(1, 2, 3));
  EXPECT_THAT(sizes_with({{"min", "1"}, {"max", "4"}, {"factor", "1.1"}}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(sizes_with({{"min", "7"}, {"max", "7"}}), ElementsAre(7));
}

TEST(SizeRange, ThatCannotWorkIsRefused) {
  const auto refusal = [](const std::map<std::string, std::string>& settings) {
    return error_of<InputError>([&] { sizes_with(settings); });
  };
  EXPECT_THAT(refusal({{"step", "0"}}), HasSubstr("below the minimum"));
  EXPECT_THAT(refusal({{"factor", "1"}}), HasSubstr("below the minimum"));
  EXPECT_THAT(refusal({{"min", "1MiB"}}), HasSubstr("reversed: min is 1MiB and max is 8KiB"));
  EXPECT_THAT(refusal({{"max", "1TiB"}, {"step", "1"}}), HasSubstr("more than 10000 sizes"));
  EXPECT_THAT(error_of<InputError>([] { require_device_memory({.memory_bytes = 80ULL << 30}, 0x1p37, "max"); }),
              HasSubstr("max needs 128 GiB of device memory"));
  EXPECT_THAT(error_of<InputError>([] { require_host_memory(1ULL << 50, "max"); }), HasSubstr("host can spare"));
}

RC_GTEST_PROP(Bisection, FindsTheLargestSizeWithinItsResolution,
              (std::uint32_t limit, std::uint32_t cap, std::uint8_t grain)) {
  const std::uint64_t found = largest_possible(cap, grain + 1, [&](std::uint64_t bytes) { return bytes <= limit; });
  RC_ASSERT(found <= std::min(limit, cap));
  RC_ASSERT(found + grain >= std::min(limit, cap));
}

TEST(ThreadPool, DoesEachTileExactlyOnce) {
  for (const std::size_t threads : {1U, 2U, 8U}) {
    ThreadPool pool(threads);
    std::vector<std::atomic<int>> done(1000);
    std::atomic<std::size_t> finished = 0;
    pool.meet(3);
    pool.run_tiles(done.size(), [&](std::size_t, std::size_t tile) { ++done[tile]; }, [&](std::size_t) { ++finished; });
    EXPECT_TRUE(std::ranges::all_of(done, [](const auto& count) { return count == 1; }));
    EXPECT_EQ(finished, threads);
  }
}

TEST(ThreadPool, PassesOnWhatAJobThrowsAndWorksOn) {
  ThreadPool pool(3);
  EXPECT_EQ(error_of([&] { pool.run([](std::size_t) { throw std::runtime_error("lost"); }); }), "lost");
  std::atomic<int> ran = 0;
  pool.run([&](std::size_t) { ++ran; });
  EXPECT_EQ(ran, 3);
}

}  // namespace
}  // namespace assay::selftest
