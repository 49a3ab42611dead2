#include "harness/node/discovery.hpp"

#include <gmock/gmock.h>
#include <nvml.h>

#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Discovery discover_with(const std::string& visibility) {
  setenv("CUDA_VISIBLE_DEVICES", visibility.c_str(), 1);  // the node puts it back
  return discover_gpus();
}

std::vector<int> indices(const Discovery& found) {
  std::vector<int> all;
  std::ranges::transform(found.gpus, std::back_inserter(all), &Gpu::index);
  return all;
}

TEST(Discovery, SavesEachGpusIdentity) {
  const standin::Node node(4);
  const Discovery found = discover_gpus();
  ASSERT_THAT(indices(found), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(found.gpus_on_bus, 4);
  EXPECT_THAT(found.partial, IsEmpty());
  const Gpu& gpu = found.gpus[3];
  EXPECT_EQ(gpu.uuid, standin::gpu(3).uuid);
  EXPECT_EQ(gpu.serial, standin::gpu(3).serial);
  EXPECT_EQ(gpu.pci, "0000:42:00.0");
  EXPECT_EQ(gpu.pci_device_id, "0x2330");
  EXPECT_EQ(gpu.module, 4);
}

TEST(Discovery, VisibilityNarrowsAndOrders) {
  const standin::Node node(4);
  const Discovery found = discover_with("2,1");
  EXPECT_THAT(indices(found), ElementsAre(2, 1));
  EXPECT_THAT(found.partial, ElementsAre(HasSubstr("CUDA_VISIBLE_DEVICES")));
  EXPECT_THAT(indices(discover_with("3,-1,0")), ElementsAre(3));
  EXPECT_THAT(indices(discover_with(standin::gpu(2).uuid + ", " + standin::gpu(1).uuid.substr(0, 7))),
              ElementsAre(2, 1));
}

TEST(Discovery, VisibilityThatNamesNoOneGpuIsAnErrorThatNamesTheVariable) {
  const standin::Node node(2);
  for (const char* const value : {"", "-1", "7", "GPU-0", "NoDevFiles"}) {
    const Discovery found = discover_with(value);
    EXPECT_THAT(found.gpus, IsEmpty()) << value;
    ASSERT_TRUE(found.problem) << value;
    EXPECT_EQ(found.problem->verdict, Verdict::error);
    EXPECT_THAT(found.problem->message, HasSubstr("CUDA_VISIBLE_DEVICES"));
  }
}

TEST(Discovery, NumbersCountTheGpusThatTheJobMayOpen) {
  const standin::Node node(4);
  change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_NO_PERMISSION; });
  change_gpu(1, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_NO_PERMISSION; });
  const Discovery found = discover_with("0,1");
  EXPECT_THAT(indices(found), ElementsAre(2, 3));
  EXPECT_THAT(found.partial, ElementsAre(HasSubstr("kept from this process")));
}

TEST(Discovery, ALostGpuThatVisibilityNamesFailsAndOneThatItLeavesOutDoesNot) {
  const standin::Node node(4);
  change_gpu(1, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
  for (const std::string& value : {std::string("0,1"), standin::gpu(0).uuid + "," + standin::gpu(1).uuid}) {
    EXPECT_EQ(discover_with(value).problem.value_or(Finding{}).code, "gpu-lost") << value;
  }
  EXPECT_THAT(indices(discover_with("0,2")), ElementsAre(0, 2));
  EXPECT_THAT(indices(discover_with("0,1,2,3")), ElementsAre(0, 2, 3));
}

TEST(Discovery, APartitionIsFoundInEitherStyle) {
  const standin::Node node(2);
  change_gpu(1, [](auto& gpu) { gpu.mig_instances = 3; });
  const std::string second = "MIG-2" + standin::gpu(1).uuid.substr(5);
  for (const std::string& name : {second, "MIG-" + standin::gpu(1).uuid + "/2/0"}) {
    const Discovery found = discover_with(name);
    ASSERT_THAT(indices(found), ElementsAre(1)) << name;
    EXPECT_EQ(found.gpus[0].partition, second);
    EXPECT_THAT(found.partial, testing::Contains(HasSubstr("MIG")));
  }
}

TEST(Discovery, ANodeWithNoGpuSaysSo) {
  const standin::Node node(0);
  const Discovery found = discover_gpus();
  ASSERT_TRUE(found.problem);
  EXPECT_EQ(found.problem->code, "no-gpu");
}

}  // namespace
}  // namespace assay::selftest
