#include "harness/node/kmsg.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "harness/kernel_log/lines.hpp"
#include "harness/kernel_log/parser.hpp"
#include "harness/kernel_log/tally.hpp"
#include "harness/node/bus.hpp"
#include "harness/node/system.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

/// So that a log that grows faster than we read cannot hold us. The largest rings have fewer records.
constexpr int kMostReads = 1 << 20;

/// A bus error names a port. It counts for each GPU behind that port, and for none if there is only a disk.
std::vector<Event> attached_to_gpus(std::vector<Event> events) {
  std::vector<Event> attached;
  std::optional<Bus> bus;
  for (Event& event : events) {
    if (event.kind != EventKind::bus_error || !event.pci.empty()) {
      attached.push_back(std::move(event));
      continue;
    }
    if (!bus) {
      bus = read_bus().value_or(Bus{});
    }
    for (const BusDevice& gpu : bus->gpus) {
      if (is_upstream(event.port, gpu.pci)) {
        attached.emplace_back(event).pci = gpu.pci;
      }
    }
  }
  return attached;
}

}  // namespace

double boot_time() {
  return wall_time() - std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct KernelLog::State {
  Descriptor descriptor;
  std::optional<Unknown> problem;
  LineSplitter lines;
  LogParser parser;
  EventTally tally;
  std::optional<std::uint64_t> next_sequence;

  void add_gap(double time) {
    tally.add({.time = time, .text = "The kernel overwrote records before they were read", .kind = EventKind::log_gap});
  }

  /// `time_of` turns a record's microseconds since boot into wall time.
  template <typename Clock>
  std::vector<Event> read(double since, const Clock& time_of) {
    const auto take = [&](std::string_view line) {
      const auto header = parse_kmsg_header(line);
      if (!header) {
        return;  // the "KEY=value" lines that follow a record
      }
      const double time = time_of(header->microseconds);
      if (header->sequence > next_sequence.value_or(header->sequence) && time >= since) {
        add_gap(time);
      }
      next_sequence = header->sequence + 1;
      if (auto event = parser.parse(line)) {
        event->time = time;
        event->earlier = time < since;
        tally.add(std::move(*event));
      }
    };
    std::array<char, 8192> record{};  // the kernel refuses a buffer that is too small for a record
    for (int reads = 0; descriptor && reads < kMostReads; ++reads) {
      const ssize_t size = ::read(descriptor.get(), record.data(), record.size());
      if (size > 0) {
        lines.feed({record.data(), static_cast<std::size_t>(size)}, take);
      } else if (size < 0 && errno == EPIPE) {
        next_sequence = next_sequence.value_or(0);  // the next record shows the gap
      } else if (size == 0 || errno != EINTR) {
        break;
      }
    }
    return attached_to_gpus(tally.take());
  }
};

KernelLog::KernelLog() : state_(std::make_unique<State>()) {
  try {
    state_->descriptor = open_file(system_path("dev/kmsg"), O_RDONLY | O_NONBLOCK);
  } catch (const std::system_error& error) {
    state_->problem = Unknown{Reading::kernel_log, Why::denied, error.what()};
  }
}

KernelLog::~KernelLog() = default;

const std::optional<Unknown>& KernelLog::problem() const { return state_->problem; }

std::vector<Event> KernelLog::backlog(double since) {
  const double boot = boot_time();
  state_->next_sequence = 0;
  auto events =
      state_->read(since, [&](std::uint64_t microseconds) { return boot + static_cast<double>(microseconds) / 1e6; });
  if (state_->next_sequence == 0U && !state_->problem) {
    state_->problem = Unknown{Reading::kernel_log, Why::denied, "/dev/kmsg gives no records, as in a sandbox"};
  }
  return events;
}

void KernelLog::skip_backlog() {
  if (state_->descriptor) {
    lseek(state_->descriptor.get(), 0, SEEK_END);
  }
}

std::vector<Event> KernelLog::poll() {
  return state_->read(0, [now = wall_time()](std::uint64_t) { return now; });
}

}  // namespace assay
