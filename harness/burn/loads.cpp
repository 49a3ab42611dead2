#include "harness/burn/loads.hpp"

#include <algorithm>

#include "harness/workloads/gemm.hpp"
#include "harness/workloads/mismatches.hpp"

namespace assay {
namespace {

using kernels::MismatchLog;
using kernels::SmResult;

// Arithmetic has the higher priority: its blocks need most of an SM, and would starve behind the small blocks of the
// memory pass.

class SmLoad final : public Load {
 public:
  SmLoad(Bench& bench, std::string rate, SmWork work)
      : Load(bench, std::move(rate), bench.device.sm_count * sizeof(SmResult), Stream::Priority::high),
        work_(std::move(work)),
        results_(bench.device) {}

 private:
  double queue(const GpuTimer& timer, std::byte* result) override {
    results_.array().poison(stream_);
    timer.start(stream_);
    results_.launch(stream_, work_, bench_.faults.unit_fault(bench_.device.sm_count, "tensor", work_.unit));
    timer.stop(stream_);
    stream_.copy(result, results_.array().get(), results_.array().bytes());
    return work_.operations * bench_.device.sm_count / 1e12;
  }

  void check(const std::byte* result) override {
    expect_right_sms({reinterpret_cast<const SmResult*>(result), bench_.device.sm_count}, work_);
  }

  SmWork work_;
  SmResults results_;
};

/// A load whose kernels compare words and log the wrong ones.
class LoggedLoad : public Load {
 protected:
  LoggedLoad(Bench& bench, std::string rate, std::string what, Action action, Stream::Priority priority = {})
      : Load(bench, std::move(rate), sizeof(MismatchLog), priority), what_(std::move(what)), action_(action) {
    log_.clear(stream_);
  }

  virtual double queue_logged(const GpuTimer& timer, MismatchLog* log) = 0;
  virtual std::string describe(const MismatchLog& /*log*/) const { return what_; }

 private:
  double queue(const GpuTimer& timer, std::byte* result) final {
    const double amount = queue_logged(timer, log_.get());
    stream_.copy(result, log_.get(), log_.bytes());
    return amount;
  }

  void check(const std::byte* result) final {
    if (const auto& log = *reinterpret_cast<const MismatchLog*>(result); log.count != 0) {
      Finding finding = wrong_words(log, describe(log) + " under load");
      finding.action = action_;
      throw CaseStopped(finding);
    }
  }

  std::string what_;
  Action action_;
  DeviceArray<MismatchLog> log_;
};

class GemmLoad final : public LoggedLoad {
 public:
  GemmLoad(Bench& bench, std::string rate, kernels::Precision precision)
      : LoggedLoad(bench, std::move(rate), "a matrix product", Action::rma_candidate, Stream::Priority::high),
        gemm_(stream_, precision, 8192, bench.fresh_seed()) {}

 private:
  double queue_logged(const GpuTimer& timer, MismatchLog* log) override {
    gemm_.poison();
    timer.start(stream_);
    gemm_.multiply();
    timer.stop(stream_);
    if (bench_.faults.due(fault::flip_in("tensor"))) {
      bench_.faults.flip_bit(stream_, gemm_.product());
    }
    gemm_.verify(log);
    return gemm_.operations() / 1e12;
  }

  Gemm gemm_;
};

class MemoryLoad final : public LoggedLoad {
 public:
  explicit MemoryLoad(Bench& bench)
      : LoggedLoad(bench, "memory", "memory", Action::rma_candidate),
        memory_(bench.device.usable_bytes()),
        held_(bench.fresh_pattern()) {
    for (const Region& chunk : memory_.chunks()) {
      kernels::fill(stream_, chunk, held_);
    }
  }

 private:
  double queue_logged(const GpuTimer& timer, MismatchLog* log) override {
    constexpr std::size_t kSliceBytes = std::size_t{16} << 30;
    if (bench_.faults.due(fault::kBitFlip)) {
      bench_.faults.flip_bit(stream_, memory_.from(bench_.faults.pick(memory_.bytes())).first(1));
    }
    const Region rest = memory_.from(offset_);
    const Region slice = rest.first(std::min(rest.bytes, kSliceBytes));
    timer.start(stream_);
    kernels::toggle(stream_, slice, held_, flip_, log);
    timer.stop(stream_);
    offset_ = (offset_ + slice.bytes) % memory_.bytes();
    if (offset_ == 0) {
      held_.invert ^= flip_;
      flip_ = flip_ == ~0U ? bench_.fresh_seed() : ~0U;  // every bit, then random ones, in turn
    }
    return 2e-9 * static_cast<double>(slice.bytes);
  }

  AllFreeMemory memory_;
  Pattern held_;
  std::uint32_t flip_ = ~0U;
  std::uint64_t offset_ = 0;
};

class HostLinkLoad final : public LoggedLoad {
 public:
  explicit HostLinkLoad(Bench& bench)
      : LoggedLoad(bench, "host_link", "a copy to the host and back", Action::inspect) {}

 private:
  static constexpr std::size_t kBytes = 64 << 20;

  double queue_logged(const GpuTimer& timer, MismatchLog* log) override {
    const Pattern pattern = bench_.fresh_pattern();
    kernels::fill(stream_, out_, pattern);
    timer.start(stream_);
    stream_.copy(host_.data(), out_.data(), kBytes);
    stream_.copy(back_.data(), host_.data(), kBytes);
    timer.stop(stream_);
    kernels::verify(stream_, back_, pattern, log);
    return 2e-9 * kBytes;
  }

  DeviceBuffer out_{kBytes};
  DeviceBuffer back_{kBytes};
  HostBuffer host_{HostKind::pinned, kBytes};
};

class PeerLoad final : public LoggedLoad {
 public:
  PeerLoad(Bench& bench, std::vector<PeerMemory> peers)
      : LoggedLoad(bench, "peer_links", {}, Action::inspect), peers_(std::move(peers)) {
    for (std::size_t peer = 1; peer < peers_.size(); ++peer) {  // one range, so that an offset names the peer
      const Region& before = peers_[peer - 1].region;
      peers_[peer].region.offset = before.offset + before.bytes;
    }
  }

 private:
  double queue_logged(const GpuTimer& timer, MismatchLog* log) override {
    double bytes = 0;
    timer.start(stream_);
    for (const PeerMemory& peer : peers_) {
      kernels::verify(stream_, peer.region, peer.pattern.shifted(-static_cast<std::int64_t>(peer.region.offset)), log);
      bytes += static_cast<double>(peer.region.bytes);
    }
    timer.stop(stream_);
    return bytes / 1e9;
  }

  std::string describe(const MismatchLog& log) const override {
    return "a read from " + peers_.at(log.first.front().offset / peers_.front().region.bytes).pci;
  }

  std::vector<PeerMemory> peers_;
};

}  // namespace

LoadPointer sm_load(Bench& bench, std::string rate, SmWork work) {
  return std::make_unique<SmLoad>(bench, std::move(rate), std::move(work));
}

LoadPointer gemm_load(Bench& bench, std::string rate, kernels::Precision precision) {
  return std::make_unique<GemmLoad>(bench, std::move(rate), precision);
}

LoadPointer memory_load(Bench& bench) { return std::make_unique<MemoryLoad>(bench); }

LoadPointer host_link_load(Bench& bench) { return std::make_unique<HostLinkLoad>(bench); }

LoadPointer peer_load(Bench& bench, std::vector<PeerMemory> peers) {
  return std::make_unique<PeerLoad>(bench, std::move(peers));
}

}  // namespace assay
