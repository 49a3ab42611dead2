#include "harness/peer/peer_copies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/peer/endpoint.hpp"
#include "harness/peer/pairs.hpp"
#include "harness/support/text.hpp"
#include "harness/workloads/chase.hpp"

namespace assay {
namespace {

struct Measure {
  const char* name;
  bool by_kernel;
  bool both_ways;
};
constexpr std::array kMeasures{Measure{"copy", false, false}, Measure{"kernel", true, false},
                               Measure{"copy_both_ways", false, true}, Measure{"kernel_both_ways", true, true}};

/// Lets `reader` reach the memory of `owner` directly, where the hardware can.
PeerPath connect(const Device& reader, const Device& owner) {
  if (reader.ordinal == owner.ordinal) {
    return PeerPath::pcie;
  }
  int possible = 0;
  ASSAY_CUDA(cudaDeviceCanAccessPeer, &possible, reader.ordinal, owner.ordinal);
  if (possible == 0) {
    return PeerPath::through_host;
  }
  reader.make_current();
  const cudaError_t result = cudaDeviceEnablePeerAccess(owner.ordinal, 0);
  if (!succeeded(result) && result == cudaErrorTooManyPeers) {
    return PeerPath::through_host;
  }
  check_cuda(result == cudaErrorPeerAccessAlreadyEnabled ? cudaSuccess : result, "cudaDeviceEnablePeerAccess");
  int atomics = 0;  // only NVLink carries them
  ASSAY_CUDA(cudaDeviceGetP2PAttribute, &atomics, cudaDevP2PAttrNativeAtomicSupported, reader.ordinal, owner.ordinal);
  return atomics != 0 ? PeerPath::nvlink : PeerPath::pcie;
}

class PeerCopies {
 public:
  PeerCopies(Case& test, std::span<const Gpu> gpus, std::size_t bytes, std::size_t samples)
      : test_(test), gpus_(gpus), bytes_(bytes), samples_(samples), ends_(open_endpoints(test, gpus, bytes)) {
    for (const auto& round : rounds_) {
      for (const Pair pair : both_ways(round)) {
        paths_[pair] = connect(ends_[pair.to].bench.device, ends_[pair.from].bench.device);
      }
    }
  }

  void run() {
    for (const Measure& measure : kMeasures) {
      const std::vector<PairRate> rates = all_rates(measure);
      record_slowest(measure.name, rates);
      std::ranges::move(blame_slow_pairs(rates, gpus_, measure.name), std::back_inserter(test_.record.findings));
      if (&measure == &kMeasures.front()) {
        std::vector<PairRate> over_nvlink = rates;
        std::erase_if(over_nvlink, [](const PairRate& each) { return each.path != PeerPath::nvlink; });
        record_slowest("nvlink_copy", over_nvlink);
      }
    }
    measure_latency();
    test_.record.tables.push_back(std::move(matrix_));
  }

 private:
  static std::vector<Pair> reversed(std::vector<Pair> pairs) {
    std::ranges::transform(pairs, pairs.begin(), &Pair::reversed);
    return pairs;
  }

  static std::vector<Pair> both_ways(const std::vector<Pair>& pairs) {
    std::vector<Pair> flows = reversed(pairs);
    flows.insert(flows.end(), pairs.begin(), pairs.end());
    return flows;
  }

  std::string route(Pair pair) const { return fmt::format("from {} to {}", gpus_[pair.from].pci, gpus_[pair.to].pci); }

  std::vector<PairRate> all_rates(const Measure& measure) {
    std::vector<PairRate> rates;
    for (const auto& round : rounds_) {
      using Turns = std::vector<std::vector<Pair>>;
      for (auto flows : measure.both_ways ? Turns{both_ways(round)} : Turns{round, reversed(round)}) {
        std::erase_if(flows, [&](Pair pair) { return measure.by_kernel && paths_.at(pair) == PeerPath::through_host; });
        std::map<Pair, std::vector<double>> samples;
        for (std::size_t turn = 0; turn <= samples_; ++turn) {
          time_together(flows, measure, samples);
        }
        for (const auto& [pair, values] : samples) {
          rates.push_back({pair, paths_.at(pair), median({values.begin() + 1, values.end()})});
          add_row(pair, measure.name, rates.back().rate, "GB/s");
        }
      }
    }
    return rates;
  }

