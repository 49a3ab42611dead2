#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "tests/benchmarks/generated_run.hpp"

// Times the real gpu-assay on generated runs, which stay in the folder given for the next time.

namespace assay::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr double kGoalSeconds = 10;

double megabytes_under(const std::vector<std::string>& folders) {
  std::uintmax_t bytes = 0;
  for (const std::string& folder : folders) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      bytes += entry.is_regular_file() ? entry.file_size() : 0;
    }
  }
  return static_cast<double>(bytes) / 1e6;
}

/// The peak is that of every child so far, so call this in rising order of memory.
bool measure(const std::string& name, const char* subcommand, const std::vector<std::string>& inputs, const Path& out,
             double goal_megabytes) {
  std::vector<std::string> command{program_folder() / "gpu-assay", subcommand, "--out", out};
  command.insert(command.end(), inputs.begin(), inputs.end());
  const Descriptor quiet = open_file("/dev/null", O_WRONLY);
  const Stopwatch watch;
  if (const int status = Process(command, {}, {{STDOUT_FILENO, quiet.get()}}).wait(); status != 0) {
    throw InputError("gpu-assay {} {}", subcommand, describe_wait_status(status));
  }
  const double seconds = watch.seconds();
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const double megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  const bool met = seconds <= kGoalSeconds && megabytes <= goal_megabytes;
  fmt::print("{:<28} {:6.0f} MB of runs {:6.2f} s {:5.0f} MB peak  {}\n", name, megabytes_under(inputs), seconds,
             megabytes, met ? "within the goal" : "MISSED");
  return met;
}

void generate_once(const Path& folder, const RunShape& shape) {
  if (!fs::exists(folder)) {
    generate_run(folder, shape);
  }
}

bool run_benchmarks(const Path& folder) {
  generate_once(folder / "burn-in", {.burn_seconds = 72 * 3600});
  bool met = measure("report, 72 h of 8 GPUs", "report", {folder / "burn-in"}, folder / "report", 200);
  std::vector<std::string> runs;
  for (const std::size_t nodes : {312, 625, 1250}) {
    while (runs.size() < nodes) {
      const auto node = static_cast<int>(runs.size());
      runs.push_back(folder / "runs" / fmt::format("node{:04}", node));
      generate_once(runs.back(), {.node = node, .slow_percent = node % 100 == 7 ? 3.5 : 0});
    }
    met &= measure("fleet, " + counted(8 * nodes, "GPU"), "fleet", runs, folder / "fleet", 500);
  }
  return met;
}

}  // namespace
}  // namespace assay::benchmark

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "Usage: benchmark-reports FOLDER\nIt writes about 2 GB of generated runs there.\n");
    return 2;
  }
  try {
    return assay::benchmark::run_benchmarks(argv[1]) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "ERROR: {}\n", error.what());
    return 2;
  }
}
