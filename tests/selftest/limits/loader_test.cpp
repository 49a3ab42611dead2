#include <gmock/gmock.h>

#include "harness/limits/layer.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/support/errors.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/property.hpp"
#include "tests/selftest/common/sample_checks.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* kModel = R"({"model": "Sample", "pci_device_ids": ["0x20B0"],
  "hardware": {"sm_count": 108, "ecc": true},
  "limits": {"memory.bandwidth.read": {"min": 80, "warn_min": 90, "unit": "GB/s", "workload": 1, "basis": "measured"}}})";

class Thresholds : public testing::Test {
 protected:
  Thresholds() { scratch.write("models/sample.json", kModel); }

  Profile profile(const std::vector<std::string>& texts, const std::string& device_id = "0x20b0") const {
    std::vector<Path> layers;
    layers.reserve(texts.size());
    for (const std::string& text : texts) {
      layers.push_back(scratch.write(fmt::format("site{}.json", layers.size()), text));
    }
    const std::vector<Gpu> gpus{{.pci_device_id = device_id}};
    return profile_for(load_thresholds(gpus, layers, sample_checks(), scratch / "models"), gpus.front());
  }

  std::string refusal(const std::vector<std::string>& texts) const {
    return error_of<InputError>([&] { profile(texts); });
  }

  static std::string read_limit(const std::string& members) {
    return R"({"limits": {"memory.bandwidth.read": {)" + members + "}}}";
  }

  Scratch scratch;
};

TEST_F(Thresholds, AModelIsFoundByItsDeviceIdInEitherCase) {
  EXPECT_EQ(profile({}, "0x20B0").model, "Sample");
  EXPECT_EQ(profile({}, "0x20b0").hardware.sm_count, 108);
  EXPECT_EQ(profile({}, "0x1234").model, std::nullopt);
}

TEST_F(Thresholds, ALayerChangesOnlyWhatItNames) {
  const Profile layered =
      profile({R"({"hardware": {"ecc": false}, "platform": {"gpu_count": 8}})", read_limit(R"("min": 70)")});
  const Limit& read = layered.limits.at("memory.bandwidth.read");
  EXPECT_EQ(layered.hardware.sm_count, 108);
  EXPECT_EQ(layered.hardware.ecc, false);
  EXPECT_EQ(layered.platform.gpu_count, 8);
  EXPECT_EQ(read.min, 70);
  EXPECT_EQ(read.warn_min, 90);
  EXPECT_EQ(read.basis, Basis::site);
  EXPECT_EQ(read.workload, std::nullopt);
  EXPECT_THAT(read.origin.file, EndsWith("site1.json"));
  EXPECT_THAT(read.warn_origin.file, EndsWith("sample.json"));
}

TEST_F(Thresholds, ANewWarningLeavesTheFailingLimitItsOrigin) {
  const Limit read = profile({read_limit(R"("warn_min": 95)")}).limits.at("memory.bandwidth.read");
  EXPECT_EQ(read.basis, Basis::measured);
  EXPECT_EQ(read.origin.sha256, sha256(kModel));
}

TEST_F(Thresholds, ALimitForAnotherWorkloadKeepsNothingOfTheOld) {
  EXPECT_EQ(profile({read_limit(R"("min": 7, "workload": 2)")}).limits.at("memory.bandwidth.read").warn_min,
            std::nullopt);
}

TEST_F(Thresholds, ALimitFromNewEvidenceKeepsNoOldWarning) {
  EXPECT_EQ(profile({read_limit(R"("min": 7, "basis": "measured")")}).limits.at("memory.bandwidth.read").warn_min,
            std::nullopt);
}

TEST_F(Thresholds, ALayerForOtherDevicesIsLeftOut) {
  EXPECT_EQ(profile({R"({"pci_device_ids": ["2330"], "hardware": {"sm_count": 1}})"}).hardware.sm_count, 108);
}

TEST_F(Thresholds, TheHashFollowsTheValuesAndNotTheFiles) {
  const std::string shipped = profile({}).sha256;
  EXPECT_EQ(profile({read_limit(R"("min": 80.0, "workload": 1, "source": "agreed")")}).sha256, shipped);
  EXPECT_NE(profile({read_limit(R"("min": 79, "workload": 1)")}).sha256, shipped);
  EXPECT_NE(profile({R"({"platform": {"nvlinks": 1}})"}).sha256, profile({R"({"hardware": {"nvlinks": 1}})"}).sha256);
}

TEST_F(Thresholds, AFileAsAnEditorSavesItReadsTheSame) {
  const std::string saved =
      "\xEF\xBB\xBF// agreed\r\n{\"Limits\": {\r\n\r\n/* x */ \"Memory.Bandwidth.READ\": "
      "{\"MIN\": 70, \"unit\": \"gb/s\", \"basis\": \"Site\"}}}\r\n";
  EXPECT_EQ(profile({saved}).sha256, profile({read_limit(R"("min": 70)")}).sha256);
}

