#pragma once

#include <span>

#include "harness/model/check_info.hpp"
#include "harness/model/gpu.hpp"
#include "harness/model/profile.hpp"
#include "harness/support/files.hpp"

namespace assay {

Path models_folder();
ThresholdFile read_threshold_file(const Path& file);
/// Every file in the folder, by name.
std::vector<ThresholdFile> read_threshold_folder(const Path& folder);

/// The files for `gpus` from the folder `common` beside `models` and from `models`, then `layers` in order, each
/// validated against the checks that exist.
/// Throws an InputError that names the file, the key or line, and the nearest valid name.
std::vector<ThresholdFile> load_thresholds(std::span<const Gpu> gpus, std::span<const Path> layers,
                                           std::span<const CheckInfo> checks, const Path& models = models_folder());

/// Validates `layers` likewise, and puts them on top of `files`.
void add_layers(std::vector<ThresholdFile>& files, std::span<const Gpu> gpus, std::span<const Path> layers,
                std::span<const CheckInfo> checks);

/// Layers the files that apply to `gpu`. A default Gpu gets the layers that apply to every GPU.
Profile profile_for(std::span<const ThresholdFile> files, const Gpu& gpu);

}  // namespace assay
