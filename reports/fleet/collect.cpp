#include "reports/fleet/collect.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "harness/journal/journal.hpp"
#include "harness/support/errors.hpp"
#include "harness/verdict/judge_run.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

/// Beyond this the disk is the limit, and each thread holds a whole run in memory.
constexpr unsigned kMostThreads = 8;

class Search {
 public:
  std::vector<Path> runs;
  std::vector<std::string> unreadable;

  void visit(const Path& folder) {
    try {
      if (!seen_.insert(fs::canonical(folder)).second) {
        return;
      }
      // What is left of a run counts as one, so that its loss is reported.
      if (fs::exists(folder / "plan.json") || fs::exists(folder / "journal") || fs::exists(folder / "report.json")) {
        runs.push_back(fs::is_symlink(folder) ? fs::canonical(folder) : folder);
        return;
      }
      for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory() && entry.path().filename() != "lost+found") {
          visit(entry.path());
        }
      }
    } catch (const fs::filesystem_error& error) {
      unreadable.push_back(fmt::format("cannot read {}: {}", folder.native(), error.code().message()));
    }
  }

 private:
  std::set<Path> seen_;
};

class Collector {
 public:
  Collector(const DemandedLimits& demanded, Collection& collection) : demanded_(demanded), collection_(collection) {}

  void add(const Path& folder) {
    std::optional<RunPlan> plan;
    attempt(folder, [&] { plan = read_plan(folder); });
    if (!plan) {
      return;
    }
    if (demanded_) {
      plan->thresholds = limits_for(*plan);  // a fault here is the user's file's, and no run's
    }
    attempt(folder, [&] {
      RunDigest digest = digest_of(judge_run(folder, std::move(*plan)), folder, *collection_.methods);
      const std::scoped_lock lock(mutex_);
      collection_.runs.push_back(std::move(digest));
    });
  }

 private:
  void attempt(const Path& folder, const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception& error) {
      const std::string reason = error.what();
      const std::scoped_lock lock(mutex_);
      const bool named = reason.find(folder.native()) != std::string::npos;
      collection_.unreadable.push_back(named ? reason : folder.native() + ": " + reason);
    }
  }

  std::vector<ThresholdFile> limits_for(const RunPlan& plan) {
    std::set<std::string> models;
    for (const Gpu& gpu : plan.gpus) {
      models.insert(gpu.pci_device_id);
    }
    const std::scoped_lock lock(mutex_);
    const auto known = limits_.find(models);
    return (known != limits_.end() ? known : limits_.emplace(models, demanded_(plan)).first)->second;
  }

  const DemandedLimits& demanded_;
  Collection& collection_;
  std::mutex mutex_;
  std::map<std::set<std::string>, std::vector<ThresholdFile>> limits_;
};

/// Of two copies of a run, such as one fetched while it was still going, the fuller is kept.
void order_and_drop_copies(std::vector<RunDigest>& runs) {
  std::ranges::sort(runs, [](const RunDigest& left, const RunDigest& right) {
    return std::tie(left.started, left.host, left.seed, left.plan, right.complete, right.seconds, left.folder) <
           std::tie(right.started, right.host, right.seed, right.plan, left.complete, left.seconds, right.folder);
  });
  const auto copies = std::ranges::unique(
      runs, {}, [](const RunDigest& run) { return std::tie(run.started, run.host, run.seed, run.plan); });
  runs.erase(copies.begin(), copies.end());
}

}  // namespace

Collection collect_runs(std::span<const Path> folders, const DemandedLimits& demanded) {
  Search search;
  for (const Path& folder : folders) {
    if (!fs::is_directory(folder)) {
      throw InputError("{} is not a folder; give run folders, or folders that hold them", folder.native());
    }
    search.visit(folder);
  }
  Collection collection{.unreadable = std::move(search.unreadable)};
  Collector collector(demanded, collection);
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < search.runs.size(); index = next++) {
        collector.add(search.runs[index]);
      }
    });
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
  order_and_drop_copies(collection.runs);
  std::ranges::sort(collection.unreadable);
  return collection;
}

}  // namespace assay
