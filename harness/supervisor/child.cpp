#include "harness/supervisor/child.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot make a socket");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<std::string> checks_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_folder() / "gpu-assay-checks");
  return arguments;
}

/// GoogleTest's variables would filter, shuffle or repeat the cases that the supervisor assigns.
std::map<std::string, std::string> without_google_test(std::map<std::string, std::string> variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("GTEST_") || text.starts_with("TESTBRIDGE_") || text.starts_with("XML_OUTPUT_FILE=")) {
      variables[std::string(text.substr(0, text.find('=')))] = "";
    }
  }
  return variables;
}

std::string last_line(const Descriptor& file) {
  std::array<char, 400> tail{};
  const off_t start = std::max<off_t>(0, lseek(file.get(), 0, SEEK_END) - static_cast<off_t>(tail.size()));
  const ssize_t count = pread(file.get(), tail.data(), tail.size(), start);
  const std::string_view text = trimmed({tail.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
  return std::string(text.substr(text.rfind('\n') + 1));
}

}  // namespace

Child::Child(const std::vector<std::string>& arguments, std::map<std::string, std::string> variables, Descriptor output)
    : Child(checks_command(arguments), without_google_test(std::move(variables)), std::move(output), socket_pair()) {}

Child::Child(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables,
             Descriptor output, std::array<Descriptor, 2> sockets)
    : output_(std::move(output)),
      process_(command, variables,
               {{STDIN_FILENO, open_file("/dev/null", O_RDONLY).get()},
                {STDOUT_FILENO, output_.get()},
                {STDERR_FILENO, output_.get()},
                {kChannelDescriptor, sockets[1].get()}}),
      channel_(std::move(sockets[0])) {}

void Child::send(const Message& message) {
  channel_.send(message);
  silence_ = {};
}

std::optional<Message> Child::receive() {
  if (process_.ended()) {
    shutdown(channel_.descriptor(), SHUT_RD);  // a process that it forked may hold the other end open
  }
  auto message = channel_.receive(0);
  if (message) {
    silence_ = {};
  }
  return message;
}

Waited Child::end(Waiter& waiter) {
  kill();
  return waiter.until({}, [&] { return process_.ended().has_value(); });
}

std::string Child::epitaph() {
  const auto status = process_.ended();
  const std::string how = status ? describe_wait_status(*status) : "hung while it was ending";
  const std::string line = last_line(output_);
  return line.empty() || line.starts_with("[ ") ? how : fmt::format("{} after printing '{}'", how, line);
}

}  // namespace assay
