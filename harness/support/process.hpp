#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/files.hpp"

namespace assay {

/// A child process in a process group of its own. It is killed when this object goes, or when the thread that
/// started it dies.
class Process {
 public:
  /// `command` starts with a path. `variables` go on top of our environment, and an empty value unsets one.
  /// `descriptors` maps numbers in the child to descriptors of ours. Throws when the program cannot be started.
  Process(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables,
          const std::map<int, int>& descriptors);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// Does nothing once the process has been waited for.
  void signal(int number) const;
  /// The wait status once it has ended. Never blocks, since a process stuck in a driver outlives even SIGKILL.
  std::optional<int> ended();
  int wait();

 private:
  pid_t id_;
  std::optional<int> status_;
};

/// "exited with code 3", "was killed by signal 11 (Segmentation fault)"
std::string describe_wait_status(int status);

/// Runs a program to its end and returns its standard output. Throws unless it exits with 0.
std::string output_of(const std::vector<std::string>& command);

}  // namespace assay
