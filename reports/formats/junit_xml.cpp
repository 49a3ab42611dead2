#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "harness/support/clock.hpp"
#include "reports/formats/junit.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

using Counts = std::map<Verdict, std::size_t>;

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = printable(value).c_str();
}

void set_time(pugi::xml_node node, double seconds) {
  set(node, "time", fmt::format("{:.3f}", seconds > 0 ? seconds : 0.0));
}

void set_counts(pugi::xml_node node, std::size_t tests, Counts& counts) {
  node.append_attribute("tests") = tests;
  node.append_attribute("failures") = counts[Verdict::fail];
  node.append_attribute("errors") = counts[Verdict::error];
}

void add_case(pugi::xml_node suite, const std::string& host, const std::string& name, const JunitCase& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "classname", host);
  set(node, "name", name);
  set_time(node, test.seconds);
  if (test.verdict == Verdict::na) {
    set(node.append_child("skipped"), "message", test.message);
  } else if (test.verdict >= Verdict::error) {
    pugi::xml_node problem = node.append_child(test.verdict == Verdict::fail ? "failure" : "error");
    set(problem, "message", test.message);
    set(problem, "type", name_of(test.verdict));
    problem.text() = printable_lines(test.details).c_str();
  }
  if (!test.output.empty()) {
    node.append_child("system-out").text() = printable_lines(test.output).c_str();
  }
}

void add_suite(pugi::xml_node root, const JunitSuite& suite, Counts& totals) {
  pugi::xml_node node = root.append_child("testsuite");
  pugi::xml_node properties = node.append_child("properties");
  for (const auto& [name, value] : suite.properties) {
    const pugi::xml_node property = properties.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  }
  Counts counts;
  std::map<std::string, int> uses;
  for (const JunitCase& test : suite.cases) {
    const int use = ++uses[test.name];
    add_case(node, suite.host, use == 1 ? test.name : fmt::format("{} ({})", test.name, use), test);
    ++counts[test.verdict];
    ++totals[test.verdict];
  }
  set(node, "name", "gpu-assay " + suite.host);
  set(node, "hostname", suite.host);
  if (suite.started > 0) {
    set(node, "timestamp", format_time(suite.started));
  }
  set_counts(node, suite.cases.size(), counts);
  node.append_attribute("skipped") = counts[Verdict::na];
  set_time(node, suite.seconds);
}

}  // namespace

std::string junit_xml(const std::vector<JunitSuite>& suites) {
  pugi::xml_document document;
  const pugi::xml_node root = document.append_child("testsuites");
  Counts totals;
  std::size_t tests = 0;
  for (const JunitSuite& suite : suites) {
    add_suite(root, suite, totals);
    tests += suite.cases.size();
  }
  set(root, "name", "gpu-assay");
  set_counts(root, tests, totals);
  std::ostringstream text;
  text << R"(<?xml version="1.0" encoding="UTF-8"?>)" << '\n';
  document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
  return std::move(text).str();
}

}  // namespace assay
