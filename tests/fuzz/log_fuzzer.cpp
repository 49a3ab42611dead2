// libFuzzer's entry to all that `gpu-assay log` does with a file's bytes. CMakeLists.txt says how to run it.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "harness/health/events.hpp"
#include "harness/kernel_log/saved_log.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/pci.hpp"

namespace {

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

void check(const assay::Event& event) {
  std::string_view address = event.pci;
  require(event.pci.empty() || assay::take_pci_address(address) == event.pci);
  require(event.count > 0 && !event.text.empty());
  require((event.kind == assay::EventKind::xid) == event.xid.has_value());
  const assay::Finding service = assay::judge_event(event, {});
  require(assay::judge_event(event, {.strict = true}).verdict >= service.verdict);
  require(!event.synthetic || service.action == assay::Action::none);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const assay::Descriptor file(memfd_create("log", 0));
  assay::write_all(file, {reinterpret_cast<const char*>(data), size}, "log");
  lseek(file.get(), 0, SEEK_SET);
  try {
    for (const assay::Event& event : assay::incidents(assay::read_saved_log(file, "log"))) {
      check(event);
    }
  } catch (const assay::InputError&) {
    return 0;
  }
  return 0;
}