  /// One sample of flows that share no sender and no receiver. Each is queued, timed and verified by its receiver.
  void time_together(const std::vector<Pair>& flows, const Measure& measure,
                     std::map<Pair, std::vector<double>>& samples) {
    const Pattern pattern = ends_.front().bench.fresh_pattern();
    const auto pattern_of = [&](Pair pair) { return pattern.shifted(static_cast<std::int64_t>(pair.from << 32)); };
    for (const Pair pair : flows) {
      Bench& sender = ends_[pair.from].use();
      kernels::fill(sender.stream, ends_[pair.from].source, pattern_of(pair));
      sender.stream.wait();
      ends_[pair.to].use().poison(ends_[pair.to].target, pattern_of(pair));
    }
    for (const Pair pair : flows) {
      Bench& receiver = ends_[pair.to].use();
      std::byte* const to = ends_[pair.to].target.data();
      const std::byte* const from = ends_[pair.from].source.data();
      const auto move = [&] {
        measure.by_kernel ? kernels::copy(receiver.stream, to, from, bytes_) : receiver.stream.copy(to, from, bytes_);
      };
      receiver.queue_timed(move, kQueueAllSeconds);
    }
    for (const Pair pair : flows) {
      samples[pair].push_back(gigabytes_per_second(bytes_, ends_[pair.to].use().timer.seconds()));
    }
    for (const Pair pair : flows) {
      ends_[pair.to].use().expect(ends_[pair.to].target, pattern_of(pair),
                                  fmt::format("{} {}", measure.name, route(pair)), Action::inspect);
    }
  }

  void measure_latency() {
    constexpr std::uint32_t kHops = 256;
    std::optional<std::pair<double, Pair>> worst;
    for (const auto& [pair, path] : paths_) {
      if (path != PeerPath::through_host) {
        Chase chase(ends_[pair.to].use(), ends_[pair.from].source.first(kLeastPeerBytes), "a read " + route(pair));
        const double latency =
            median(sample({.at_least = samples_, .cap_seconds = 0}, [&] { return chase.latency(kHops); }));
        add_row(pair, "latency", latency, "ns");
        worst = std::max(worst, std::optional(std::pair(latency, pair)));
      }
    }
    record_worst("latency", worst);
  }

  void record_slowest(const char* metric, const std::vector<PairRate>& rates) {
    const auto slowest = std::ranges::min_element(rates, {}, &PairRate::rate);
    record_worst(metric,
                 slowest == rates.end() ? std::nullopt : std::optional(std::pair(slowest->rate, slowest->pair)));
  }

  void record_worst(const char* metric, const std::optional<std::pair<double, Pair>>& worst) {
    if (!worst) {
      return test_.metric_not_applicable(metric, "no pair has such a path");
    }
    test_.measure(metric, worst->first);
    test_.record.measurements.back().location = route(worst->second);
  }

  void add_row(Pair pair, const char* measure, double value, const char* unit) {
    matrix_.rows.push_back({gpus_[pair.from].pci, gpus_[pair.to].pci, measure, format_number(value), unit});
  }

  Case& test_;
  std::span<const Gpu> gpus_;
  std::size_t bytes_;
  std::size_t samples_;
  Endpoints ends_;
  std::vector<std::vector<Pair>> rounds_ = pair_rounds(gpus_.size());
  std::map<Pair, PeerPath> paths_;
  Table matrix_{.name = "peer-matrix", .columns = {"source", "destination", "measure", "value", "unit"}};
};

}  // namespace

void measure_peer_copies(Case& test, std::span<const Gpu> gpus, std::size_t bytes, std::size_t samples) {
  PeerCopies(test, gpus, bytes, samples).run();
}

}  // namespace assay