TEST_F(Thresholds, EachMistakeIsRefusedWithItsFileAndPlace) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"{\n\"limits\": {},\n}", "line 3"},
      {"", "not valid JSON"},
      {"[1]", "the file must be an object"},
      {R"({"limts": {}})", "unknown key 'limts'; did you mean 'limits'?"},
      {R"({"platform": {"gpu_cnt": 8}})", "'platform/gpu_cnt'; did you mean 'gpu_count'?"},
      {R"({"platform": {"gpu_count": 7.5}})", "'platform/gpu_count' must be a whole number"},
      {R"({"limits": {"memory.bandwith.read": {"min": 1}}})", "did you mean 'memory.bandwidth.read'?"},
      {R"({"limits": {}, "Limits": {}})", "duplicate key 'Limits'"},
      {R"({"waivers": {"kernel-log": "a container"}})", "did you mean 'kernel_log'?"},
      {R"({"waivers": {"mismatches": "known"}})", "unknown reading to waive 'mismatches'"},
      {R"({"waivers": {"kernel_log": " "}})", "must be some text"},
      {R"({"schema_version": 2, "new_section": 1})", "schema_version is 2"},
      {R"({"pci_device_ids": ["0x233010DE"]})", "four hexadecimal digits"},
      {R"({"pci_device_ids": []})", "not empty"},
      {read_limit(R"("min": 1, "min": 2)"), "duplicate key 'limits/memory.bandwidth.read/min'"},
      {read_limit(R"("mni": 1)"), "did you mean 'min'?"},
      {read_limit(R"("min": "3000 GB/s")"), "must be a number"},
      {read_limit(R"("min": 1e999)"), "overflow"},
      {read_limit(R"("unit": "GB/s")"), "a limit with a min"},
      {read_limit(R"("min": 1, "unit": "MB/s")"), "'MB/s', but is measured in 'GB/s'"},
      {read_limit(R"("min": 1, "unit": "Gb/s")"), "'Gb/s', but is measured in 'GB/s'"},
      {read_limit(R"("min": 1, "basis": "fallback")"), "measured, published, derived or site"},
      {read_limit(R"("min": 9, "max": 8)"), "min of 9 above its max of 8"},
      {read_limit(R"("max": 8)"), "min of 80 above its max of 8"},
      {std::string(60'000, '['), "more than the limit"},
      {std::string(2 << 20, ' '), "larger than the limit"},
  };
  for (const auto& [text, message] : mistakes) {
    EXPECT_THAT(refusal({text}), AllOf(HasSubstr("site0.json"), HasSubstr(message)));
  }
}

TEST_F(Thresholds, TheToleranceBetweenSiblingsIsALimit) {
  EXPECT_EQ(profile({R"({"limits": {"node.siblings.behind": {"max": 5}}})"}).limits.at("node.siblings.behind").max, 5);
}

TEST_F(Thresholds, WhatModelsHaveInCommonLiesUnderTheirOwnFiles) {
  scratch.write("common/host.json", R"({"pci_device_ids": ["20b0"], "hardware": {"sm_count": 1, "nvlinks": 2}})");
  EXPECT_EQ(profile({}).hardware.sm_count, 108);
  EXPECT_EQ(profile({}).hardware.nvlinks, 2);
}

TEST_F(Thresholds, TwoModelFilesForOneDeviceAreRefused) {
  scratch.write("models/copy.json", kModel);
  EXPECT_THAT(refusal({}), AllOf(HasSubstr("copy.json"), HasSubstr("sample.json"), HasSubstr("0x20b0")));
}

TEST_F(Thresholds, AMissingFileIsNamed) {
  const std::vector<Path> layers{scratch / "absent.json"};
  EXPECT_THAT(error_of<InputError>([&] { load_thresholds({}, layers, {}); }), HasSubstr("absent.json"));
}

TEST(StoredThresholds, OpenAfterTheirChecksAreGone) {
  const std::vector<ThresholdFile> stored{
      {"old.json", R"({"limits": {"gone.check.rate": {"min": 1}}, "waivers": {"gone": "x"}})"}};
  EXPECT_EQ(profile_for(stored, {}).limits.at("gone.check.rate").min, 1);
}

RC_GTEST_PROP(DamagedThresholds, AreReadOrRefusedByName, (std::size_t place, char letter)) {
  std::string text = kModel;
  text[place % text.size()] = letter;
  const std::string outcome = error_of<InputError>([&] { parse_layer({"damaged.json", text}); });
  RC_ASSERT(outcome.starts_with("damaged.json: ") || outcome == "(nothing was thrown)");
}

}  // namespace
}  // namespace assay::selftest
