#include <gmock/gmock.h>

#include <cmath>

#include "harness/support/errors.hpp"
#include "harness/support/statistics.hpp"
#include "harness/support/text.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/property.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

using testing::HasSubstr;

TEST(Quantities, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_bytes("4096"), 4096U);
  EXPECT_EQ(parse_bytes(" 64kib "), 65536U);
  EXPECT_EQ(parse_bytes("1.5 GB"), 1500000000U);
  EXPECT_EQ(parse_seconds("90"), 90);
  EXPECT_EQ(parse_seconds("250ms"), 0.25);
  EXPECT_EQ(parse_seconds("1h 30m"), 5400);
  EXPECT_EQ(parse_seconds("72H"), 259200);
}

TEST(Quantities, ThatAreAmbiguousOrWrongAreRefused) {
  for (const char* text : {"", "4G", "-1", "1.5", "1e30", "nan", "1 MiB 2"}) {
    EXPECT_THAT(error_of<InputError>([&] { parse_bytes(text); }), HasSubstr("number of bytes")) << text;
  }
  for (const char* text : {"", "-5", "1h30", "soon", "inf"}) {
    EXPECT_THAT(error_of<InputError>([&] { parse_seconds(text); }), HasSubstr("not a duration")) << text;
  }
}

TEST(Quantities, ArePrintedBriefly) {
  EXPECT_EQ(format_number(3201.46), "3201");
  EXPECT_EQ(format_number(66.251), "66.25");
  EXPECT_EQ(format_number(100), "100");
  EXPECT_EQ(format_bytes(3U << 29), "1.5 GiB");
  EXPECT_EQ(format_seconds(3725), "1 h 2 min");
}

TEST(Names, TheNearestIsSuggested) { EXPECT_EQ(nearest_name("Raed", {"write", "read", "triad"}), "read"); }

TEST(Statistics, OneSlowSampleMovesTheMinimumAndNotTheMedian) {
  const Summary summary = summarize({52, 51, 39, 52, 52});
  EXPECT_EQ(summary.count, 5U);
  EXPECT_EQ(summary.median, 52);
  EXPECT_EQ(summary.min, 39);
}

TEST(Statistics, NoSampleOrANanGivesNoNumber) {
  EXPECT_TRUE(std::isnan(summarize({}).median));
  EXPECT_TRUE(std::isnan(summarize({1, NAN, 3}).median));
}

RC_GTEST_PROP(Statistics, TheMedianSplitsTheSamplesInHalf, (const std::vector<int>& values)) {
  RC_PRE(!values.empty());
  const double middle = median({values.begin(), values.end()});
  RC_ASSERT(2 * std::ranges::count_if(values, [&](int value) { return value < middle; }) <= std::ssize(values));
  RC_ASSERT(2 * std::ranges::count_if(values, [&](int value) { return value > middle; }) <= std::ssize(values));
}

TEST(Files, OneOverTheLimitIsRefused) {
  const Scratch scratch;
  const Path file = scratch.write("long", std::string(2048, 'x'));
  EXPECT_EQ(read_file(file).size(), 2048U);
  EXPECT_THAT(error_of<InputError>([&] { read_file(file, 1024); }), HasSubstr("limit of 1 KiB"));
}

TEST(Files, AreHashedWithSha256) { EXPECT_THAT(sha256("abc"), testing::StartsWith("ba7816bf8f01cfea")); }

}  // namespace
}  // namespace assay::selftest
