#include "harness/node/device.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace assay {
namespace {

std::uint64_t widened(const nvmlFieldValue_t& field) {
  switch (field.valueType) {
    case NVML_VALUE_TYPE_DOUBLE:
      return static_cast<std::uint64_t>(field.value.dVal);
    case NVML_VALUE_TYPE_UNSIGNED_LONG:
    case NVML_VALUE_TYPE_UNSIGNED_LONG_LONG:
    case NVML_VALUE_TYPE_SIGNED_LONG_LONG:
      return field.value.ullVal;
    default:
      return field.value.uiVal;
  }
}

}  // namespace

void Device::note(Unknown unknown) {
  const auto same = [&](const Unknown& other) {
    return other.why == unknown.why && (other.reading == unknown.reading || is_fault(unknown.why));
  };
  if (std::ranges::none_of(*unknown_, same)) {
    unknown_->push_back(std::move(unknown));
  }
}

bool Device::check(Reading reading, std::string_view call, nvmlReturn_t status) {
  if (status != NVML_SUCCESS) {
    note(unknown_from(reading, call, status));
  }
  return status == NVML_SUCCESS;
}

bool Device::is_placeholder(Reading reading, std::string_view call, std::uint64_t value) {
  if (value != std::numeric_limits<std::uint32_t>::max() && value != std::numeric_limits<std::uint64_t>::max()) {
    return false;
  }
  note({reading, Why::error, fmt::format("{} gave the placeholder {:#x}", call, value)});
  return true;
}

std::vector<std::optional<std::uint64_t>> Device::fields(std::span<const Field> wanted) {
  if (wanted.empty()) {
    return {};
  }
  std::vector<nvmlFieldValue_t> values;
  for (const Field& field : wanted) {
    values.push_back({.fieldId = field.id, .scopeId = field.scope});
  }
  const nvmlReturn_t batch =
      ASSAY_NVML(nvmlDeviceGetFieldValues)(handle_, static_cast<int>(values.size()), values.data());
  std::vector<std::optional<std::uint64_t>> results(wanted.size());
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    nvmlReturn_t status = batch == NVML_SUCCESS ? values[index].nvmlReturn : batch;
    if (status == NVML_ERROR_INVALID_ARGUMENT) {  // how a driver answers for a field that is newer than itself
      status = NVML_ERROR_NOT_SUPPORTED;
    }
    const Reading reading = wanted[index].reading;
    const std::string call = fmt::format("nvmlDeviceGetFieldValues, field {},", wanted[index].id);
    if (check(reading, call, status) && !is_placeholder(reading, call, widened(values[index]))) {
      results[index] = widened(values[index]);
    }
  }
  return results;
}

}  // namespace assay
