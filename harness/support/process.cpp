#include "harness/support/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "harness/support/errors.hpp"

namespace assay {
namespace {

constexpr int kCannotStart = 127;

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!variables.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : variables) {
    if (!value.empty()) {
      entries.push_back(fmt::format("{}={}", name, value));
    }
  }
  return entries;
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Runs between fork and exec, so it must not allocate.
[[noreturn]] void become(pid_t parent, char** arguments, char** environment, std::map<int, int>& descriptors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(kCannotStart);
  }
  setpgid(0, 0);  // Ctrl-C then reaches only the parent, which decides what becomes of its children
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (auto& [number, ours] : descriptors) {  // out of the way first, in case one has another's number
    ours = fcntl(ours, F_DUPFD_CLOEXEC, descriptors.rbegin()->first + 1);
  }
  for (const auto& [number, ours] : descriptors) {
    dup2(ours, number);
  }
  execve(arguments[0], arguments, environment);
  _exit(kCannotStart);
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables,
                 const std::map<int, int>& descriptors) {
  if (access(command.front().c_str(), X_OK) != 0) {
    throw_errno("cannot run {}", command.front());
  }
  const std::vector<std::string> entries = environment_with(variables);
  std::vector<char*> arguments = pointers_to(command);
  std::vector<char*> environment = pointers_to(entries);
  std::map<int, int> moves = descriptors;
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) {
    throw_errno("cannot run {}", command.front());
  }
  if (id_ == 0) {
    become(parent, arguments.data(), environment.data(), moves);
  }
}

Process::~Process() {
  signal(SIGKILL);
  ended();
}

void Process::signal(int number) const {
  if (!status_) {
    kill(id_, number);
  }
}

std::optional<int> Process::ended() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = status;
  }
  return status_;
}

int Process::wait() {
  if (!status_ && TEMP_FAILURE_RETRY(waitpid(id_, &status_.emplace(), 0)) < 0) {
    throw_errno("cannot wait for process {}", id_);
  }
  return *status_;
}

std::string describe_wait_status(int status) {
  return WIFSIGNALED(status)
             ? fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
             : fmt::format("exited with code {}", WEXITSTATUS(status));
}

std::string output_of(const std::vector<std::string>& command) {
  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  if (const int status = Process(command, {}, {{STDOUT_FILENO, output.get()}}).wait(); status != 0) {
    throw InputError("{} {}", command.front(), describe_wait_status(status));
  }
  return read_file(fmt::format("/proc/self/fd/{}", output.get()));
}

}  // namespace assay
