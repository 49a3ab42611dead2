#include "harness/supervisor/run_folder.hpp"

#include <algorithm>

#include "harness/check/parameters.hpp"
#include "harness/journal/journal.hpp"
#include "harness/plan/earlier_runs.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr double kBytesPerGpu = 4e6;
/// Telemetry and burn windows, with room to spare.
constexpr double kBytesPerGpuSecond = 400;

Path claim_given_folder(const Path& out) {
  fs::create_directories(out);
  // Of two runs that find it empty at once, only one gets to make the journal.
  if (!fs::is_empty(out) || !fs::create_directory(out / "journal")) {
    throw InputError("--out: {} is not empty; a run needs a new or empty folder", out.native());
  }
  return out;
}

Path claim_new_folder(const Path& runs, const std::string& name) {
  fs::create_directories(runs);
  Path folder = runs / name;
  for (int count = 2; !fs::create_directory(folder); ++count) {
    folder = runs / fmt::format("{}-{}", name, count);
  }
  const Path draft = runs / ("." + folder.filename().native() + ".link");
  fs::create_directory_symlink(folder.filename(), draft);
  fs::rename(draft, runs / "latest");
  return folder;
}

double burn_seconds(const RunPlan& plan) {
  const auto burn = std::ranges::find(plan.checks, kBurnCheck, &CheckInfo::name);
  const bool planned =
      std::ranges::any_of(plan.cases, [](const PlannedCase& each) { return each.id.check == kBurnCheck; });
  return planned ? Parameters(*burn, plan).real("duration") : 0;
}

}  // namespace

Path create_run_folder(const RunOptions& options, const RunPlan& plan) {
  Path folder;
  try {
    folder =
        options.out.empty() ? claim_new_folder(options.runs, run_folder_name(plan)) : claim_given_folder(options.out);
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot make the run folder {}: {}; choose another with --out or --runs", error.path1().native(),
                     error.code().message());
  }
  write_plan(folder, plan);
  return fs::canonical(folder);
}

std::optional<Finding> lack_of_space(const Path& folder, const RunPlan& plan) {
  Path existing = fs::absolute(folder);
  std::error_code unknown;
  while (!fs::exists(existing, unknown) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  const std::uint64_t available = fs::space(existing, unknown).available;
  const auto needed = static_cast<std::uint64_t>(static_cast<double>(plan.gpus.size()) *
                                                 (kBytesPerGpu + kBytesPerGpuSecond * burn_seconds(plan)));
  if (available >= needed) {
    return std::nullopt;
  }
  return Finding{.action = Action::fix_environment,
                 .code = "disk-space",
                 .message = fmt::format("Too little disk space: the run needs {}, and {} has {}", format_bytes(needed),
                                        existing.native(), format_bytes(available))};
}

}  // namespace assay
