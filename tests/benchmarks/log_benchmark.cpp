// How fast saved kernel logs are read, and in how much memory.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/kernel_log/saved_log.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

constexpr int kLinesInBlock = 10000;
constexpr std::size_t kLogBytes = 500'000'000;

std::string block_of(std::string_view prefix, int lines_per_event) {
  constexpr std::array kOthers{
      "mlx5_core 0000:5e:00.0 enp94s0np0: Link up, speed 400 Gb/s, PCIe x16",
      "audit: type=1400 audit(1798909200.123:456): apparmor=\"STATUS\" operation=\"profile_load\"",
      "EXT4-fs (nvme0n1p2): mounted filesystem with ordered data mode. Quota mode: none.", "NFS: Server Store01 OK"};
  std::string block;
  for (int line = 0; line < kLinesInBlock; ++line) {
    block += prefix;
    block +=
        line % lines_per_event != 0
            ? kOthers.at(line % kOthers.size())
            : fmt::format(
                  "NVRM: Xid (PCI:0000:{:02x}:00): {}, pid={}, name=python3, Ch 00000008, MMU Fault: ENGINE GRAPHICS",
                  0x18 + line % 8, 13 + line % 50, line);
    block += '\n';
  }
  return block;
}

void measure(std::string_view format, std::string_view prefix, int lines_per_event) {
  const Path name = std::filesystem::temp_directory_path();
  const Descriptor file = open_file(name, O_RDWR | O_TMPFILE);
  const std::string block = block_of(prefix, lines_per_event);
  std::size_t bytes = 0;
  for (; bytes < kLogBytes; bytes += block.size()) {
    write_all(file, block, name);
  }
  lseek(file.get(), 0, SEEK_SET);

  const Stopwatch stopwatch;
  std::uint64_t events = 0;
  for (const Event& event : read_saved_log(file, name)) {
    events += event.count;
  }
  const double seconds = stopwatch.seconds();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:<11} {:>8} events {:>6.0f} MB/s, peak memory {} MB\n", format, events,
             static_cast<double>(bytes) / 1e6 / seconds, usage.ru_maxrss / 1000);
}

}  // namespace
}  // namespace assay

int main() {
  for (const int lines_per_event : {1000, 1}) {
    assay::measure("dmesg", "[123456.789012] ", lines_per_event);
    assay::measure("dmesg -T", "[Sat Jan  2 17:00:00 2027] ", lines_per_event);
    assay::measure("journalctl", "Jan 02 17:00:00 node01 kernel: ", lines_per_event);
    assay::measure("syslog", "2027-01-02T17:00:00.123456+00:00 node01 kernel: [123456.789012] ", lines_per_event);
    assay::measure("kmsg", "4,120734,123456789012,-;", lines_per_event);
  }
}
