#pragma once

#include "harness/model/gpu.hpp"
#include "harness/model/profile.hpp"

namespace assay {

/// The version of the threshold files' format.
inline constexpr int kThresholdFormat = 1;

/// What one threshold file says. Keys are in lower case.
struct Layer {
  Origin origin;
  std::optional<std::string> model;
  std::vector<std::string> pci_device_ids;  ///< As "0x20b0". Empty: every GPU.
  Hardware hardware;
  Platform platform;
  std::map<std::string, Limit> limits;
  std::map<std::string, std::string> waivers;

  bool applies_to(const Gpu& gpu) const;
};

/// Checks the form alone, and not that the limits' checks exist, so that the text in a stored run always opens.
/// Throws an InputError that names the file and the key or line.
Layer parse_layer(const ThresholdFile& file);

/// The keys that a file and each of its limits may have.
const std::vector<std::string>& file_keys();
const std::vector<std::string>& limit_keys();

}  // namespace assay
