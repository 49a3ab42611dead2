#include "harness/journal/journal.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "harness/journal/codec.hpp"
#include "harness/support/errors.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string line(int round) { return encode_record(CaseStarted{.id = {"memory.bandwidth", "GPU-0", round}}) + "\n"; }

std::vector<int> rounds_in(const Path& run, std::vector<std::string>& damage) {
  std::vector<int> rounds;
  damage = read_journal(run, [&](const Record& record) { rounds.push_back(std::get<CaseStarted>(record).id.round); });
  return rounds;
}

TEST(Journal, KeepsEveryWritersRecordsInOrder) {
  const Scratch run;
  for (int round = 0; round < 3; ++round) {
    JournalWriter(run.path(), "worker").append(CaseStarted{.id = {.round = round}});
  }
  std::vector<std::string> damage;
  EXPECT_THAT(rounds_in(run.path(), damage), ElementsAre(0, 1, 2));
  EXPECT_THAT(damage, ElementsAre());
}

TEST(Journal, CutAnywhereKeepsItsWholeRecords) {
  const Scratch run;
  for (std::size_t kept = 0; kept + 1 < line(2).size(); ++kept) {
    run.write("journal/1.jsonl", line(1) + line(2).substr(0, kept));
    std::vector<std::string> damage;
    EXPECT_THAT(rounds_in(run.path(), damage), ElementsAre(1));
    EXPECT_THAT(damage, ElementsAre());
  }
}

TEST(Journal, DamageInTheMiddleIsReportedAndReadPast) {
  const Scratch run;
  run.write("journal/1.jsonl", line(1) + "{\"case\": 7}\n" + line(3));
  std::vector<std::string> damage;
  EXPECT_THAT(rounds_in(run.path(), damage), ElementsAre(1, 3));
  EXPECT_THAT(damage, ElementsAre(HasSubstr("line 2")));
}

TEST(Journal, ANanStaysANanAndAnEnumIsStoredByName) {
  const std::string text = encode_record(
      CaseRecord{.measurements = {{.name = "read", .value = NAN}}, .findings = {{.verdict = Verdict::fail}}});
  EXPECT_THAT(text, HasSubstr(R"("verdict":"FAIL")"));
  const auto record = std::get<CaseRecord>(decode_record(text));
  EXPECT_TRUE(std::isnan(record.measurements.at(0).value));
  EXPECT_EQ(record.findings.at(0).verdict, Verdict::fail);
}

TEST(Journal, GivesBackExactlyWhatWasWrittenAndPassesOverKeysOfALaterRelease) {
  const std::string text = encode_record(CaseRecord{.id = {.check = "a\"\\\n\u00e9", .round = -1},
                                                    .started = 1800000000.137,
                                                    .seconds = 1e-300,
                                                    .parameters = {{"bytes", "64"}},
                                                    .tables = {{.rows = {{"", "1"}, {}}}},
                                                    .gpu_shared = true,
                                                    .conditions = Sample{.clock_reasons = UINT64_MAX}});
  EXPECT_EQ(encode_record(decode_record(text)), text);
  EXPECT_EQ(std::get<Sitting>(decode_record(R"({"sitting": {"later": [{}], "time": 5}})")).time, 5);
}

TEST(Journal, RefusesALineOfTheWrongShapeHoweverDeep) {
  for (const std::string& text :
       {std::string(1'000'000, '['), line(1) + '\0' + line(2), std::string(R"({"started": {"id": {"round": 1.5}}})"),
        std::string(R"({"case": {"tables": {}}})"), std::string(R"({"sitting": {"moment": "soon"}})")}) {
    EXPECT_THROW(decode_record(text), InputError) << text.substr(0, 80);
  }
}

TEST(Plan, FromALaterReleaseIsRefused) {
  const Scratch run;
  write_plan(run.path(), {.schema_version = kRunFormat + 1, .suite_version = "9.0"});
  EXPECT_THAT(error_of([&] { read_plan(run.path()); }), HasSubstr("later gpu-assay 9.0"));
}

}  // namespace
}  // namespace assay::selftest
