#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace assay {

/// Something the user gave us is wrong: an option, a file, a folder. The message says what, and how to mend it.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Reports the failure of the system call just made, as "<what>: <errno's text>".
template <typename... Args>
[[noreturn]] void throw_errno(fmt::format_string<Args...> what, Args&&... args) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), fmt::format(what, std::forward<Args>(args)...));
}

}  // namespace assay
