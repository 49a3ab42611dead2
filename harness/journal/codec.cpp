#include "harness/journal/codec.hpp"

#include "harness/journal/json.hpp"

namespace assay {
namespace {

using Json = nlohmann::json;

template <std::size_t Index = 0>
Record record_named(const std::string& name, const Json& body) {
  if constexpr (Index == std::variant_size_v<Record>) {
    throw InputError("unknown kind of record '{}'", name);
  } else {
    using Kind = std::variant_alternative_t<Index, Record>;
    return name == Kind::record_name ? Record(body.get<Kind>()) : record_named<Index + 1>(name, body);
  }
}

template <typename Convert>
auto parse(std::string_view text, const Convert& convert) {
  try {
    return convert(Json::parse(text));
  } catch (const Json::exception& error) {
    throw InputError("{}", error.what());
  }
}

}  // namespace

template <typename T>
std::string encode(const T& value) {
  return dump_json(Json(value));
}

template <typename T>
T decode(std::string_view text) {
  return parse(text, [](const Json& json) { return json.get<T>(); });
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
  return parse(line, [](const Json& json) {
    if (!json.is_object() || json.size() != 1) {
      throw InputError("not a record");
    }
    return record_named(json.begin().key(), json.front());
  });
}

}  // namespace assay
