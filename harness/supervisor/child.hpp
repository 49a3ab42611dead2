#pragma once

#include <csignal>

#include "harness/ipc/channel.hpp"
#include "harness/supervisor/waiter.hpp"
#include "harness/support/process.hpp"

namespace assay {

/// The checks program as a worker or monitor. It never holds the supervisor's own output, since whoever reads that
/// would wait for a child that is stuck in the driver.
class Child {
 public:
  Child(const std::vector<std::string>& arguments, std::map<std::string, std::string> variables, Descriptor output);

  void send(const Message& message);
  /// The next message, if one has come.
  std::optional<Message> receive();
  /// Whether it has ended or hung up, and all that it sent has been received.
  bool gone() const { return channel_.closed(); }
  /// Seconds since the last message either way.
  double silence() const { return silence_.seconds(); }
  int descriptor() const { return channel_.descriptor(); }

  void kill() { process_.signal(SIGKILL); }
  /// Kills it and waits until it has ended.
  Waited end(Waiter& waiter);
  /// After `end`: how it ended, with its last line of output if that may tell why.
  std::string epitaph();

 private:
  Child(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables, Descriptor output,
        std::array<Descriptor, 2> sockets);

  Descriptor output_;
  Process process_;
  Channel channel_;
  Stopwatch silence_;
};

}  // namespace assay
