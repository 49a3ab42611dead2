#pragma once

#include <functional>

#include "harness/model/gpu.hpp"
#include "harness/model/verdict.hpp"
#include "harness/support/files.hpp"

// A lock is held for as long as its descriptor is open, so it ends with its process however that dies.

namespace assay {

/// Called between tries at a lock. Waits a moment, and returns false to give up.
using Patience = std::function<bool()>;

/// Each returns no descriptor when another run, of any user, still holds the lock.
Descriptor lock_gpu(const Gpu& gpu, const Patience& patience);
Descriptor lock_host(const Patience& patience);
/// Held by the process that supervises the run.
Descriptor lock_run(const Path& run, const Patience& patience = [] { return false; });

/// How long a Patience should wait.
inline constexpr double kLockRetrySeconds = 0.05;

/// For the cases of a GPU whose lock was not to be had.
Finding gpu_locked(const std::string& uuid);

}  // namespace assay
