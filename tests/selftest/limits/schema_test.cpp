#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/limits/layer.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

using Json = nlohmann::json;
using testing::UnorderedElementsAreArray;

Json schema() { return Json::parse(read_file(source_folder() / "thresholds" / "schema.json")); }

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : object.at("properties").items()) {
    keys.push_back(key);
  }
  return keys;
}

template <typename Facts>
void expect_same_facts(const Json& object) {
  EXPECT_THAT(keys_of(object), UnorderedElementsAreArray(split_field_names<Facts>()));
  const Facts facts;
  for_each_field(facts, [&]<typename T>(std::string_view name, const std::optional<T>& /*fact*/) {
    const char* type = std::is_same_v<T, int> ? "integer" : (std::is_same_v<T, bool> ? "boolean" : "string");
    EXPECT_EQ(object.at("properties").at(std::string(name)).at("type"), type) << name;
  });
}

TEST(Schema, HasTheLoadersKeysAndTypes) {
  const Json root = schema();
  const Json& sections = root.at("properties");
  EXPECT_THAT(keys_of(root), UnorderedElementsAreArray(file_keys()));
  EXPECT_THAT(keys_of(sections.at("limits").at("additionalProperties")), UnorderedElementsAreArray(limit_keys()));
  EXPECT_EQ(sections.at("schema_version").at("const"), kThresholdFormat);
  expect_same_facts<Hardware>(sections.at("hardware"));
  expect_same_facts<Platform>(sections.at("platform"));
}

TEST(Schema, OffersEveryBasisThatAFileMayGive) {
  std::vector<std::string_view> bases;
  std::ranges::copy_if(enum_names(Basis{}), std::back_inserter(bases),
                       [](std::string_view name) { return is_from_file(*enum_named<Basis>(name)); });
  const auto offered = schema().at("/properties/limits/additionalProperties/properties/basis/enum"_json_pointer);
  EXPECT_THAT(offered.get<std::vector<std::string>>(), UnorderedElementsAreArray(bases));
}

}  // namespace
}  // namespace assay::selftest
