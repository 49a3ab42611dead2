#include <algorithm>

#include "harness/support/text.hpp"
#include "harness/workloads/managed.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const std::size_t most = test.parameters.integer("pages");
  Table all{.name = "managed-overhead", .columns = {"pages", "mode", "microseconds"}};
  Table shown{.title = "Microseconds a launch, by managed pages",
              .columns = std::vector<std::string>{"pages"} + names_of(all_of<Touch>())};
  for (std::size_t pages = 0; pages <= most;
       pages = pages == most ? most + 1 : std::clamp<std::size_t>(2 * pages, 1, most)) {
    shown.rows.push_back({std::to_string(pages)});
    for (const Touch touch : all_of<Touch>()) {
      const std::vector<double> times = managed_launch_times(bench, pages, touch, sampling_of(test, 0));
      shown.rows.back().push_back(format_number(median(times)));
      all.rows.push_back({std::to_string(pages), std::string(name_of(touch)), shown.rows.back().back()});
      if (pages == most) {
        test.measure(std::string(name_of(touch)), times);
      }
    }
  }
  test.record.tables = {all, shown};

  if (bench.device.can_prefetch) {
    test.measure("prefetch", prefetch_rates(bench, test.parameters.integer("prefetch_bytes"), {.cap_seconds = 0}));
  } else {
    test.metric_not_applicable("prefetch", "the GPU cannot prefetch managed memory");
  }
}

const Registration kCheck({
    .info = {.name = "managed.overhead",
             .summary = "what managed memory adds to a launch, and its prefetch rate",
             .needs = Needs::gpu_and_host,
             .order = 26,
             .parameters = {{.name = "pages",
                             .value = "4096",
                             .help = "the most pages of 4 KiB; the count doubles up to it",
                             .max = static_cast<double>(kMostManagedBytes) / kManagedPageBytes},
                            {.name = "prefetch_bytes",
                             .type = ParameterType::bytes,
                             .value = "64MiB",
                             .help = "to prefetch",
                             .max = kMostManagedBytes},
                            samples_parameter("15")},
             .metrics = {host_time("untouched", 200), host_time("host_touched", 1e5), host_time("both_touched", 2e5),
                         link_rate("prefetch", Bound::host)},
             .faults = {fault::kBitFlip}},
    .run = run,
});

}  // namespace
}  // namespace assay
