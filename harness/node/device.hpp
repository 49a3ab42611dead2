#pragma once

#include <array>
#include <limits>
#include <span>

#include "harness/node/nvml.hpp"

namespace assay {

struct Field {
  Reading reading;
  unsigned id = 0;
  unsigned scope = 0;  ///< The link, for a field that has one value a link.
};

/// Asks NVML about one GPU, and notes in `unknown` why an answer did not come.
class Device {
 public:
  Device(nvmlDevice_t handle, std::vector<Unknown>& unknown) : handle_(handle), unknown_(&unknown) {}

  nvmlDevice_t handle() const { return handle_; }

  /// Whether the call succeeded.
  bool check(Reading reading, std::string_view call, nvmlReturn_t status);

  template <typename Signature, typename... Args>
  bool ask(Reading reading, NvmlFunction<Signature> function, Args... args) {
    return check(reading, function.name, function(handle_, args...));
  }

  /// For a call whose last argument receives a `Value`.
  template <typename Value, typename Signature, typename... Args>
  std::optional<Value> get(Reading reading, NvmlFunction<Signature> function, Args... args) {
    Value value{};
    if (!ask(reading, function, args..., &value)) {
      return std::nullopt;
    }
    if constexpr (std::is_unsigned_v<Value>) {
      if (is_placeholder(reading, function.name, value)) {
        return std::nullopt;
      }
    }
    return value;
  }

  /// For a call whose last argument receives an unsigned int.
  template <typename Signature, typename... Args>
  std::optional<int> number(Reading reading, NvmlFunction<Signature> function, Args... args) {
    const auto value = get<unsigned>(reading, function, args...);
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
  }

  template <typename Signature>
  std::optional<double> watts(Reading reading, NvmlFunction<Signature> function) {
    const auto milliwatts = get<unsigned>(reading, function);
    return milliwatts ? std::optional(*milliwatts / 1000.0) : std::nullopt;
  }

  template <typename Signature>
  std::optional<std::string> text(Reading reading, NvmlFunction<Signature> function) {
    std::array<char, NVML_DEVICE_NAME_V2_BUFFER_SIZE + 1> buffer{};
    const bool read = ask(reading, function, buffer.data(), unsigned{NVML_DEVICE_NAME_V2_BUFFER_SIZE});
    return read && buffer.front() != '\0' ? std::optional<std::string>(buffer.data()) : std::nullopt;
  }

  /// One call for them all. Each has its own outcome.
  std::vector<std::optional<std::uint64_t>> fields(std::span<const Field> wanted);
  std::optional<std::uint64_t> field(const Field& wanted) { return fields({&wanted, 1}).front(); }

  /// All ones is what a register reads as when nothing answers.
  bool is_placeholder(Reading reading, std::string_view call, std::uint64_t value);

 private:
  void note(Unknown unknown);

  nvmlDevice_t handle_;
  std::vector<Unknown>* unknown_;
};

}  // namespace assay
