#include "harness/workloads/transfers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/cuda/peaks.hpp"
#include "harness/workloads/mismatches.hpp"
#include "harness/workloads/streaming.hpp"

namespace assay {
namespace {

/// A wrong byte on the link may be the slot's or the host's doing as well as the GPU's.
[[noreturn]] void stop_on_link(Finding finding) {
  finding.action = Action::inspect;
  throw CaseStopped(finding);
}

void expect_byte(std::byte observed, std::byte expected) {
  if (observed != expected) {
    stop_on_link(wrong_result(fmt::format("wrong data in a one-byte copy: {:#04x} came back for {:#04x}",
                                          std::to_integer<int>(observed), std::to_integer<int>(expected)),
                              offset_location(0)));
  }
}

/// Verifies what came back. The host's copy tells which direction went wrong.
void expect_round_trip(Bench& bench, const std::byte* host, Region back, const Pattern& pattern) {
  constexpr std::size_t kCheckedOnHost = 1024;
  bench.faults.strike(bench.stream, back, pattern);
  kernels::verify(bench.stream, back, pattern, bench.log.get());
  if (const kernels::MismatchLog log = bench.take_log(); log.count != 0) {
    const std::size_t start = log.first.front().offset / kernels::kVectorBytes * kernels::kVectorBytes;
    const bool host_is_wrong =
        kernels::first_difference(host + start, std::min(kernels::kVectorBytes, back.bytes - start),
                                  pattern.shifted(static_cast<std::int64_t>(start)))
            .has_value();
    stop_on_link(wrong_words(log, host_is_wrong ? "a copy to the host" : "a copy to the GPU"));
  }
  if (const auto offset = kernels::first_difference(host, std::min(back.bytes, kCheckedOnHost), pattern)) {
    stop_on_link(wrong_result("wrong data in a copy to the host, as the CPU reads it", offset_location(*offset)));
  }
}

}  // namespace

double Transfers::move(const HostBuffer& host, std::byte* to, const std::byte* from, std::size_t bytes, Mover mover) {
  const Stream& stream = bench_.stream;
  if (host.kind() != HostKind::pageable) {
    return bench_.time(
        [&] { mover == Mover::copy ? stream.copy(to, from, bytes) : kernels::copy(stream, to, from, bytes); });
  }
  bench_.test.progress();
  stream.wait();
  const Stopwatch clock;  // the CPU does much of a pageable copy
  stream.copy(to, from, bytes);
  stream.wait();
  return clock.seconds();
}

TransferRates Transfers::rates(const HostBuffer& host, std::size_t bytes, Mover mover, const Sampling& sampling) {
  std::byte* const staging = mover == Mover::kernel ? host.on_device().data : host.data();
  Samples to_host(sampling);
  Samples to_device(sampling);
  while (to_host.wanted() || to_device.wanted()) {
    const Pattern pattern = bench_.fresh_pattern();
    kernels::fill(bench_.stream, out_.first(bytes), pattern);
    bench_.poison(back_.first(bytes), pattern);
    to_host.add(gigabytes_per_second(bytes, move(host, staging, out_.data(), bytes, mover)));
    to_device.add(gigabytes_per_second(bytes, move(host, back_.data(), staging, bytes, mover)));
    expect_round_trip(bench_, host.data(), back_.first(bytes), pattern);
  }
  return {to_device.values(), to_host.values()};
}

std::vector<double> Transfers::two_way_rates(const HostBuffer& host, std::size_t bytes, const Sampling& sampling) {
  const std::size_t half = bytes / 2;
  const Stream other;
  const GpuTimer other_timer;
  std::byte* leaving = host.data();
  std::byte* arriving = host.data() + half;
  Pattern returning = bench_.fresh_pattern();
  kernels::fill(bench_.stream, out_.first(half), returning);
  bench_.stream.copy(leaving, out_.data(), half);

  // The last quarter of each copy is not timed. It keeps the link busy while the slower direction ends its timed part.
  const std::size_t timed = half - half / 4;
  const auto queue = [&](const Stream& stream, const GpuTimer& timer, std::byte* to, const std::byte* from) {
    timer.start(stream);
    stream.copy(to, from, timed);
    timer.stop(stream);
    stream.copy(to + timed, from + timed, half - timed);
  };

  // What reaches the host in one sample returns in the next.
  std::vector<double> rates = sample(sampling, [&] {
    const Pattern outgoing = bench_.fresh_pattern();
    bench_.test.progress();
    kernels::fill(bench_.stream, out_.first(half), outgoing);
    bench_.poison(back_.first(half), returning);
    kernels::hold(bench_.stream, 4 * Bench::kQueueSeconds);
    other.follow(bench_.stream);
    queue(other, other_timer, arriving, out_.data());
    queue(bench_.stream, bench_.timer, back_.data(), leaving);
    bench_.stream.follow(other);
    expect_round_trip(bench_, leaving, back_.first(half), std::exchange(returning, outgoing));
    std::swap(leaving, arriving);
    return gigabytes_per_second(timed, other_timer.seconds()) + gigabytes_per_second(timed, bench_.timer.seconds());
  });
  bench_.stream.copy(back_.data(), leaving, half);
  expect_round_trip(bench_, leaving, back_.first(half), returning);
  return rates;
}

std::vector<double> Transfers::device_rates(std::size_t bytes, const Sampling& sampling) {
  const Pattern pattern = bench_.fresh_pattern();
  kernels::fill(bench_.stream, out_.first(bytes), pattern);
  return sample(sampling, [&] {
    return stream_rate(bench_, "a copy within the GPU", back_.first(bytes), pattern, 2 * bytes,
                       [&] { bench_.stream.copy(back_.data(), out_.data(), bytes); });
  });
}

std::optional<double> Transfers::warm_up(const HostBuffer& pinned, std::size_t bytes) {
  // An idle link takes a moment to train up, and the driver may still be clearing the memory of a process that has
  // just left. The wait is bounded, so a link that stays slow is measured as slow.
  constexpr double kLongestWait = 0.8;
  constexpr double kSettledShare = 0.7;
  constexpr std::size_t kEnoughToTell = 8 << 20;
  wait_for_scrubbing();
  for (const Stopwatch clock;;) {
    bench_.queue_timed([&] { bench_.stream.copy(back_.data(), pinned.data(), bytes); });
    const PcieLink link = bench_.test.services.link();
    const double rate = gigabytes_per_second(bytes, bench_.timer.seconds());
    const auto best = link_peak({.generation = link.max_generation, .width = link.max_width});
    const bool trained = link.generation == link.max_generation;
    if ((trained && (bytes < kEnoughToTell || rate >= kSettledShare * best.value_or(0))) ||
        clock.seconds() > kLongestWait) {
      bench_.test.record.health.link_under_traffic = link;
      // A GPU joined to its CPU chip to chip reports a PCIe link that its copies do not use.
      return bench_.device.coherent_host_link ? std::nullopt : best;
    }
  }
}

CopyLatencies copy_latencies(Bench& bench, HostKind kind, const Sampling& sampling) {
  const HostBuffer host(kind, 2);
  const DeviceBuffer cell(1);
  const auto timed_copy = [&](std::byte* to, const std::byte* from) {
    const Stopwatch clock;
    bench.stream.copy(to, from, 1);
    bench.stream.wait();
    return 1e6 * clock.seconds();
  };
  Samples to_device(sampling);
  Samples to_host(sampling);
  std::byte& sent = host.data()[0];
  std::byte& returned = host.data()[1];
  for (unsigned step = bench.fresh_seed(); to_device.wanted() || to_host.wanted(); ++step) {
    sent = static_cast<std::byte>(step);
    returned = ~sent;
    to_device.add(timed_copy(cell.data(), &sent));
    bench.faults.strike(bench.stream, cell);
    to_host.add(timed_copy(&returned, cell.data()));
    expect_byte(returned, sent);
    bench.test.progress();
  }
  return {to_device.values(), to_host.values()};
}

double queued_round_trip(Bench& bench, const HostBuffer& pinned, const DeviceBuffer& cell, std::size_t trips) {
  const std::span bytes(pinned.data(), trips + 1);
  const auto sent = static_cast<std::byte>(bench.fresh_seed());
  std::ranges::fill(bytes, ~sent);
  bytes.front() = sent;
  bench.test.progress();
  const Stopwatch clock;
  for (std::size_t trip = 0; trip < trips; ++trip) {  // each trip carries what the last one brought
    bench.stream.copy(cell.data(), &bytes[trip], 1);
    bench.stream.copy(&bytes[trip + 1], cell.data(), 1);
  }
  bench.stream.wait();
  const double seconds = clock.seconds();
  expect_byte(bytes.back(), sent);
  return 1e6 * seconds / static_cast<double>(trips);
}

}  // namespace assay
