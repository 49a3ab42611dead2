#pragma once

#include <stdexcept>
#include <string>

namespace assay {

class MissingLibrary : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A library loaded at run time, so that the programs start without it. It is never unloaded: NVIDIA's libraries
/// leave threads and exit handlers behind.
class SharedLibrary {
 public:
  /// Throws MissingLibrary with the loader's reason.
  explicit SharedLibrary(const std::string& name);

  /// Null when this version of the library lacks the function.
  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

  template <typename Function>
  Function* require(const char* name) const {
    if (address(name) == nullptr) {
      throw MissingLibrary(name_ + " is too old: it lacks " + name);
    }
    return find<Function>(name);
  }

 private:
  void* address(const char* name) const;

  std::string name_;
  void* handle_;
};

}  // namespace assay

/// The library's function with the type that its header declares.
#define ASSAY_REQUIRE(library, function) (library).require<decltype(function)>(#function)
