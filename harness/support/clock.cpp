#include "harness/support/clock.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <thread>

namespace assay {

double wall_time() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return static_cast<double>(std::chrono::duration_cast<std::chrono::milliseconds>(now).count()) / 1e3;
}

std::string format_time(double wall_seconds) {
  constexpr double kYear10000 = 253'402'300'800;
  if (std::isnan(wall_seconds) || std::abs(wall_seconds) >= kYear10000) {  // from a damaged record
    return "an unknown time";
  }
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(static_cast<std::time_t>(wall_seconds)));
}

void sleep_seconds(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

}  // namespace assay
