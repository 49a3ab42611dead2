#include "harness/journal/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "harness/journal/codec.hpp"
#include "harness/support/errors.hpp"

namespace assay {
namespace {

constexpr std::uint64_t kLargestPlan = std::uint64_t{64} << 20;

void sync(const Descriptor& descriptor, const Path& name) {
  if (fdatasync(descriptor.get()) != 0) {
    throw_errno("cannot write {}", name.native());
  }
}

std::vector<Path> journal_files(const Path& run) {
  std::vector<Path> files;
  if (std::filesystem::is_directory(run / "journal")) {
    for (const auto& entry : std::filesystem::directory_iterator(run / "journal")) {
      if (entry.path().extension() == ".jsonl") {
        files.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void write_plan(const Path& run, const RunPlan& plan) {
  const Path file = run / "plan.json";
  write_file(file, encode(plan) + "\n");
  sync(open_file(file, O_RDONLY), file);
}

RunPlan read_plan(const Path& run) {
  const Path file = run / "plan.json";
  if (!std::filesystem::exists(file)) {
    throw InputError("{} is not a run folder: it has no plan.json", run.native());
  }
  RunPlan plan;
  try {
    plan = decode<RunPlan>(read_file(file, kLargestPlan));
  } catch (const InputError& error) {
    throw InputError("{} is damaged: {}", file.native(), error.what());
  }
  if (plan.schema_version > kRunFormat) {
    throw InputError("{} was written by the later gpu-assay {}; upgrade to read it", run.native(), plan.suite_version);
  }
  return plan;
}

JournalWriter::JournalWriter(const Path& run, std::string_view writer) {
  const Path folder = run / "journal";
  std::filesystem::create_directories(folder);
  const Descriptor folder_lock = open_file(folder, O_RDONLY);
  flock(folder_lock.get(), LOCK_EX);  // keeps the numbers apart; where locks do not work, O_EXCL guards the name
  file_ = folder / fmt::format("{:05}-{}.jsonl", journal_files(run).size() + 1, writer);
  descriptor_ = open_file(file_, O_WRONLY | O_CREAT | O_EXCL | O_APPEND);
  sync(folder_lock, folder);
}

void JournalWriter::append(const Record& record) {
  const std::string line = encode_record(record) + "\n";
  const std::scoped_lock lock(mutex_);
  write_all(descriptor_, line, file_);
  sync(descriptor_, file_);
}

std::vector<std::string> read_journal(const Path& run, const std::function<void(Record&&)>& visit) {
  std::vector<std::string> damage;
  for (const Path& file : journal_files(run)) {
    std::ifstream stream(file);
    if (!stream) {
      throw_errno("cannot read {}", file.native());
    }
    bool reported = false;
    std::string line;
    for (std::size_t number = 1; std::getline(stream, line); ++number) {
      std::optional<Record> record;
      try {
        record = decode_record(line);
      } catch (const InputError& error) {
        if (!stream.eof() && !std::exchange(reported, true)) {
          damage.push_back(fmt::format("{} is damaged at line {}: {}", file.native(), number, error.what()));
        }
        continue;
      }
      visit(std::move(*record));
    }
  }
  return damage;
}

}  // namespace assay
