#include "harness/ctest/session.hpp"

#include <unistd.h>

#include <csignal>

#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"

namespace assay::ctest {
namespace {

Path shell_folder() { return environment_variable("PWD").value_or(""); }

}  // namespace

Session::Session()
    : ctest_(getppid()),
      folder_(std::filesystem::absolute(fmt::format("Testing/gpu-assay-{}-{}", host_name(), ctest_))) {}

void Session::write(Note note, std::string_view text) const {
  std::filesystem::create_directories(folder_);
  write_file(folder_ / name_of(note), text);
}

std::optional<std::string> Session::read(Note note) const {
  const Path file = folder_ / name_of(note);
  return std::filesystem::exists(file) ? std::optional(read_file(file)) : std::nullopt;
}

void Session::clear() const { std::filesystem::remove_all(folder_); }

Path Session::run() const {
  if (const auto run = read(Note::run)) {
    return *run;
  }
  throw InputError("there is no run, as the test assay.setup failed or was left out");
}

bool Session::ctest_lives() const { return kill(ctest_, 0) == 0; }

RunOptions folders_from_environment() {
  RunOptions options{.command = {"ctest"}};
  for (const auto& [variable, folder] : {std::pair{"ASSAY_OUT", &options.out}, {"ASSAY_RUNS", &options.runs}}) {
    if (const std::string value = environment_variable(variable).value_or(""); !value.empty()) {
      *folder = shell_folder() / value;
    }
  }
  return options;
}

RunOptions options_from_environment() {
  RunOptions options = read_options();
  const RunOptions folders = folders_from_environment();
  std::tie(options.command, options.out, options.runs) = std::tie(folders.command, folders.out, folders.runs);
  for (Path& file : options.thresholds) {
    file = shell_folder() / file;
  }
  if (!options.since.empty() && std::filesystem::is_directory(shell_folder() / options.since)) {
    options.since = shell_folder() / options.since;
  }
  return options;
}

}  // namespace assay::ctest
