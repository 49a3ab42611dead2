#include "harness/check/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// A value in a form that is equal for any two spellings of it.
struct Value {
  double number = 0;
  std::vector<std::string> names;
  bool operator==(const Value&) const = default;
};

std::vector<std::string> parse_names(const ParameterInfo& parameter, const std::string& text) {
  std::vector<std::string> given;
  for (const std::string& part : split(text, ',')) {
    given.push_back(lower_case(trimmed(part)));
    if (std::ranges::count(parameter.choices, given.back(), lower_case) == 0) {
      throw InputError("'{}' is not one of {}; did you mean '{}'?", trimmed(part), join(parameter.choices, ", "),
                       nearest_name(part, parameter.choices));
    }
  }
  if (given.empty()) {
    throw InputError("name at least one of {}", join(parameter.choices, ", "));
  }
  std::vector<std::string> names = parameter.choices;
  std::erase_if(names, [&](const std::string& choice) { return std::ranges::count(given, lower_case(choice)) == 0; });
  return names;
}

std::string format_value(ParameterType type, double number) {
  switch (type) {
    case ParameterType::bytes:
      return format_bytes(static_cast<std::uint64_t>(number));
    case ParameterType::seconds:
      return number < 60 ? format_number(number) + " s" : format_seconds(number);
    default:
      return format_number(number);
  }
}

Value parse_value(const ParameterInfo& parameter, const std::string& text) {
  if (parameter.type == ParameterType::names) {
    return {.names = parse_names(parameter, text)};
  }
  const double number = parameter.type == ParameterType::bytes     ? static_cast<double>(parse_bytes(text))
                        : parameter.type == ParameterType::seconds ? parse_seconds(text)
                                                                   : parse_number(text);
  if (parameter.type == ParameterType::count && number != std::floor(number)) {
    throw InputError("'{}' is not a whole number", text);
  }
  if (number < parameter.min) {
    throw InputError("'{}' is below the minimum of {}", text, format_value(parameter.type, parameter.min));
  }
  if (number > parameter.max) {
    throw InputError("'{}' is above the maximum of {}", text, format_value(parameter.type, parameter.max));
  }
  return {.number = number};
}

}  // namespace

const std::string& default_value(const ParameterInfo& parameter, Plan plan) {
  const auto found = parameter.by_plan.find(std::string(name_of(plan)));
  return found != parameter.by_plan.end() ? found->second : parameter.value;
}

Parameters::Parameters(const CheckInfo& check, const RunPlan& plan) : gpu_count_(plan.gpus.size()) {
  for (const ParameterInfo& parameter : check.parameters) {
    const std::string key = check.name + "." + parameter.name;
    const std::string& usual = default_value(parameter, plan.plan);
    const auto setting = plan.settings.find(key);
    const std::string& text = setting != plan.settings.end() ? setting->second : usual;
    if (setting != plan.settings.end()) {
      set_.insert(parameter.name);
    }
    Value value;
    try {
      value = parse_value(parameter, text);
    } catch (const InputError& error) {
      throw InputError("{}: {}", key, error.what());
    }
    values_[parameter.name] = parameter.type == ParameterType::names ? join(value.names, ",") : text;
    numbers_[parameter.name] = value.number;
    if (value != parse_value(parameter, usual)) {
      changed_.push_back(parameter.name);
      if (parameter.changes_workload) {
        changed_workload_.push_back(parameter.name);
      }
    }
  }
}

std::uint64_t Parameters::integer(const std::string& name) const { return static_cast<std::uint64_t>(real(name)); }

double Parameters::real(const std::string& name) const { return numbers_.at(name); }

std::vector<std::string> Parameters::names(const std::string& name) const { return split(values_.at(name), ','); }

}  // namespace assay
