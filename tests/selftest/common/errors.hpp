#pragma once

#include <exception>
#include <string>

namespace assay::selftest {

/// The message of the `Error` that `call` throws, for matching against what the user should be told.
template <typename Error = std::exception, typename Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace assay::selftest
