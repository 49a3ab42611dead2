#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "harness/journal/codec.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/worker/modes.hpp"
#include "harness/worker/run_case.hpp"

namespace assay {
namespace {

constexpr std::string_view kHelp = R"(
gpu-assay's checks as GoogleTest cases, one for each check and GPU. The options of
'gpu-assay run' come from ASSAY_PLAN, ASSAY_THRESHOLDS, ASSAY_GPU, ASSAY_SET and so on.
Exit codes: 0 passed, 1 evidence against the hardware, 2 could not judge.
)";

/// A shutdown or a scheduler signals every process at once. Ignoring that keeps it from looking like a crash; the
/// supervisor, which gets it too, ends this process.
Channel join_supervisor() {
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  if (fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw InputError("this mode is for gpu-assay alone to start");
  }
  return Channel(Descriptor(kChannelDescriptor));
}

int run_mode(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  testing::InitGoogleTest(&argc, argv);
  if (mode == "--assay-describe") {
    fmt::print("{}\n", encode(registered_infos()));
  } else if (mode == "--assay-monitor") {
    Channel channel = join_supervisor();
    run_as_monitor(channel);
  } else if (mode == "--assay-worker" && argc == 3) {
    Channel channel = join_supervisor();
    run_as_worker(channel, argv[2]);
  } else if (mode == "--version") {
    fmt::print("gpu-assay-checks {}\n", suite_version());
  } else if (mode == "--help" || mode == "-h") {
    fmt::print("{}", kHelp);
  } else if (argc > 1) {
    throw InputError("unknown argument '{}'; see --help", argv[1]);
  } else {
    return run_alone();
  }
  return 0;
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) {
  try {
    return assay::run_mode(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    fmt::print(stderr, "ERROR: {}\n", error.what());
    _exit(assay::exit_code(assay::Verdict::error));
  }
}
