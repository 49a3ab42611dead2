#pragma once

#include <functional>

#include "tests/selftest/common/scratch.hpp"
#include "tests/selftest/standin/scenario.hpp"

namespace assay::standin {

/// A stand-in node: driver, sysfs and kernel log. While it lives, this process and those that it starts see it in
/// place of the machine's own, through ASSAY_SYSTEM_ROOT and LD_LIBRARY_PATH.
class Node {
 public:
  /// Healthy H100s. Two or more are a baseboard with every NVLink up, and eight have their switches too.
  /// A `device_id` that no model file has makes them an unknown model.
  explicit Node(int gpus = 1, unsigned device_id = 0x2330);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  const Path& root() const { return root_.path(); }
  /// Writes a file of the tree, such as "sys/module/nvidia/version".
  void write(const Path& name, std::string_view content) const { root_.write(name, content); }
  /// Puts a device, with the port above it on the bus before, into sysfs.
  void add_device(const std::string& pci, std::string_view vendor, std::string_view kind,
                  std::string_view device_id) const;
  /// Takes a GPU out of sysfs and out of the driver.
  void unplug(int place) const;
  /// The sysfs folder of a device, and of the port above it.
  static Path device_folder(const std::string& pci);
  static Path port_folder(const std::string& pci) { return device_folder(pci).parent_path(); }

 private:
  void set_variable(const char* name, const std::optional<std::string>& value);

  selftest::Scratch root_;
  std::map<std::string, std::optional<std::string>> saved_environment_;
};

// These act on the node that ASSAY_SYSTEM_ROOT names, so a worker process can call them too.

Gpu gpu(int place);
void change(const std::function<void(Scenario&)>& edit);
void change_gpu(int place, const std::function<void(Gpu&)>& edit);

struct LogOptions {
  double age_seconds = 0;
  int priority = 4;      ///< 8 and over is user space.
  int records_lost = 0;  ///< Before this one.
};
/// Adds a record to the stand-in kernel log.
void log(std::string_view text, const LogOptions& options = {});
/// "NVRM: Xid (PCI:0000:18:00): 79, pid=...".
std::string xid_line(int place, int xid, std::string_view text = "details");

}  // namespace assay::standin
