#include <mutex>
#include <unordered_map>

#include "harness/limits/layer.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/support/errors.hpp"

namespace assay {
namespace {

constexpr std::size_t kMostCachedProfiles = 64;

template <typename T>
void overlay(std::optional<T>& value, const std::optional<T>& change) {
  if (change) {
    value = change;
  }
}

template <Described Facts>
void overlay(Facts& facts, const Facts& changes) {
  std::apply(
      [&](auto&... fact) {
        std::apply([&](const auto&... change) { (overlay(fact, change), ...); }, changes.fields());
      },
      facts.fields());
}

void overlay(Limit& limit, const Limit& change) {
  // Limits from new evidence, or for another method, must not keep a warning that was set beside the old ones.
  const bool new_evidence = change.basis != Basis::site && (change.min || change.max);
  if (new_evidence || (limit.workload && change.workload && limit.workload != change.workload)) {
    limit = {.peak = limit.peak, .unit = limit.unit, .origin = change.origin};
  }
  overlay(limit.peak, change.peak);
  overlay(limit.min, change.min);
  overlay(limit.max, change.max);
  overlay(limit.warn_min, change.warn_min);
  overlay(limit.warn_max, change.warn_max);
  if (change.min || change.max) {
    limit.workload = change.workload;
    limit.basis = change.basis;
    limit.source = change.source;
    limit.origin = change.origin;
  }
  if (change.warn_min || change.warn_max) {
    limit.warn_origin = change.origin;
  }
}

void overlay(Profile& profile, const Layer& layer) {
  overlay(profile.model, layer.model);
  overlay(profile.hardware, layer.hardware);
  overlay(profile.platform, layer.platform);
  for (const auto& [key, limit] : layer.limits) {
    overlay(profile.limits.try_emplace(key, limit).first->second, limit);
  }
  for (const auto& [reading, reason] : layer.waivers) {
    profile.waivers[reading] = reason;
  }
  profile.layers.push_back(layer.origin);
}

/// Leaves out what is not set, so that a release which adds a key gives stored runs the same hash.
std::string hash_of_values(const Profile& profile) {
  std::string text;
  const auto add = [&](std::string_view name, const auto& value) {
    if (value) {
      text += fmt::format("{}={}\n", name, *value);
    }
  };
  for_each_field(profile.hardware, add);
  text += "platform\n";
  for_each_field(profile.platform, add);
  for (const auto& [key, limit] : profile.limits) {
    text += key + "\n";
    add("min", limit.min);
    add("max", limit.max);
    add("warn_min", limit.warn_min);
    add("warn_max", limit.warn_max);
    add("workload", limit.workload);
  }
  for (const auto& [reading, reason] : profile.waivers) {
    text += "waiver=" + reading + "\n";
  }
  return sha256(text);
}

Profile layered(std::span<const ThresholdFile> files, const Gpu& gpu) {
  Profile profile;
  for (const ThresholdFile& file : files) {
    if (const Layer layer = parse_layer(file); layer.applies_to(gpu)) {
      overlay(profile, layer);
    }
  }
  profile.sha256 = hash_of_values(profile);
  return profile;
}

}  // namespace

Profile profile_for(std::span<const ThresholdFile> files, const Gpu& gpu) {
  // A fleet asks for the same few profiles thousands of times.
  static std::mutex mutex;
  static std::unordered_map<std::string, Profile> cache;

  std::string key = gpu.pci_device_id;
  for (const ThresholdFile& file : files) {
    key.append(fmt::format("\n{} {} ", file.path.size(), file.text.size())).append(file.path).append(file.text);
  }
  const std::scoped_lock lock(mutex);
  if (const auto found = cache.find(key); found != cache.end()) {
    return found->second;
  }
  if (cache.size() == kMostCachedProfiles) {
    cache.clear();
  }
  return cache.emplace(std::move(key), layered(files, gpu)).first->second;
}

}  // namespace assay
