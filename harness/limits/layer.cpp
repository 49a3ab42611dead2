#include "harness/limits/layer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

using Json = nlohmann::json;

// The library's parser slows with the square of the number of objects when it has a callback.
constexpr int kMostItems = 50'000;

std::string canonical(std::string_view key) { return lower_case(trimmed(key)); }

/// The library would silently keep the last of two equal keys.
Json parse_with_unique_keys(const std::string& text) {
  std::vector<std::set<std::string>> open_objects;
  std::vector<std::string> last_keys;
  int items = 0;
  const auto watch = [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    if (++items > kMostItems) {
      throw InputError("it has more than the limit of {} keys and values", kMostItems);
    }
    if (event == Json::parse_event_t::object_start) {
      open_objects.emplace_back();
      last_keys.emplace_back();
    } else if (event == Json::parse_event_t::object_end) {
      open_objects.pop_back();
      last_keys.pop_back();
    } else if (event == Json::parse_event_t::key) {
      last_keys.back() = parsed.get<std::string>();
      if (!open_objects.back().insert(canonical(last_keys.back())).second) {
        throw InputError("duplicate key '{}'; keep one", join(last_keys, "/"));
      }
    }
    return true;
  };
  try {
    return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError("not valid JSON: {}", reason.substr(reason.find("] ") + 2));
  }
}

/// A JSON value and the keys that lead to it.
class Node {
 public:
  Node(const Json& json, std::string path) : json_(&json), path_(std::move(path)) {}

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(
        "{} must be {}, not {}", path_.empty() ? "the file" : "'" + path_ + "'", wanted,
        json_->is_structured() && !json_->empty() ? fmt::format("an {}", json_->type_name()) : json_->dump());
  }

  std::map<std::string, Node> members() const {
    require(json_->is_object(), "an object in { }");
    std::map<std::string, Node> members;
    for (const auto& [key, value] : json_->items()) {
      members.emplace(canonical(key), Node(value, path_.empty() ? key : path_ + "/" + key));
    }
    return members;
  }

  std::map<std::string, Node> members(const std::vector<std::string>& allowed) const {
    auto found = members();
    for (const auto& [key, member] : found) {
      if (std::ranges::count(allowed, key) == 0) {
        throw InputError("unknown key '{}'; did you mean '{}'? The keys here are {}", member.path_,
                         nearest_name(key, allowed), join(allowed, ", "));
      }
    }
    return found;
  }

  std::vector<Node> elements() const {
    require(json_->is_array() && !json_->empty(), "a list in [ ] that is not empty");
    std::vector<Node> elements;
    for (const Json& element : *json_) {
      elements.emplace_back(element, path_);
    }
    return elements;
  }

  template <typename T>
  T as() const {
    if constexpr (std::is_same_v<T, std::string>) {
      require(json_->is_string() && !trimmed(json_->get<T>()).empty(), "some text in quotes");
      return std::string(trimmed(json_->get<T>()));
    } else if constexpr (std::is_same_v<T, bool>) {
      require(json_->is_boolean(), "true or false");
    } else if constexpr (std::is_same_v<T, int>) {
      const auto number = as<double>();
      require(number >= 0 && number <= std::numeric_limits<int>::max() && number == std::floor(number),
              "a whole number that is not negative");
    } else {
      require(json_->is_number(), "a number, without quotes or unit");
    }
    return json_->get<T>();
  }

  void require(bool holds, std::string_view wanted) const {
    if (!holds) {
      refuse(wanted);
    }
  }

 private:
  const Json* json_;
  std::string path_;
};

using Members = std::map<std::string, Node>;

template <typename T>
void read(const Members& members, std::string_view key, std::optional<T>& value) {
  if (const auto found = members.find(std::string(key)); found != members.end()) {
    value = found->second.as<T>();
  }
}

