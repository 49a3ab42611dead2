#include "harness/cli/command.hpp"
#include "harness/ctest/steps.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

constexpr std::string_view kMark = "# Written by gpu-assay ctest-dir.\n";

std::string include_code(const std::string& script) {
  std::string code = fmt::format("{}include(\"", kMark);
  const std::string file = data_folder() / "ctest" / script;
  for (const char letter : file) {
    code += std::string_view("\\\"$;").find(letter) == std::string_view::npos ? "" : "\\";
    code += letter;
  }
  return code + "\")\n";
}

int make_ctest_folder(const Path& folder) {
  const std::map<Path, std::string> scripts{{folder / "CTestTestfile.cmake", "tests.cmake"},
                                            {folder / "CTestCustom.cmake", "summary.cmake"}};
  for (const auto& [file, script] : scripts) {
    if (std::filesystem::exists(file) && !read_file(file).starts_with(kMark)) {
      throw InputError("{} belongs to another project; choose a new folder", file.native());
    }
  }
  std::error_code error;
  if (std::filesystem::create_directories(folder, error); error) {
    throw InputError("cannot make {}: {}", folder.native(), error.message());
  }
  for (const auto& [file, script] : scripts) {
    write_file(file, include_code(script));
  }
  fmt::print("Run the suite with: {}\n", shell_words({"ctest", "--test-dir", folder, "--no-tests=error"}));
  return 0;
}

CommandBody declare_folder(CLI::App& app) {
  const CLI::Option* folder = app.add_option("DIR", "The folder to make")->required();
  return [folder] { return make_ctest_folder(folder->as<std::string>()); };
}

int take_step(const std::string& step, const std::string& test) {
  if (step == "setup") {
    return ctest::set_up();
  }
  if (step == "test") {
    return ctest::run_test(test);
  }
  if (step == "verdict") {
    return ctest::clean_up();
  }
  fmt::print("{}", step == "list" ? ctest::list_tests() : ctest::take_summary());
  return 0;
}

CommandBody declare_step(CLI::App& app) {
  app.group("");  // hidden: only ctest calls it
  const CLI::Option* step =
      app.add_option("STEP")->required()->check(CLI::IsMember({"list", "setup", "test", "verdict", "summary"}));
  const CLI::Option* test = app.add_option("TEST");
  return [step, test] { return take_step(step->as<std::string>(), test->as<std::string>()); };
}

const Command kFolder("ctest-dir", "Make a writable folder in which ctest runs this suite",
                      {"gpu-assay ctest-dir nightly && ctest --test-dir nightly --no-tests=error"}, declare_folder);
const Command kStep("ctest-step", "One step of a run under ctest", {}, declare_step);

}  // namespace
}  // namespace assay
