#pragma once

#include "harness/model/run_plan.hpp"
#include "harness/node/discovery.hpp"
#include "harness/support/files.hpp"

namespace assay {

/// Where a process that the supervisor started finds its end of the channel.
inline constexpr int kChannelDescriptor = 3;

/// An answer has the topic of its request.
enum class Topic {
  // To the monitor process.
  describe,   ///< Answer: `checks`.
  discover,   ///< Answer: `discovery`.
  preflight,  ///< `plan`. Answer: `findings` that stop the run and `by_check`, or in `text` what the user got wrong.
  monitor,    ///< `text` is the run folder. Answered once the first reading is journalled.
  examine,    ///< `text` is the GPU and `time` the start of its case. Answer: `findings`.
  finish,
  // To a worker.
  assign,  ///< `cases`, as indices into the plan. No answer.
  run,     ///< Runs the next case. Answer: `verdict`, its cause in `text`, and `last` when the worker ends early.
  // To the supervisor.
  progress,  ///< `text` is for the user, if any. No answer.
  barrier,   ///< `text` is the payload. Answer: the others' in `texts`.
};
constexpr std::array<std::string_view, 10> enum_names(Topic) {
  return {"describe", "discover", "preflight", "monitor", "examine", "finish", "assign", "run", "progress", "barrier"};
}

struct Message {
  Topic topic = Topic::progress;
  std::string text;
  std::vector<std::string> texts;
  double time = 0;
  std::vector<std::size_t> cases;
  Verdict verdict = Verdict::error;
  bool last = false;
  std::vector<CheckInfo> checks;
  std::optional<Discovery> discovery;
  std::optional<RunPlan> plan;
  std::vector<Finding> findings;
  std::map<std::string, Finding> by_check;
  ASSAY_FIELDS(topic, text, texts, time, cases, verdict, last, checks, discovery, plan, findings, by_check)
};

/// One end of a socket that carries messages as lines of JSON.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// Does nothing when the other end has gone, which `closed` then shows.
  void send(const Message& message);
  /// Whether the other end keeps up, so that a short message will not block.
  bool has_room() const;
  /// Waits up to `seconds`, or with none for as long as the other end is there.
  std::optional<Message> receive(std::optional<double> seconds = {});
  bool closed() const { return closed_; }
  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
  std::string unread_;
  bool closed_ = false;
};

}  // namespace assay
