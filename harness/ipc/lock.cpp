#include "harness/ipc/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"

namespace assay {
namespace {

Descriptor take(Descriptor file, const Patience& patience) {
  // Any other error means a file system with no locks, which is no reason to refuse a run.
  while (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (!patience()) {
      return Descriptor();
    }
  }
  return file;
}

/// Every user can write to /dev/shm, in containers too, and a service with a private /tmp still shares it.
Descriptor open_lock(const std::string& name) {
  const Path file =
      Path(environment_variable("ASSAY_LOCKS").value_or("/dev/shm")) / safe_file_name("gpu-assay-" + name + ".lock");
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  Descriptor lock(open(file.c_str(), kFlags | O_CREAT | O_EXCL, 0644));
  if (lock) {
    fchmod(lock.get(), 0644);  // whatever the umask
  } else if (errno == EEXIST) {
    lock = Descriptor(open(file.c_str(), kFlags));  // in a sticky folder, O_CREAT on another user's file is refused
  }
  if (!lock) {
    throw_errno("cannot open the lock {} (ASSAY_LOCKS names its folder)", file.native());
  }
  return lock;
}

}  // namespace

Descriptor lock_gpu(const Gpu& gpu, const Patience& patience) {
  return take(open_lock(gpu.partition.empty() ? gpu.uuid : gpu.partition), patience);
}

Descriptor lock_host(const Patience& patience) { return take(open_lock("host"), patience); }

Descriptor lock_run(const Path& run, const Patience& patience) { return take(open_file(run, O_RDONLY), patience); }

Finding gpu_locked(const std::string& uuid) {
  return {.action = Action::fix_environment,
          .code = "busy",
          .message = "Busy: another gpu-assay run is testing this GPU; --wait-idle waits for it",
          .gpu = uuid};
}

}  // namespace assay
