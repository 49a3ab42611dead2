#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

using Path = std::filesystem::path;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor();

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

/// open(2) with O_CLOEXEC. Like the functions below, it throws a std::system_error that names the file.
Descriptor open_file(const Path& file, int flags);
void write_all(const Descriptor& descriptor, std::string_view bytes, const Path& name);

/// A file longer than `limit` is an InputError.
std::string read_file(const Path& file, std::uint64_t limit = std::uint64_t{1} << 30);
/// Readers see the old content or the new, never a part.
void write_file(const Path& file, std::string_view content);

std::string sha256(std::string_view bytes);
std::string sha256_of_file(const Path& file);

/// Outside text as one harmless component of a path: all but letters, digits, '.' and '_' become '-'.
std::string safe_file_name(std::string text);

}  // namespace assay
