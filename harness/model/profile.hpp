#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/check_info.hpp"

namespace assay {

/// A threshold file as a run saw it. The run keeps the text, so that it is judged alike anywhere, at any time.
struct ThresholdFile {
  std::string path;
  std::string text;
  ASSAY_FIELDS(path, text)
};

struct Origin {
  std::string file;
  std::string sha256;
  ASSAY_FIELDS(file, sha256)
};

/// A `fallback` stands in for a limit that the files should have. A `built_in` rule holds for every model.
enum class Basis { site, measured, published, derived, fallback, built_in };
constexpr std::array<std::string_view, 6> enum_names(Basis) {
  return {"site", "measured", "published", "derived", "fallback", "built-in"};
}
constexpr bool is_from_file(Basis basis) { return basis < Basis::fallback; }

struct Limit {
  std::optional<double> min;
  std::optional<double> max;
  std::optional<double> warn_min;
  std::optional<double> warn_max;
  std::optional<double> peak;  ///< The most that the model can physically do, to catch a mistyped floor.
  std::string unit;
  std::optional<int> workload;
  Basis basis = Basis::site;
  std::string source;
  Origin origin;       ///< The file that set `min` or `max`.
  Origin warn_origin;  ///< The file that set `warn_min` or `warn_max`.
};

/// The floor of a metric that should be high, the ceiling of one that should be low.
auto& failing_bound(auto& limit, Better better) { return better == Better::higher ? limit.min : limit.max; }
auto& warning_bound(auto& limit, Better better) { return better == Better::higher ? limit.warn_min : limit.warn_max; }

/// What every GPU of a model has.
struct Hardware {
  std::optional<int> sm_count;
  std::optional<int> memory_mib;
  std::optional<int> pcie_generation;
  std::optional<int> pcie_width;
  std::optional<int> power_limit_w;
  std::optional<int> nvlinks;  ///< How many the GPU has; whether a server wires them is the platform's fact.
  std::optional<bool> ecc;
  std::optional<std::string> vbios;
  std::optional<std::string> inforom;
  std::optional<std::string> driver;
  ASSAY_FIELDS(sm_count, memory_mib, pcie_generation, pcie_width, power_limit_w, nvlinks, ecc, vbios, inforom, driver)
};

/// What a type of server has.
struct Platform {
  std::optional<int> gpu_count;
  std::optional<int> nvlinks;  ///< Active links on each GPU.
  std::optional<int> slot_generation;
  std::optional<int> slot_width;
  std::optional<int> power_cap_w;
  std::optional<int> nvswitches;
  std::optional<int> nvswitch_width;
  std::optional<int> network_cards;
  std::optional<int> network_card_width;
  ASSAY_FIELDS(gpu_count, nvlinks, slot_generation, slot_width, power_cap_w, nvswitches, nvswitch_width, network_cards,
               network_card_width)
};

/// The threshold files that apply to one GPU, layered.
struct Profile {
  std::optional<std::string> model;  ///< Empty for a model that no file describes.
  Hardware hardware;
  Platform platform;
  std::map<std::string, Limit> limits;         ///< By "check.metric".
  std::map<std::string, std::string> waivers;  ///< The reason, by the name of a reading that cannot be taken.
  std::vector<Origin> layers;
  std::string sha256;  ///< Of the effective values, so two runs under the same limits have the same hash.
};

}  // namespace assay
