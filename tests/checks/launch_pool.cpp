#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "harness/workloads/launch_counter.hpp"
#include "harness/workloads/thread_pool.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void expect_each_done(const std::vector<std::atomic<std::size_t>>& done, std::size_t times) {
  const auto wrong = std::ranges::find_if(done, [&](const auto& count) { return count != times; });
  if (wrong != done.end()) {
    throw CaseStopped({.verdict = Verdict::fail,
                       .action = Action::inspect,
                       .code = kMismatch,
                       .message = fmt::format("wrong count on the host: tile {} was done {} times for {}",
                                              wrong - done.begin(), wrong->load(), times)});
  }
}

void run(Case& test) {
  std::deque<Bench> benches;
  for (const Gpu& gpu : test.plan.gpus) {
    benches.emplace_back(test, gpu);
  }
  ThreadPool pool(benches.size());
  pool.run([&](std::size_t thread) { benches[thread].device.make_current(); });

  const Sampling sampling{.at_least = test.parameters.integer("samples"), .cap_seconds = 0, .warm_ups = 10};
  const auto measure = [&](const char* metric, std::size_t parts, const auto& cycle) {
    test.measure(metric, sample(sampling, [&] {
                   test.progress();
                   const Stopwatch clock;
                   cycle();
                   return 1e6 * clock.seconds() / static_cast<double>(parts);
                 }));
  };
  constexpr std::size_t kBarriers = 20;
  measure("barrier", kBarriers + 2, [&] { pool.meet(kBarriers); });  // a cycle has two of its own
  measure("cycle", 1, [&] { pool.run([](std::size_t) {}); });

  const std::size_t tiles = test.parameters.integer("tiles");
  std::vector<std::atomic<std::size_t>> done(tiles);
  const auto wait = [&](std::size_t thread) { benches[thread].stream.wait(); };
  measure("tile", tiles, [&] { pool.run_tiles(tiles, [&](std::size_t, std::size_t tile) { ++done[tile]; }); });
  measure("kernel_tile", tiles, [&] {
    pool.run_tiles(
        tiles,
        [&](std::size_t thread, std::size_t tile) {
          kernels::empty(benches[thread].stream);
          ++done[tile];
        },
        wait);
  });
  expect_each_done(done, 2 * (sampling.warm_ups + sampling.at_least));

  std::deque<LaunchCounter> counters;
  for (Bench& bench : benches) {
    bench.device.make_current();
    counters.emplace_back(bench, "the pool");
  }
  std::vector<std::size_t> launched(benches.size());
  pool.run_tiles(
      tiles,
      [&](std::size_t thread, std::size_t) {
        counters[thread].launch(benches[thread].stream);
        ++launched[thread];
      },
      wait);
  pool.run([&](std::size_t thread) { counters[thread].expect(launched[thread]); });
}

const Registration kCheck({
    .info = {.name = "launch.pool",
             .summary = "the overheads of a pool with one host thread for each GPU",
             .needs = Needs::all_gpus,
             .order = 80,
             .parameters = {{.name = "tiles", .value = "64", .help = "handed out in each cycle", .max = 1e6},
                            samples_parameter("300")},
             .metrics = {host_time("barrier", 2000), host_time("cycle", 2000), host_time("tile", 100),
                         host_time("kernel_tile", 200)},
             .faults = {fault::kLostLaunch},
             .not_validated = "a pool of more than one GPU"},
    .run = run,
});

}  // namespace
}  // namespace assay
