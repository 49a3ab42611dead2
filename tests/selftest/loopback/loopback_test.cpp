#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/burn/gpu_rig.hpp"
#include "harness/peer/collectives.hpp"
#include "harness/peer/peer_copies.hpp"
#include "tests/selftest/common/quiet_services.hpp"

// The code for several GPUs, run as far as one real GPU allows.

namespace assay::selftest {
namespace {

using testing::HasSubstr;

class Loopback : public testing::Test, public QuietServices {
 protected:
  void SetUp() override {
    cudaDeviceProp properties{};
    if (!succeeded(cudaGetDeviceProperties(&properties, 0))) {
      GTEST_SKIP() << "there is no GPU";
    }
    const auto digits = kernels::as<std::array<std::uint8_t, sizeof(properties.uuid)>>(properties.uuid);
    const std::string uuid = fmt::format("GPU-{:02x}", fmt::join(digits, ""));
    plan.gpus = {{.index = 0, .uuid = uuid, .pci = "first"}, {.index = 1, .uuid = uuid, .pci = "second"}};
  }

  Case new_case(std::optional<Injection> injection = {}) {
    return {{}, plan, {.injection = std::move(injection)}, *this};
  }

  static std::size_t rows_of(const Case& test) { return test.record.tables.at(0).rows.size(); }

  RunPlan plan;
  const Injection corruption{fault::kCorruptTransfer, 12345};
  const std::vector<std::uint64_t> sizes{1, 100'003, 64 << 20};
};

TEST_F(Loopback, AGpuCopiesToItselfAsItsOwnPeer) {
  Case test = new_case();
  measure_peer_copies(test, plan.gpus, (64 << 20) + 7, 3);
  EXPECT_EQ(rows_of(test), 2U * 5) << "two directions of five measures";
  EXPECT_GT(test.record.measurements.at(0).value, 1);
  EXPECT_EQ(worst_verdict(test.record.findings), Verdict::pass);
}

TEST_F(Loopback, ACorruptPeerCopyIsCaughtWithItsPairAndMethod) {
  Case test = new_case(corruption);
  const Finding finding = stop_of([&] { measure_peer_copies(test, plan.gpus, kLeastPeerBytes, 1); });
  EXPECT_THAT(finding.message, HasSubstr("copy from first to second"));
  EXPECT_EQ(finding.location, test.record.planted);
}

TEST_F(Loopback, NcclRunsWithOneRank) {
  Case test = new_case();
  measure_collectives(test, std::span(plan.gpus).first(1), sizes, 2);
  EXPECT_EQ(rows_of(test), 2 * sizes.size());
}

TEST_F(Loopback, ACorruptCollectiveIsCaught) {
  Case test = new_case(corruption);
  const Finding finding = stop_of([&] { measure_collectives(test, std::span(plan.gpus).first(1), sizes, 1); });
  EXPECT_THAT(finding.message, HasSubstr("all-reduce"));
  EXPECT_EQ(finding.location, test.record.planted);
}

TEST_F(Loopback, TheBurnReadsAndVerifiesItsPeersUnderTensorLoad) {
  Case test = new_case();
  Bench bench(test, plan.gpus.front());
  const DeviceBuffer first(64 << 20);
  const DeviceBuffer second(64 << 20);
  const Pattern pattern = bench.fresh_pattern();
  kernels::fill(bench.stream, first, pattern);
  kernels::fill(bench.stream, second, pattern.inverse());
  bench.stream.wait();
  GpuRig rig(bench, TensorSource::automatic, {{"first", first, pattern}, {"second", second, pattern.inverse()}});
  EXPECT_GT(rig.run(Phase::peer_links, 0.2).work.at("peer_links").amount, 0);

  bench.faults.flip_bit(bench.stream, second);
  EXPECT_THAT(stop_of([&] { rig.run(Phase::peer_links, 0.2); }).message, HasSubstr("a read from second"));
}

}  // namespace
}  // namespace assay::selftest
