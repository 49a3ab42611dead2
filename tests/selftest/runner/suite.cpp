#include "tests/selftest/runner/suite.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "harness/support/clock.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay::selftest {

Path scripted_programs() { return program_folder() / "scripted" / "bin"; }

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch waited; waited.seconds() < 30; sleep_seconds(0.005)) {
    if (condition()) {
      return true;
    }
  }
  return false;
}

std::string Ended::last_line() const { return output.empty() ? "" : split(output, '\n').back(); }

Started::Started(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables,
                 Path output)
    : output_(std::move(output)),
      process_(command, variables,
               {{STDOUT_FILENO, open_file(output_, O_WRONLY | O_CREAT | O_APPEND).get()},
                {STDERR_FILENO, open_file(output_, O_WRONLY | O_APPEND).get()}}) {}

Ended Started::wait() {
  const int status = process_.wait();
  return {.code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), .output = output()};
}

Reports::Reports(const Path& run) : json(read_file(run / "report.json")) {
  const auto report = nlohmann::json::parse(json);
  verdict = report["verdict"];
  complete = report["complete"];
  partial = report["partial"];
  for (const auto& finding : report["findings"]) {
    run_findings.push_back(finding["code"]);
  }
  std::map<nlohmann::json, std::string> gpu_names{{nullptr, "node"}};
  for (const auto& gpu : report["gpus"]) {
    gpu_names[gpu["uuid"]] = "gpu" + gpu["index"].dump();
  }
  for (const auto& each : report["cases"]) {
    case_verdicts.emplace_back(each["check"].get<std::string>() + "." + gpu_names.at(each["gpu"]), each["verdict"]);
  }
  pugi::xml_document junit;
  EXPECT_TRUE(junit.load_file((run / "junit.xml").c_str()));
  junit_failures = static_cast<int>(junit.select_nodes("//testcase/failure").size());
  junit_errors = static_cast<int>(junit.select_nodes("//testcase/error").size());
  junit_passes = static_cast<int>(junit.select_nodes("//testcase[not(failure|error|skipped)]").size());
}

std::vector<std::string> Reports::cases(const std::string& with_verdict) const {
  std::vector<std::string> names;
  for (const auto& [name, its_verdict] : case_verdicts) {
    if (its_verdict == with_verdict && !name.starts_with("node.siblings")) {
      names.push_back(name);
    }
  }
  return names;
}

Suite::Suite(int gpus) : node(gpus) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = split(*entry, '=').front();
    if ((name.starts_with("ASSAY_") && name != "ASSAY_SYSTEM_ROOT") || name.starts_with("CTEST_") ||
        name.starts_with("GTEST_")) {
      variables[name] = "";
    }
  }
  variables["ASSAY_LOCKS"] = variables["PWD"] = folder.path();
  variables["SCRIPT_TRACE"] = folder.write("trace", "");
}

Suite::~Suite() {
  EXPECT_TRUE(eventually([&] { return processes().empty(); }))
      << "left behind: " << testing::PrintToString(processes());
}

std::vector<std::string> Suite::words(const std::string& command) const {
  std::vector<std::string> words = split(command, ' ');
  words[0] = words[0] == "ctest" ? Path(environment_variable("SELFTEST_CTEST").value_or(ASSAY_CTEST))
                                 : scripted_programs() / words[0];
  words.insert(words.begin(), {"/usr/bin/env", "-C", folder.path()});
  return words;
}

std::unique_ptr<Started> Suite::start(const std::string& command) {
  return std::make_unique<Started>(words(command), variables, folder / fmt::format("output{}", ++started_));
}

Ended Suite::ctest(const std::string& arguments) {
  EXPECT_EQ(run("gpu-assay ctest-dir .").code, 0);
  return run("ctest " + arguments);
}

std::vector<TraceLine> Suite::trace(const std::string& event) const {
  std::vector<TraceLine> lines;
  std::istringstream text(read_file(folder / "trace"));
  for (TraceLine line; text >> line.event >> line.name >> line.process >> line.detail;) {
    if (event.empty() || line.event == event) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::vector<std::string> Suite::begun() const {
  std::vector<std::string> names;
  std::ranges::transform(trace("begin"), std::back_inserter(names), &TraceLine::name);
  return names;
}

bool Suite::holds(std::size_t cases) const {
  return eventually([&] { return trace("held").size() >= cases; });
}

/// Whatever a test starts works in its folder, and so do their children.
std::vector<int> Suite::processes() const {
  std::vector<int> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (std::error_code gone; std::filesystem::equivalent(entry.path() / "cwd", folder.path(), gone)) {
      found.push_back(std::stoi(entry.path().filename()));
    }
  }
  return found;
}

}  // namespace assay::selftest
