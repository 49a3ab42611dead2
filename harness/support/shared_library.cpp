#include "harness/support/shared_library.hpp"

#include <dlfcn.h>

namespace assay {

SharedLibrary::SharedLibrary(const std::string& name) : name_(name), handle_(dlopen(name.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) {
    throw MissingLibrary(dlerror());
  }
}

void* SharedLibrary::address(const char* name) const { return dlsym(handle_, name); }

}  // namespace assay
