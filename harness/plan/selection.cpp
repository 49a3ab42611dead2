#include "harness/plan/selection.hpp"

#include <algorithm>
#include <set>

#include "harness/limits/sibling_check.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/pci.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// A group's name stands for its checks.
bool matches(const std::string& glob, const CheckInfo& check) {
  return matches_glob(glob, check.name) || matches_glob(glob + ".*", check.name);
}

[[noreturn]] void refuse_glob(const std::string& glob, std::span<const CheckInfo> checks, Plan plan) {
  std::vector<std::string> names;
  for (const CheckInfo& check : checks) {
    if (matches(glob, check) && plan == Plan::prove) {
      throw InputError("--check: {} has no faults to inject", check.name);
    }
    if (matches(glob, check)) {
      throw InputError("--check: {} is not in the plan {}; use --plan {}", check.name, name_of(plan),
                       name_of(check.from_plan));
    }
    names.push_back(check.name);
  }
  if (matches(glob, sibling_check())) {
    throw InputError("--check: {} compares the rates of other checks; select those", sibling_check().name);
  }
  throw InputError("--check: no check matches '{}'; did you mean '{}'?", glob, nearest_name(glob, names));
}

/// Takes lspci's "18:00.0", which has no domain, too.
bool is_address_of(const std::string& id, const Gpu& gpu) {
  const std::string whole = std::ranges::count(id, ':') == 1 ? "0000:" + id : id;
  std::string_view rest = whole;
  return take_pci_address(rest) == gpu.pci && rest.empty();
}

bool names_gpu(const std::string& id, const Gpu& gpu) {
  const auto begins = [&](const std::string& uuid) { return id.size() >= 4 && lower_case(uuid).starts_with(id); };
  return id == std::to_string(gpu.index) || begins(gpu.uuid) || begins(gpu.partition) || is_address_of(id, gpu);
}

const Gpu& gpu_named(const std::string& id, std::span<const Gpu> gpus) {
  const auto named = [&](const Gpu& gpu) { return names_gpu(lower_case(id), gpu); };
  const auto count = std::ranges::count_if(gpus, named);
  if (count == 1) {
    return *std::ranges::find_if(gpus, named);
  }
  std::vector<std::string> known;
  for (const Gpu& gpu : gpus) {
    known.push_back(fmt::format("{} ({}, {})", gpu.index, gpu.pci, gpu.uuid));
  }
  throw InputError("--gpu: '{}' matches {} of the visible GPUs, which are {}", id, count == 0 ? "none" : "several",
                   join(known, ", "));
}

}  // namespace

bool runs_in(const CheckInfo& check, Plan plan) {
  return plan == Plan::prove ? !check.faults.empty() : check.from_plan <= plan;
}

std::vector<CheckInfo> select_checks(std::span<const CheckInfo> checks, Plan plan, std::span<const std::string> globs) {
  std::vector<CheckInfo> selected;
  std::ranges::copy_if(checks, std::back_inserter(selected), [&](const CheckInfo& check) {
    return runs_in(check, plan) &&
           (globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, check); }));
  });
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(selected, [&](const CheckInfo& check) { return matches(glob, check); })) {
      refuse_glob(glob, checks, plan);
    }
  }
  return selected;
}

bool names_absent_gpu(std::span<const Gpu> gpus, std::span<const std::string> ids) {
  return std::ranges::any_of(ids, [&](const std::string& id) {
    return std::ranges::none_of(gpus, [&](const Gpu& gpu) { return names_gpu(lower_case(id), gpu); });
  });
}

std::vector<Gpu> select_gpus(std::span<const Gpu> gpus, std::span<const std::string> ids) {
  std::set<const Gpu*> named;
  for (const std::string& id : ids) {
    named.insert(&gpu_named(id, gpus));
  }
  std::vector<Gpu> selected;
  std::ranges::copy_if(gpus, std::back_inserter(selected),
                       [&](const Gpu& gpu) { return ids.empty() || named.contains(&gpu); });
  return selected;
}

void require_parameter(const std::string& key, std::span<const CheckInfo> checks, std::span<const CheckInfo> selected) {
  std::vector<std::string> keys;
  std::vector<std::string> own_keys;
  for (const CheckInfo& check : checks) {
    for (const ParameterInfo& parameter : check.parameters) {
      keys.push_back(check.name + "." + parameter.name);
      if (key.starts_with(check.name + ".")) {
        own_keys.push_back(keys.back());
      }
      if (keys.back() != key) {
        continue;
      }
      if (std::ranges::count(selected, check.name, &CheckInfo::name) == 0) {
        throw InputError("{} would have no effect, as {} is not part of this run", key, check.name);
      }
      return;
    }
  }
  throw InputError("--set: there is no parameter '{}'; did you mean '{}'?", key,
                   nearest_name(key, own_keys.empty() ? keys : own_keys));
}

}  // namespace assay
