#include "tests/selftest/standin/node.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "harness/support/installation.hpp"

namespace assay::standin {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kMemoryTemperatureField = 82;
constexpr unsigned kFabricComplete = 3;

Gpu healthy_gpu(int place, int count, unsigned device_id) {
  return {.uuid = fmt::format("GPU-0{0:x}{0:x}0abcd-1111-2222-3333-4444555566{0:02x}", place),
          .serial = fmt::format("16500000000{:02}", place),
          .pci = fmt::format("0000:{:02x}:00.0", 0x18 + 0x0e * place),
          .device_id = device_id,
          .module = static_cast<unsigned>(place) + 1,
          .nvlinks = count > 1 ? 18U : 0U,
          .fabric_state = count > 4 ? kFabricComplete : 0,
          .field_values = {{kMemoryTemperatureField, 40}}};
}

void put_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

}  // namespace

Node::Node(int gpus, unsigned device_id) {
  const auto search_path = environment_variable("LD_LIBRARY_PATH");
  set_variable("LD_LIBRARY_PATH", ASSAY_STANDIN_DIR + (search_path ? ":" + *search_path : ""));
  set_variable("ASSAY_SYSTEM_ROOT", root());
  set_variable("CUDA_VISIBLE_DEVICES", std::nullopt);
  set_variable("ASSAY_DRIVER_TIMEOUT", std::nullopt);
  // This process has already read its search path, but the loader knows a loaded library by its name.
  for (const char* const library : {ASSAY_STANDIN_DIR "/libnvidia-ml.so.1", ASSAY_STANDIN_DIR "/libcuda.so.1"}) {
    if (dlopen(library, RTLD_NOW) == nullptr) {
      throw std::runtime_error(dlerror());
    }
  }

  Scenario scenario;
  for (int place = 0; place < gpus; ++place) {
    const Gpu& added = scenario.gpus.emplace_back(healthy_gpu(place, gpus, device_id));
    add_device(added.pci, "0x10de", "0x030200", fmt::format("{:#06x}", device_id));
    fs::create_symlink("drivers/nvidia", root() / device_folder(added.pci) / "driver");
    write("proc/driver/nvidia/gpus/" + added.pci + "/information",
          fmt::format("Device Minor: \t {}\nGPU Excluded:\t No\n", place));
    write(fmt::format("dev/nvidia{}", place), "");
  }
  for (int index = 0; gpus > 4 && index < 4; ++index) {
    add_device(fmt::format("0000:{:02x}:00.0", 0x05 + 2 * index), "0x10de", "0x068000", "0x22a3");
  }
  add_device("0000:02:00.0", "0x144d", "0x010802", "0xa80a");  // a disk
  write("sys/module/nvidia/version", scenario.driver_version + "\n");
  write("proc/sys/kernel/random/boot_id", "11111111-2222-3333-4444-555555555555\n");
  write("dev/kmsg", "5,0,0,-;Linux version 6.8.0\n");
  save_scenario(scenario);
}

Node::~Node() {
  for (const auto& [name, value] : saved_environment_) {
    put_variable(name, value);
  }
}

void Node::set_variable(const char* name, const std::optional<std::string>& value) {
  saved_environment_[name] = environment_variable(name);
  put_variable(name, value);
}

Path Node::device_folder(const std::string& pci) {
  return fmt::format("sys/devices/pci0000:00/0000:{:02x}:01.0/{}", std::stoi(pci.substr(5, 2), nullptr, 16) - 1, pci);
}

void Node::add_device(const std::string& pci, std::string_view vendor, std::string_view kind,
                      std::string_view device_id) const {
  const Path folder = device_folder(pci);
  write(folder / "vendor", vendor);
  write(folder / "class", kind);
  write(folder / "device", device_id);
  write(folder / "current_link_width", "16\n");
  write(folder / "max_link_width", "16\n");
  fs::create_directories(root() / "sys/bus/pci/devices");
  fs::create_directory_symlink(root() / folder, root() / "sys/bus/pci/devices" / pci);
}

void Node::unplug(int place) const {
  fs::remove(root() / "sys/bus/pci/devices" / gpu(place).pci);
  change_gpu(place, [](Gpu& gone) { gone.in_driver = false; });
}

Gpu gpu(int place) { return load_scenario().gpus.at(place); }

void change(const std::function<void(Scenario&)>& edit) {
  Scenario scenario = load_scenario();
  edit(scenario);
  save_scenario(scenario);
}

void change_gpu(int place, const std::function<void(Gpu&)>& edit) {
  change([&](Scenario& scenario) { edit(scenario.gpus.at(place)); });
}

void log(std::string_view text, const LogOptions& options) {
  const Path file = Path(environment_variable("ASSAY_SYSTEM_ROOT").value()) / "dev/kmsg";
  const std::chrono::duration<double> uptime = std::chrono::steady_clock::now().time_since_epoch();
  const std::string record = fmt::format("{},{},{:.0f},-;{}\n", options.priority,
                                         std::ranges::count(read_file(file), '\n') + options.records_lost,
                                         std::max(0.0, uptime.count() - options.age_seconds) * 1e6, text);
  write_all(open_file(file, O_WRONLY | O_APPEND), record, file);
}

std::string xid_line(int place, int xid, std::string_view text) {
  return fmt::format("NVRM: Xid (PCI:{}): {}, pid=4242, name=python3, {}", gpu(place).pci.substr(0, 10), xid, text);
}

}  // namespace assay::standin
