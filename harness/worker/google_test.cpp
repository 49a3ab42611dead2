#include "harness/worker/google_test.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "harness/plan/cases.hpp"
#include "reports/console.hpp"
#include "reports/printable.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

/// All set-up happens in the body: GoogleTest shows a failure in shared set-up as a skip or a pass.
class CheckTest : public testing::Test {
 public:
  explicit CheckTest(std::function<void()> body) : body_(std::move(body)) {}

 private:
  void TestBody() override { body_(); }

  std::function<void()> body_;
};

}  // namespace

void register_case(const RunPlan& plan, const CaseId& id, std::function<void()> body) {
  const TestName name = test_name(plan, id);
  testing::RegisterTest(name.suite.c_str(), name.test.c_str(), nullptr, nullptr, id.check.c_str(), 0,
                        [body = std::move(body)] { return new CheckTest(body); });
}

void assert_case(const JudgedCase& judged, const RunPlan& plan) {
  const CaseId& id = judged.record.id;
  fmt::print("{}", case_text(judged, plan, stdout_style()));
  // Properties are strings, since GoogleTest would cut a number to an int.
  testing::Test::RecordProperty("verdict", std::string(name_of(judged.verdict)));
  if (!id.gpu.empty()) {
    testing::Test::RecordProperty("gpu", id.gpu);
  }
  for (const JudgedMetric& metric : judged.metrics) {
    if (metric.measurement.not_applicable.empty()) {
      testing::Test::RecordProperty(id.check + "." + metric.info.name, fmt::format("{}", metric.measurement.value));
    }
  }
  for (const Finding& finding : judged.findings) {
    if (finding.verdict >= Verdict::error) {
      ADD_FAILURE_AT(id.check.c_str(), -1)
          << printable(fmt::format("{} {}: {}", name_of(finding.verdict),
                                   gpu_label(plan, finding.gpu.empty() ? id.gpu : finding.gpu), finding_text(finding)));
    }
  }
  if (judged.verdict == Verdict::na) {
    GTEST_SKIP() << printable(judged.record.not_applicable);
  }
}

void print_measurement_tags(const JudgedCase& judged) {
  for (const JudgedMetric& metric : judged.metrics) {
    if (metric.measurement.not_applicable.empty()) {
      fmt::print("<CTestMeasurement type=\"numeric/double\" name=\"{}\">{}</CTestMeasurement>\n", metric.info.name,
                 metric.measurement.value);
    }
  }
}

}  // namespace assay
