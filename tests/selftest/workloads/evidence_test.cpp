#include <gmock/gmock.h>

#include "harness/cuda/errors.hpp"
#include "harness/cuda/peaks.hpp"
#include "harness/workloads/mismatches.hpp"
#include "harness/workloads/sm_speeds.hpp"
#include "tests/selftest/common/quiet_services.hpp"

namespace assay::selftest {
namespace {

using kernels::Precision;
using kernels::SmResult;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

std::vector<SmResult> healthy_sms() {
  std::vector<SmResult> results;
  results.reserve(8);
  for (std::uint32_t sm = 0; sm < 8; ++sm) {
    results.push_back({7 - sm, 4, 1000, 500, {10, 20, 10, 20}});
  }
  return results;
}

TEST(WrongSms, AreNamedWithUnitAndSeed) {
  std::vector results = healthy_sms();
  EXPECT_THAT(wrong_sms(results, {10, 20}, "fp32", 42), ElementsAre());
  results[2].checksums[3] ^= 1;
  EXPECT_THAT(wrong_sms(results, {10, 20}, "fp32", 42),
              ElementsAre(AllOf(Field(&Finding::location, "SM 5, fp32"), Field(&Finding::message, HasSubstr("seed 42")),
                                Field(&Finding::verdict, Verdict::fail))));
}

TEST(WrongSms, ThatAllAgreeStillFailAgainstTheCpu) {
  EXPECT_EQ(wrong_sms(healthy_sms(), {10, 21}, "fp32", 0).size(), 8U);
}

TEST(WrongSms, AreOutvotedWhereTheCpuHasNoAnswer) {
  std::vector results = healthy_sms();
  results[0].checksums[0] = 11;
  EXPECT_THAT(wrong_sms(results, {}, "special", 0), ElementsAre(Field(&Finding::location, "SM 7, special")));
}

TEST(WrongSms, IncludeOnesThatNeverWroteTheirResult) {
  std::vector<SmResult> results(3);
  std::memset(results.data(), 0xFF, results.size() * sizeof(SmResult));
  EXPECT_EQ(wrong_sms(results, {}, "special", 0).size(), 3U);
}

TEST(WrongWords, AreListedByOffsetWithTheirFlippedBits) {
  const Finding finding = wrong_words({2, {{{0x1'0000'0040, 0xFF, 0xFE}, {0x1'0000'0010, 0, 0x100}}}}, "memory");
  EXPECT_EQ(finding.location, "offset 0x100000010");
  EXPECT_THAT(finding.message,
              HasSubstr("offset 0x100000040 holds 0x000000fe for 0x000000ff (flipped bits 0x00000001)"));
}

TEST(SmSpeeds, NameAnSmThatIsAlwaysSlowAndPassOverOneSlowLaunch) {
  std::vector launches(5, healthy_sms());
  for (auto& launch : launches) {
    launch[1].cycles = 1030;
    launch[4].nanoseconds = 520;
  }
  launches[0][6].cycles = 2000;
  SmSpeeds speeds;
  speeds.add(launches);
  QuietServices services;
  const RunPlan plan;
  Case test({}, plan, {}, services);
  speeds.record(test);
  const auto lag = [](double percent, const char* sm) {
    return AllOf(Field(&Measurement::value, testing::DoubleNear(percent, 1e-9)), Field(&Measurement::location, sm));
  };
  EXPECT_THAT(test.record.measurements, ElementsAre(lag(3, "SM 6"), lag(4, "SM 3")));
}

TEST(CudaErrors, BlameTheHardwareOnlyWhenTheyAreEvidenceAgainstIt) {
  EXPECT_EQ(cuda_failure(cudaErrorECCUncorrectable, "call").finding.verdict, Verdict::fail);
  EXPECT_EQ(cuda_failure(cudaErrorIllegalAddress, "call").finding.verdict, Verdict::fail);
  for (const cudaError_t error : {cudaErrorNoKernelImageForDevice, cudaErrorDevicesUnavailable,
                                  cudaErrorMemoryAllocation, cudaErrorSystemNotReady, cudaErrorInsufficientDriver}) {
    EXPECT_EQ(cuda_failure(error, "call").finding.verdict, Verdict::error) << error;
  }
}

TEST(Peaks, FollowFromTheDevicesAttributes) {
  const Device h100{.architecture = 90,
                    .sm_count = 132,
                    .max_clock_hz = 1.98e9,
                    .memory_clock_hz = 2.619e9,
                    .memory_bus_bits = 5120,
                    .fp32_to_fp64_ratio = 2};
  EXPECT_NEAR(memory_peak(h100), 3352, 1);
  EXPECT_NEAR(fma_peak(h100, Precision::fp32), 66.9, 0.1);
  EXPECT_NEAR(tensor_peak(h100, Precision::bf16).value(), 1070.5, 0.1);
  EXPECT_NEAR(link_peak({.generation = 5, .width = 16}).value(), 63.0, 0.1);

  const Device t4{.architecture = 75, .sm_count = 40, .max_clock_hz = 1.59e9, .fp32_to_fp64_ratio = 32};
  EXPECT_NEAR(tensor_peak(t4, Precision::fp16).value(), 65.1, 0.1);
  EXPECT_EQ(tensor_peak(t4, Precision::bf16), std::nullopt);
  EXPECT_EQ(tensor_peak(t4, Precision::fp64), std::nullopt);
}

}  // namespace
}  // namespace assay::selftest