template <Described Facts>
Facts read_facts(const Node& node) {
  constexpr auto kNames = split_field_names<Facts>();
  const Members members = node.members({kNames.begin(), kNames.end()});
  Facts facts;
  for_each_field(facts, [&](std::string_view name, auto& fact) { read(members, name, fact); });
  return facts;
}

Basis read_basis(const Node& node) {
  const auto basis = enum_named<Basis>(lower_case(node.as<std::string>()));
  node.require(basis && is_from_file(*basis), "measured, published, derived or site");
  return *basis;
}

Limit read_limit(const Node& node, const Origin& origin) {
  const Members members = node.members(limit_keys());
  Limit limit{.origin = origin, .warn_origin = origin};
  read(members, "min", limit.min);
  read(members, "max", limit.max);
  read(members, "warn_min", limit.warn_min);
  read(members, "warn_max", limit.warn_max);
  read(members, "peak", limit.peak);
  read(members, "workload", limit.workload);
  for (const auto& [key, member] : members) {
    if (key == "unit") {
      limit.unit = member.as<std::string>();
    } else if (key == "source") {
      limit.source = member.as<std::string>();
    } else if (key == "basis") {
      limit.basis = read_basis(member);
    }
  }
  node.require(limit.min || limit.max || limit.warn_min || limit.warn_max,
               "a limit with a min, max, warn_min or warn_max");
  return limit;
}

std::string read_device_id(const Node& node) {
  const std::string text = lower_case(node.as<std::string>());
  const std::string digits = text.starts_with("0x") ? text.substr(2) : text;
  node.require(digits.size() == 4 && digits.find_first_not_of("0123456789abcdef") == std::string::npos,
               R"(four hexadecimal digits without the vendor's 10de, like "0x2330")");
  return "0x" + digits;
}

void read_section(const std::string& key, const Node& node, Layer& layer) {
  if (key == "model") {
    layer.model = node.as<std::string>();
  } else if (key == "pci_device_ids") {
    std::ranges::transform(node.elements(), std::back_inserter(layer.pci_device_ids), read_device_id);
  } else if (key == "hardware") {
    layer.hardware = read_facts<Hardware>(node);
  } else if (key == "platform") {
    layer.platform = read_facts<Platform>(node);
  } else if (key == "limits") {
    for (const auto& [name, limit] : node.members()) {
      layer.limits[name] = read_limit(limit, layer.origin);
    }
  } else if (key == "waivers") {
    for (const auto& [name, reason] : node.members()) {
      layer.waivers[name] = reason.as<std::string>();
    }
  }
}

}  // namespace

bool Layer::applies_to(const Gpu& gpu) const {
  return pci_device_ids.empty() || std::ranges::count(pci_device_ids, lower_case(gpu.pci_device_id)) > 0;
}

Layer parse_layer(const ThresholdFile& file) {
  try {
    const Json json = parse_with_unique_keys(file.text);
    const Node root(json, "");
    std::optional<int> version;
    read(root.members(), "schema_version", version);
    if (version.value_or(kThresholdFormat) != kThresholdFormat) {
      throw InputError("its schema_version is {}, and this gpu-assay reads {}", *version, kThresholdFormat);
    }
    Layer layer{.origin = {file.path, sha256(file.text)}};
    for (const auto& [key, node] : root.members(file_keys())) {
      read_section(key, node, layer);
    }
    return layer;
  } catch (const InputError& error) {
    throw InputError("{}: {}", file.path, error.what());
  }
}

const std::vector<std::string>& file_keys() {
  static const std::vector<std::string> keys{"$schema",        "schema_version", "description", "sources", "model",
                                             "pci_device_ids", "hardware",       "platform",    "limits",  "waivers"};
  return keys;
}

const std::vector<std::string>& limit_keys() {
  static const std::vector<std::string> keys{"min",  "max",      "warn_min", "warn_max", "peak",
                                             "unit", "workload", "basis",    "source"};
  return keys;
}

}  // namespace assay
