#include "harness/journal/codec.hpp"

#include "harness/journal/json.hpp"
#include "harness/journal/json_reader.hpp"

namespace assay {
namespace {

using Json = nlohmann::json;

template <std::size_t Index = 0>
Record record_named(std::string_view name, const rapidjson::Value& body) {
  if constexpr (Index == std::variant_size_v<Record>) {
    throw InputError("unknown kind of record '{}'", name);
  } else {
    using Kind = std::variant_alternative_t<Index, Record>;
    return name == Kind::record_name ? Record(json_as<Kind>(body)) : record_named<Index + 1>(name, body);
  }
}

}  // namespace

template <typename T>
std::string encode(const T& value) {
  return dump_json(Json(value));
}

template <typename T>
T decode(std::string_view text) {
  return json_as<T>(JsonText(text).root());
}

template std::string encode(const RunPlan&);
template RunPlan decode(std::string_view);
template std::string encode(const std::vector<CheckInfo>&);
template std::vector<CheckInfo> decode(std::string_view);

std::string encode_record(const Record& record) {
  return std::visit(
      []<typename Kind>(const Kind& body) {
        return fmt::format(R"({{"{}":{}}})", Kind::record_name, dump_json(Json(body)));
      },
      record);
}

Record decode_record(std::string_view line) {
  const JsonText text(line);
  if (!text.root().IsObject() || text.root().MemberCount() != 1) {
    throw InputError("not a record");
  }
  const auto& member = *text.root().MemberBegin();
  return record_named(json_string(member.name), member.value);
}

}  // namespace assay
