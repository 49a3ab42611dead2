#include "harness/kernel_log/parser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "harness/health/events.hpp"
#include "harness/kernel_log/lines.hpp"
#include "harness/kernel_log/saved_log.hpp"
#include "harness/support/pci.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/property.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

const std::vector<std::string> kPrefixes{
    "",
    "[ 1234.567890] ",
    "[Sat Jan  2 17:00:00 2027] ",
    "2027-01-02T17:00:00,123456+00:00 ",
    "kern  :warn  : [ 1234.567890] ",
    "Jan 02 17:00:00 node01 kernel: ",
    "Jan  2 17:00:00 node01 kernel: [ 1234.567890] ",
    "2027-01-02T17:00:00.123456+00:00 node01 kernel: ",
    "4,1207,1234567890,-;",
    "4,1207,1234567890,-,caller=T812;",
    "node01: <4>[ 1234.567890] ",
};
const std::vector<std::string> kProcesses{"", "pid=812, ", "pid=812, name=python3, ",
                                          "pid='<unknown>', name=<unknown>, "};
constexpr const char* kXid48 = "NVRM: Xid (PCI:0000:3b:00): 48, pid=1, name=a, DBE";

std::vector<Event> events_of(std::string_view text) {
  const Scratch scratch;
  return incidents(read_saved_log(open_file(scratch.write("log", text), O_RDONLY), "log"));
}

RC_GTEST_PROP(Parser, AnXidReadsAlikeUnderEveryPrefixAndAddressStyle, ()) {
  const auto domain = *rc::gen::arbitrary<std::uint16_t>();
  const auto bus = *rc::gen::arbitrary<std::uint8_t>();
  const int device = *rc::gen::inRange(0, 32);
  const int xid = *rc::gen::inRange(1, 1000);
  const std::string line =
      fmt::format("{}NVRM: Xid ({}{:04x}:{:02x}:{:02x}{}): {}, {}text{}", *rc::gen::elementOf(kPrefixes),
                  *rc::gen::element("PCI:"s, ""s), domain, bus, device,
                  *rc::gen::element(""s, " GPU-I:05"s, " GPU-I:05 GPU-CI:00"s), xid, *rc::gen::elementOf(kProcesses),
                  *rc::gen::element(""s, "\r"s, " caused by previous Xid 79"s));
  const std::string from_nvml = fmt::format("{:08X}:{:02X}:{:02X}.0", domain, bus, device);
  std::string_view address = from_nvml;

  const auto event = LogParser().parse(line);
  RC_ASSERT(event.has_value());
  RC_ASSERT(*event->xid == xid);
  RC_ASSERT(event->pci == take_pci_address(address).value());
  RC_ASSERT(!event->synthetic);
}

RC_GTEST_PROP(Parser, NoiseIsNoEventAndHidesNone, (const std::string& noise)) {
  LogParser parser;
  RC_ASSERT(!parser.parse(noise).has_value());
  RC_ASSERT(parser.parse(kXid48).value().xid.value() == 48);
}

RC_GTEST_PROP(Lines, DoNotDependOnWhereBlocksEnd, ()) {
  const auto text = *rc::gen::container<std::string>(rc::gen::element('a', 'b', '\n'));
  const auto lines_by = [&](std::size_t block) {
    std::vector<std::string> lines;
    const auto keep = [&](std::string_view line) { lines.emplace_back(line); };
    LineSplitter splitter;
    for (std::size_t at = 0; at < text.size(); at += block) {
      splitter.feed(std::string_view(text).substr(at, block), keep);
    }
    splitter.finish(keep);
    return lines;
  };
  RC_ASSERT(lines_by(*rc::gen::inRange<std::size_t>(1, 9)) == lines_by(text.size() + 1));
}

struct Saved {
  const char* name;
  std::string text;
  Verdict verdict;
  const char* code;
  std::uint64_t count = 1;
};

void PrintTo(const Saved& saved, std::ostream* out) { *out << saved.name; }

