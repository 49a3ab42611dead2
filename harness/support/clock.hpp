#pragma once

#include <chrono>
#include <string>

namespace assay {

/// Seconds since 1970, to the millisecond. For time stamps; it can jump, so never for intervals.
double wall_time();
/// "2027-01-02T16:57:40Z"
std::string format_time(double wall_seconds);
void sleep_seconds(double seconds);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace assay
