#pragma once

#include <mutex>
#include <set>

#include "harness/model/report.hpp"
#include "harness/support/files.hpp"
#include "reports/wording.hpp"

namespace assay {

/// A metric as measured in one way. Only values of the same method can be compared.
struct Method {
  std::string key;       ///< "check.metric"
  std::string workload;  ///< The version, and the parameters that change the work.
  MetricInfo info;

  bool operator<(const Method& other) const { return std::tie(key, workload) < std::tie(other.key, other.workload); }
};

/// Holds each method once, for all threads.
class Methods {
 public:
  const Method* intern(Method method);

 private:
  std::mutex mutex_;
  std::set<Method> methods_;
};

struct Value {
  const Method* method = nullptr;
  double value = 0;
};

struct GpuDigest {
  Gpu gpu;
  Verdict verdict = Verdict::error;
  std::string limits_sha256;
  std::optional<std::string> inforom;
  std::vector<Value> values;  ///< Those that say something about the board.
};

/// What a fleet keeps of a judged run: a few kilobytes a GPU.
struct RunDigest {
  Path folder;
  std::string host;
  Plan plan = Plan::standard;
  double started = 0;
  double seconds = 0;
  std::uint64_t seed = 0;
  Verdict verdict = Verdict::error;
  std::string headline;
  bool complete = false;
  bool injected = false;
  std::vector<std::string> partial;
  std::optional<std::string> driver;
  std::vector<GpuDigest> gpus;
  std::vector<CheckFinding> findings;  ///< WARN and worse.
  std::set<std::string> judged;        ///< The checks whose every case came to a verdict on the hardware.
  bool counts = false;                 ///< Whether it may decide its host's verdict. The merge sets this.
};

RunDigest digest_of(const Report& report, const Path& folder, Methods& methods);

}  // namespace assay