const std::vector<Saved> kLogs{
    {"BusLossInThreeLines",
     "[5.1] NVRM: The NVIDIA GPU 0000:3b:00.0\n      NVRM: (PCI ID: 10de:2330) installed in this system has\n"
     "      NVRM: fallen off the bus and is not responding to commands.\n",
     Verdict::fail, "xid-79"},
    {"BusLossInOneEscapedRecord",
     R"(4,9,51,-;NVRM: The NVIDIA GPU 0000:3b:00.0\x0aNVRM: (PCI ID: 10de:2330) installed in this system has\x0a)"
     R"(NVRM: fallen off the bus and is not responding to commands.)",
     Verdict::fail, "xid-79"},
    {"BusLossFromAnOldDriver", "NVRM: GPU at 0000:3b:00.0 has fallen off the bus.", Verdict::fail, "xid-79"},
    {"CodedAndUncodedBusLoss",
     "NVRM: GPU 0000:3b:00.0: GPU has fallen off the bus.\nNVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the "
     "bus.\n",
     Verdict::fail, "xid-79"},
    {"RepeatedInitFailure",
     "NVRM: GPU 0000:3b:00.0: RmInitAdapter failed! (0x22:0x56:667)\nNVRM: GPU 0000:3b:00.0: rm_init_adapter failed\n"
     "NVRM: GPU 0000:3b:00.0: RmInitAdapter failed! (0x22:0x56:667)\n",
     Verdict::fail, "init-failure", 2},
    {"FoldedRepeats", "Jan  2 17:00:00 node01 kernel: message repeated 7 times: [ "s + kXid48 + "]", Verdict::fail,
     "xid-48", 7},
    {"NonFatalNvlinkError", "NVRM: Xid (PCI:0000:3b:00): 145, RLW_REMAP Nonfatal XC0 i0 Link 02", Verdict::warn,
     "xid-145"},
    {"FatalNvlinkError", "NVRM: Xid (PCI:0000:3b:00): 149,  NETIR   Fatal   XC0 i0 Link -1 (0x0)", Verdict::fail,
     "xid-149"},
    {"InjectedNvlinkError", "NVRM: Xid (PCI:0000:3b:00): 149, NETIR Fatal XC0 i1 Link 03", Verdict::warn, "synthetic"},
    {"ProcessNameIsNotTheDriversText", "NVRM: Xid (PCI:0000:3b:00): 48, pid=7, name=injected, DBE", Verdict::fail,
     "xid-48"},
    {"EchoByAnotherProgram", "Jan  2 17:00:00 node01 root[99]: "s + kXid48, Verdict::warn, "synthetic"},
    {"CleanUpAloneIsANote", "NVRM: Xid (PCI:0000:3b:00): 45, Ch 00000010", Verdict::pass, "xid-45"},
    {"SwitchErrorWithItsDetails",
     "nvidia-nvswitch3: SXid (PCI:0000:3b:00.0): 12028, Non-fatal, Link 32 egress error\n"
     "nvidia-nvswitch3: SXid (PCI:0000:3b:00.0): 12028, Severity 0 Engine instance 32 Sub-engine instance 00\n",
     Verdict::warn, "sxid-12028"},
    {"BusErrorOnTheGpuAndOnADisk",
     "nvidia 0000:3b:00.0: AER: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Inaccessible\n"
     "nvme 0000:02:00.0: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Inaccessible\n",
     Verdict::fail, "bus-error"},
    {"ByteOrderMarkAndCrlf", "\xEF\xBB\xBF"s + kXid48 + "\r\n\r\n" + kXid48 + "\r\n", Verdict::fail, "xid-48", 2},
    {"BareCarriageReturns", kXid48 + "\r"s + kXid48, Verdict::fail, "xid-48", 2},
    {"PastedWithNoBreakSpaces", "NVRM: Xid\u00a0(PCI:0000:3b:00):\u00a0 48, DBE", Verdict::fail, "xid-48"},
    {"ColouredDmesg", "\x1b[32m[ 5.1] \x1b[0m\x1b[33mNVRM\x1b[0m: Xid (PCI:0000:3b:00): 48, DBE", Verdict::fail,
     "xid-48"},
    {"ZerosThatACrashLeft", "boot\n" + std::string(std::size_t{1} << 20, '\0') + kXid48, Verdict::fail, "xid-48"},
    {"AfterAnEndlessLine", std::string(std::size_t{1} << 20, 'x') + "\n" + kXid48, Verdict::fail, "xid-48"},
};

class SavedLogs : public testing::TestWithParam<Saved> {};

TEST_P(SavedLogs, HoldOneIncident) {
  const std::vector<Event> events = events_of(GetParam().text);
  ASSERT_EQ(events.size(), 1U);
  const Finding finding = judge_event(events[0], {});
  EXPECT_EQ(finding.verdict, GetParam().verdict);
  EXPECT_EQ(finding.code, GetParam().code);
  EXPECT_EQ(finding.gpu, "0000:3b:00.0");
  EXPECT_EQ(events[0].count, GetParam().count);
}

INSTANTIATE_TEST_SUITE_P(, SavedLogs, testing::ValuesIn(kLogs), [](const auto& row) { return row.param.name; });

TEST(SavedLog, OtherDriverMessagesAreNoEvents) {
  EXPECT_THAT(events_of("NVRM: loading NVIDIA UNIX Open Kernel Module\nNVRM: GPU at PCI:0000:3b:00: GPU-1234\n"
                        "NVRM: The NVIDIA GPU 0000:3b:00.0 (PCI ID: 10de:128b)\nNVRM: is not supported\n"),
              testing::IsEmpty());
}

TEST(SavedLog, WhatIsNoLogIsNeverACleanOne) {
  EXPECT_THAT(error_of([] { events_of(""); }), HasSubstr("no log lines"));
  EXPECT_THAT(error_of([] { events_of("-- No entries --\n"); }), HasSubstr("no log lines"));
  EXPECT_THAT(error_of([] { events_of("\x1f\x8b\x08"); }), HasSubstr("zcat"));
  EXPECT_THAT(error_of([] { events_of("\xff\xfeN\0V\0"s); }), HasSubstr("UTF-16"));
  EXPECT_THAT(error_of([] { events_of("N\0V\0R\0M\0"s); }), HasSubstr("not plain text"));
}

}  // namespace
}  // namespace assay::selftest
