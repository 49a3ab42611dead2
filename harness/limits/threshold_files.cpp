#include "harness/limits/threshold_files.hpp"

#include <algorithm>

#include "harness/limits/validate.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr std::uint64_t kLargestFile = std::uint64_t{1} << 20;

/// Spares every start of a run the parsing of dozens of files.
bool mentions_any(const ThresholdFile& file, std::span<const Gpu> gpus) {
  const std::string text = lower_case(file.text);
  return std::ranges::any_of(gpus, [&](const Gpu& gpu) {
    const std::string id = lower_case(gpu.pci_device_id);
    return text.find(id.starts_with("0x") ? id.substr(2) : id) != std::string::npos;
  });
}

std::vector<ThresholdFile> files_for(std::span<const Gpu> gpus, std::span<const CheckInfo> checks, const Path& folder) {
  std::vector<ThresholdFile> files;
  std::map<std::string, std::string> file_by_id;
  for (ThresholdFile& file : read_threshold_folder(folder)) {
    if (!mentions_any(file, gpus)) {
      continue;
    }
    const Layer layer = parse_layer(file);
    if (layer.pci_device_ids.empty()) {
      throw InputError("{}: a file in this folder needs 'pci_device_ids'", file.path);
    }
    for (const std::string& id : layer.pci_device_ids) {
      if (const std::string& first = file_by_id.emplace(id, file.path).first->second; first != file.path) {
        throw InputError("{} and {} both describe the device {}; keep one", first, file.path, id);
      }
    }
    if (std::ranges::any_of(gpus, [&](const Gpu& gpu) { return layer.applies_to(gpu); })) {
      validate(layer, checks);
      files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace

Path models_folder() { return data_folder() / "thresholds" / "models"; }

ThresholdFile read_threshold_file(const Path& file) {
  try {
    return {std::filesystem::absolute(file).lexically_normal(), read_file(file, kLargestFile)};
  } catch (const std::system_error& error) {
    throw InputError("{}", error.what());
  }
}

std::vector<ThresholdFile> read_threshold_folder(const Path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    throw InputError("the installation is incomplete: it has no folder {}", folder.native());
  }
  std::vector<ThresholdFile> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json" && !entry.path().filename().native().starts_with('.')) {
      files.push_back(read_threshold_file(entry.path()));
    }
  }
  std::ranges::sort(files, {}, &ThresholdFile::path);
  return files;
}

std::vector<ThresholdFile> load_thresholds(std::span<const Gpu> gpus, std::span<const Path> layers,
                                           std::span<const CheckInfo> checks, const Path& models) {
  std::vector<ThresholdFile> files;
  if (const Path common = models.parent_path() / "common"; std::filesystem::exists(common)) {
    files = files_for(gpus, checks, common);
  }
  if (!gpus.empty()) {
    std::ranges::move(files_for(gpus, checks, models), std::back_inserter(files));
  }
  add_layers(files, gpus, layers, checks);
  return files;
}

void add_layers(std::vector<ThresholdFile>& files, std::span<const Gpu> gpus, std::span<const Path> layers,
                std::span<const CheckInfo> checks) {
  if (layers.empty()) {
    return;
  }
  for (const Path& layer : layers) {
    files.push_back(read_threshold_file(layer));
    validate(parse_layer(files.back()), checks);
  }
  for (const Gpu& gpu : gpus) {
    validate(profile_for(files, gpu));
  }
}

}  // namespace assay
