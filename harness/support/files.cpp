#include "harness/support/files.hpp"

#include <fcntl.h>
#include <sha2.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

Descriptor open_file(const Path& file, int flags) {
  Descriptor descriptor(open(file.c_str(), flags | O_CLOEXEC, 0666));
  if (!descriptor) {
    throw_errno("cannot {} {}", (flags & O_ACCMODE) == O_RDONLY ? "read" : "write", file.native());
  }
  return descriptor;
}

void write_all(const Descriptor& descriptor, std::string_view bytes, const Path& name) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor.get(), bytes.data(), bytes.size()));
    if (written < 0) {
      throw_errno("cannot write {}", name.native());
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string read_file(const Path& file, std::uint64_t limit) {
  const Descriptor descriptor = open_file(file, O_RDONLY);
  std::string content;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor.get(), buffer.data(), buffer.size()))) {
    if (count < 0) {
      throw_errno("cannot read {}", file.native());
    }
    content.append(buffer.data(), static_cast<std::size_t>(count));
    if (content.size() > limit) {
      throw InputError("{} is larger than the limit of {}", file.native(), format_bytes(limit));
    }
  }
  return content;
}

void write_file(const Path& file, std::string_view content) {
  const Path draft = fmt::format("{}.{}.part", file.native(), getpid());
  try {
    write_all(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC), content, file);
    std::filesystem::rename(draft, file);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
}

std::string sha256(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), digest.data());
}

std::string sha256_of_file(const Path& file) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  if (SHA256File(file.c_str(), digest.data()) == nullptr) {
    throw_errno("cannot read {}", file.native());
  }
  return digest.data();
}

std::string safe_file_name(std::string text) {
  const auto unsafe = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '_'; };
  std::ranges::replace_if(text, unsafe, '-');
  return text.empty() || text.starts_with('.') ? "_" + text : text;
}

}  // namespace assay
