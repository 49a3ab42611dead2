#include "harness/support/installation.hpp"
#include "reports/html/report_html.hpp"
#include "tests/selftest/reports/runs.hpp"

namespace assay::selftest {
namespace {

std::string page_with(Table table) {
  SampleRun run;
  run.measure("memory.bandwidth", 100).tables = {std::move(table)};
  return report_html(run.judged());
}

TEST(Page, PutsVerdictAndActionsBeforeTheValues) {
  const std::string page = report_html(run_with_one_failure().judged());
  EXPECT_LT(page.find("banner FAIL"), page.find("<b>inspect</b>"));
  EXPECT_LT(page.find("<b>inspect</b>"), page.find("Values against limits"));
  EXPECT_THAT(page, testing::AllOf(HasSubstr("<h1>node01</h1>"), HasSubstr("-50.0%")));
}

TEST(Page, NeedsNoScriptAndNoOtherFileAndKeepsMarkupAsText) {
  const std::string page = report_html(hostile_report());
  for (const char* outside : {"<script", "src=", "href=", "url(", "@import", "\x1b", "\xff"}) {
    EXPECT_THAT(page, Not(HasSubstr(outside)));
  }
  EXPECT_THAT(page, HasSubstr("&lt;script&gt;alert(1)&lt;/script&gt;]]&gt;&amp;{{host}}"));
}

TEST(Page, HasNoTemplateThatLeavesTextUnescaped) {
  for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "templates")) {
    EXPECT_THAT(read_file(entry.path()), Not(testing::ContainsRegex("\\{\\{ *[{&=]"))) << entry.path();
  }
}

TEST(Plots, ShowAHeatMapForEachOperandSizeAndAlignment) {
  const std::string page = page_with({"read-sweep",
                                      "",
                                      {"operand_bytes", "alignment", "unroll", "block_threads", "gb_per_s"},
                                      {{"4", "aligned", "1", "32", "900"},
                                       {"4", "aligned", "2", "32", "1000"},
                                       {"4", "offset", "1", "32", "800"},
                                       {"8", "aligned", "1", "32", "2000"}}});
  EXPECT_EQ(occurrences(page, "<svg"), 3);
  EXPECT_THAT(page, HasSubstr("4 B aligned: best 1000 GB/s"));
}

TEST(Plots, ReddenOnlyTheSlowSm) {
  const std::string page =
      page_with({"sm-map", "", {"sm", "cycles_percent", "time_percent"}, {{"0", "-0.1", "0"}, {"1", "3.2", "0"}}});
  EXPECT_EQ(occurrences(page, "#be1818"), 1);
  EXPECT_THAT(page, HasSubstr("#be1818\"><title>3.2%"));
}

TEST(Plots, ShowACurveForEachKindOfMemory) {
  const std::string page = page_with(
      {"transfer-sweep",
       "",
       {"bytes", "kind", "direction", "gb_per_s"},
       {{"1024", "pinned", "h2d", "1"}, {"1048576", "pinned", "h2d", "50"}, {"1024", "pageable", "h2d", "1"}}});
  EXPECT_EQ(occurrences(page, "<polyline"), 2);
  EXPECT_THAT(page, HasSubstr(">1 MiB<"));
}

TEST(Plots, ShowEachPairOfPeers) {
  EXPECT_THAT(page_with({"peer-matrix",
                         "",
                         {"source", "destination", "measure", "value", "unit"},
                         {{"0000:18:00.0", "0000:19:00.0", "copy", "371", "GB/s"}}}),
              testing::AllOf(HasSubstr("copy, GB/s"), HasSubstr(">371<"), HasSubstr(">19:00.0<")));
}

TEST(Plots, DrawNothingFromCellsThatAreMissingOrNoNumbers) {
  for (const char* name : {"read-sweep", "sm-map", "transfer-sweep", "peer-matrix", "managed-overhead"}) {
    const std::string page =
        page_with({name, "", {"bytes", "gb_per_s", "pages"}, {{}, {"0", "inf"}, {"x", "nan", "0", "extra"}}});
    EXPECT_THAT(page, Not(testing::ContainsRegex("(points|d|x|y|fill)=\"[^\"]*(nan|inf)"))) << name;
  }
}

TEST(Plots, ShowPowerClockAndTemperatureOfALongBurnInHours) {
  SampleRun run;
  run.measure("burn.sustained", 100);
  for (int hour = 0; hour <= 72; ++hour) {
    run.others.emplace_back(
        Telemetry{1000.0 + 3600 * hour, {{.power_w = 690, .sm_clock_mhz = 1500, .temperature_c = 70}}});
  }
  const std::string page = report_html(run.judged());
  EXPECT_EQ(occurrences(page, "<polyline"), 3);
  EXPECT_THAT(page, HasSubstr("hours since the start"));
}

}  // namespace
}  // namespace assay::selftest
