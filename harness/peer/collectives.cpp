#include "harness/peer/collectives.hpp"

#include <fmt/core.h>
#include <nccl.h>

#include <algorithm>

#include "harness/peer/endpoint.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary loaded("libnccl.so.2");
  return loaded;
}

void check_nccl(ncclResult_t result, std::string_view call) {
  if (result != ncclSuccess) {
    throw CaseStopped({.action = Action::fix_environment,
                       .code = "nccl",
                       .message = fmt::format("NCCL failed: {} returned '{}'; NCCL_DEBUG=WARN says more", call,
                                              ASSAY_REQUIRE(library(), ncclGetErrorString)(result))},
                      true);
  }
}

#define ASSAY_NCCL(function, ...) check_nccl(ASSAY_REQUIRE(library(), function)(__VA_ARGS__), #function)

/// Each rank's share of a buffer is whole vectors.
std::size_t rounded(std::uint64_t bytes, std::size_t ranks) {
  return kernels::round_up<std::size_t>(bytes, ranks * kernels::kVectorBytes);
}

class Collectives {
 public:
  Collectives(Case& test, std::span<const Gpu> gpus, std::size_t capacity)
      : ends_(open_endpoints(test, gpus, capacity)), communicators_(gpus.size()) {
    std::vector<int> ordinals;
    for (const Endpoint& end : ends_) {
      ordinals.push_back(end.bench.device.ordinal);
    }
    ASSAY_NCCL(ncclCommInitAll, communicators_.data(), static_cast<int>(ranks()), ordinals.data());
  }
  Collectives(const Collectives&) = delete;
  Collectives& operator=(const Collectives&) = delete;
  ~Collectives() {
    for (ncclComm_t communicator : communicators_) {
      abort_(communicator);  // unlike ncclCommDestroy, it does not wait for a rank that is stuck
    }
  }

  /// Each returns the seconds that it took.
  double all_reduce(std::size_t bytes) {
    const std::uint32_t seed = ends_.front().bench.fresh_seed();
    const double seconds = time(bytes, seed, [&](std::size_t rank, const Endpoint& end) {
      ASSAY_NCCL(ncclAllReduce, end.source.data(), end.target.data(), bytes / 4, ncclUint32, ncclSum,
                 communicators_[rank], end.bench.stream);
    });
    const Pattern sum{.kind = kernels::PatternKind::sum, .value = seed, .phase = static_cast<std::uint32_t>(ranks())};
    for (Endpoint& end : ends_) {
      end.use().expect(end.target.first(bytes), sum, "an all-reduce", Action::inspect);
    }
    return seconds;
  }

  double all_to_all(std::size_t bytes) {
    const std::uint32_t seed = ends_.front().bench.fresh_seed();
    const std::size_t share = bytes / ranks();
    const double seconds = time(bytes, seed, [&](std::size_t rank, const Endpoint& end) {
      for (std::size_t peer = 0; peer < ranks(); ++peer) {
        ASSAY_NCCL(ncclSend, end.source.data() + peer * share, share, ncclUint8, static_cast<int>(peer),
                   communicators_[rank], end.bench.stream);
        ASSAY_NCCL(ncclRecv, end.target.data() + peer * share, share, ncclUint8, static_cast<int>(peer),
                   communicators_[rank], end.bench.stream);
      }
    });
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
      for (std::size_t peer = 0; peer < ranks(); ++peer) {
        const Region received{ends_[rank].target.data() + peer * share, share, rank * share};
        ends_[rank].use().expect(received, input_of(seed, peer), "an all-to-all, from " + ends_[peer].bench.gpu.pci,
                                 Action::inspect);
      }
    }
    return seconds;
  }

 private:
  std::size_t ranks() const { return ends_.size(); }
  static Pattern input_of(std::uint32_t seed, std::size_t rank) {
    return kernels::random_pattern(seed + static_cast<std::uint32_t>(rank));
  }

  template <typename Call>
  double time(std::size_t bytes, std::uint32_t seed, const Call& call) {
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
      Bench& bench = ends_[rank].use();
      kernels::fill(bench.stream, ends_[rank].source.first(bytes), input_of(seed, rank));
      kernels::fill(bench.stream, ends_[rank].target.first(bytes), bench.fresh_pattern());
    }
    for (Endpoint& end : ends_) {
      end.use().stream.wait();
    }
    for (Endpoint& end : ends_) {
      kernels::hold(end.use().stream, kQueueAllSeconds);
      end.bench.timer.start(end.bench.stream);
    }
    ASSAY_NCCL(ncclGroupStart);
    for (std::size_t rank = 0; rank < ranks(); ++rank) {
      call(rank, ends_[rank]);
    }
    ASSAY_NCCL(ncclGroupEnd);
    for (Endpoint& end : ends_) {
      end.use().timer.stop(end.bench.stream);
    }
    // A rank waits for the last one to start, and that one was queued last: its time is free of the host's delay.
    const double seconds = ends_.back().bench.timer.seconds();
    ends_.back().bench.test.progress();
    return seconds;
  }

  decltype(&ncclCommAbort) abort_ = ASSAY_REQUIRE(library(), ncclCommAbort);
  Endpoints ends_;
  std::vector<ncclComm_t> communicators_;
};

}  // namespace

void load_nccl() { library(); }

void measure_collectives(Case& test, std::span<const Gpu> gpus, std::span<const std::uint64_t> sizes,
                         std::size_t samples) {
  Collectives collectives(test, gpus, rounded(sizes.back(), gpus.size()));
  Table table{.name = "collectives",
              .title = "NCCL bus bandwidth",
              .columns = {"collective", "bytes", "microseconds", "bus_gb_per_s"}};
  const double others = static_cast<double>(gpus.size() - 1) / static_cast<double>(gpus.size());
  const auto sweep = [&](const char* name, double bus_factor, double (Collectives::*run)(std::size_t)) {
    std::vector<double> rates;
    for (const std::uint64_t size : sizes) {
      const std::size_t bytes = rounded(size, gpus.size());
      rates = sample({.at_least = samples, .cap_seconds = 0}, [&] { return (collectives.*run)(bytes); });
      const double seconds = median(rates);
      std::ranges::transform(rates, rates.begin(),
                             [&](double each) { return bus_factor * gigabytes_per_second(bytes, each); });
      table.rows.push_back({name, std::to_string(bytes), format_number(1e6 * seconds), format_number(median(rates))});
    }
    test.measure(name, rates);
  };
  sweep("allreduce", 2 * others, &Collectives::all_reduce);
  sweep("alltoall", others, &Collectives::all_to_all);
  test.record.tables.push_back(std::move(table));
}

}  // namespace assay
