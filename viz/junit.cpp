#include "viz/junit.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "viz/escape.hpp"

namespace firedrill::viz {
namespace {

std::string junit_counts(std::span<const TestCase> cases) {
  const auto errors = std::ranges::count_if(cases, &TestCase::is_error);
  const auto faulty = std::ranges::count_if(cases, [](const TestCase& each) { return !each.faults.empty(); });
  return fmt::format(R"(tests="{}" failures="{}" errors="{}")", cases.size(), faulty - errors, errors);
}

std::string junit_case(const TestCase& test) {
  const std::string opening =
      fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(test.suite), xml_text(test.name));
  if (test.faults.empty()) return opening + "/>\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opening,
                     test.is_error ? "error" : "failure",
                     xml_text(test.faults.substr(0, test.faults.find('\n'))), xml_text(test.faults));
}

}  // namespace

std::string junit_report(std::span<const TestCase> cases) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", junit_counts(cases));
  const auto same_suite = [](const TestCase& a, const TestCase& b) { return a.suite == b.suite; };
  for (const std::span<const TestCase> suite : cases | std::views::chunk_by(same_suite)) {
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(suite.front().suite), junit_counts(suite));
    for (const TestCase& test : suite) xml += junit_case(test);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace firedrill::viz
