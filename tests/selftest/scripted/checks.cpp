#include <algorithm>

#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"
#include "tests/selftest/scripted/script.hpp"

namespace assay::selftest {
namespace {

CheckInfo scripted(std::string name, int order, Plan from_plan, Needs needs, std::vector<ParameterInfo> parameters = {},
                   std::vector<std::string> faults = {}) {
  return {.name = std::move(name),
          .summary = "A scripted check",
          .from_plan = from_plan,
          .needs = needs,
          .order = order,
          .parameters = std::move(parameters),
          .metrics = {{.name = "rate", .unit = "GB/s"}},
          .faults = std::move(faults)};
}

void require_room(const Parameters& parameters, const Gpu& gpu) {
  if (parameters.integer("bytes") > gpu.memory_bytes.value_or(std::uint64_t{1} << 39)) {
    throw InputError("bytes is more than the GPU has");
  }
}

void require_library(const Parameters& /*parameters*/, const Gpu& /*gpu*/) {
  if (action_for("compute.library") == "missing") {
    const SharedLibrary library("libassay-absent.so");
  }
}

void use_library(Case& running) {
  require_library(running.parameters, running.gpu());
  play(running);
}

void meet(Case& running) {
  play(running);
  std::vector<std::string> others = running.services.barrier(std::to_string(running.gpu().index));
  std::ranges::sort(others);
  trace(running, "met", "[" + join(others, ",") + "]");
}

/// One window for each second asked for, with no time passing. The case's action comes halfway.
void burn(Case& running) {
  const double duration = running.parameters.real("duration");
  double loaded = 0;
  running.services.replay([&](const BurnWindow& window) { loaded = window.loaded_seconds; });
  trace(running, "resumed", format_number(loaded));
  const auto load_until = [&](double end) {
    while (loaded < end) {
      running.services.record({.id = running.record.id, .time = wall_time(), .loaded_seconds = ++loaded, .seconds = 1});
      running.progress(format_seconds(duration - loaded) + " left");
    }
  };
  load_until(duration / 2);
  play(running);
  load_until(duration);
}

const std::array kChecks{
    Registration({.info = scripted("health.node", 1, Plan::probe, Needs::nothing_node), .run = play}),
    Registration({.info = scripted("health.gpu", 2, Plan::probe, Needs::nothing), .run = play}),
    Registration({.info = scripted("memory.first", 10, Plan::quick, Needs::gpu,
                                   {{.name = "bytes", .type = ParameterType::bytes, .value = "1GiB", .help = "Size"}},
                                   {"flip", "stuck"}),
                  .run = play,
                  .preflight = require_room}),
    Registration({.info = scripted("memory.second", 11, Plan::quick, Needs::gpu, {}, {"alias"}), .run = play}),
    Registration({.info = scripted("compute.library", 20, Plan::standard, Needs::gpu),
                  .run = use_library,
                  .preflight = require_library}),
    Registration({.info = scripted("transfer.turns", 30, Plan::standard, Needs::gpu_and_host), .run = play}),
    Registration({.info = scripted("peer.all", 40, Plan::standard, Needs::all_gpus), .run = play}),
    Registration({.info = scripted("node.meet", 50, Plan::standard, Needs::together), .run = meet}),
    Registration({.info = scripted("burn.sustained", 90, Plan::standard, Needs::together,
                                   {{.name = "duration",
                                     .type = ParameterType::seconds,
                                     .value = "2s",
                                     .help = "Length",
                                     .by_plan = {{"burn-in", "4s"}},
                                     .changes_workload = false}}),
                  .run = burn})};

}  // namespace
}  // namespace assay::selftest
