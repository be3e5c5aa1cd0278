#include "cli/marks_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "viz/escape.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

using MarksJson = nlohmann::ordered_json;
using Results = std::span<const lab::Graded>;

double hundredths(double points) { return std::round(points * 100) / 100; }
std::string points_text(double points) { return fmt::format("{}", hundredths(points)); }
std::string json_text(const MarksJson& json) {
  return json.dump(2, ' ', false, MarksJson::error_handler_t::replace) + "\n";
}
bool lost_points(const lab::Mark& mark) { return !mark.reason.empty(); }

std::string plain_marks(Results results) {
  std::string text;
  for (const lab::Graded& graded : results) {
    text += fmt::format("{}: {} of {}\n", graded.student, points_text(graded.earned()),
                        points_text(graded.points()));
    std::vector<viz::TextRow> rows;
    for (const lab::Mark& mark : graded.marks) {
      rows.push_back({mark.id, fmt::format("{} of {}", points_text(mark.earned), points_text(mark.points)),
                      mark.reason});
    }
    text += viz::indented(viz::table_text(rows, "lrl"), 2);
  }
  return viz::printable(text);
}

std::string json_marks(const lab::Exercise& exercise, Results results) {
  MarksJson submissions = MarksJson::array();
  for (const lab::Graded& graded : results) {
    MarksJson questions = MarksJson::array();
    for (const auto& [id, points, earned, reason] : graded.marks) {
      questions.push_back(
          {{"id", id}, {"score", hundredths(earned)}, {"max_score", points}, {"reason", reason}});
    }
    submissions.push_back({{"student", graded.student},
                           {"file", graded.file.string()},
                           {"score", hundredths(graded.earned())},
                           {"max_score", graded.points()},
                           {"questions", questions}});
  }
  return json_text({{"exercise", exercise.name()}, {"submissions", submissions}});
}

std::string csv_marks(const lab::Exercise& exercise, Results results) {
  std::vector<std::string> header{"student", "file", "score", "max_score"};
  for (const lab::Question& question : exercise.questions) header.push_back(question.id);
  header.emplace_back("reasons");
  std::string text = viz::csv_row(header);
  for (const lab::Graded& graded : results) {
    std::vector<std::string> row{graded.student, graded.file.string(), points_text(graded.earned()),
                                 points_text(graded.points())};
    std::string reasons;
    for (const lab::Mark& mark : graded.marks) {
      row.push_back(points_text(mark.earned));
      if (lost_points(mark))
        reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : " ", mark.id, mark.reason);
    }
    row.push_back(reasons);
    for (std::string& cell : row) cell = viz::printable(cell);
    text += viz::csv_row(row);
  }
  return text;
}

std::string junit_marks(const lab::Exercise& exercise, Results results) {
  std::string text = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n",
                                 viz::xml_text(exercise.name()));
  for (const lab::Graded& graded : results) {
    const std::string student = viz::xml_text(graded.student);
    text += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\">\n", student,
                        graded.marks.size(), std::ranges::count_if(graded.marks, lost_points));
    for (const lab::Mark& mark : graded.marks) {
      const std::string failure =
          lost_points(mark) ? fmt::format("<failure message=\"{}\"/>", viz::xml_text(mark.reason)) : "";
      text += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", student,
                          viz::xml_text(mark.id), failure);
    }
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

std::string gradescope_marks(const lab::Graded& graded) {
  MarksJson tests = MarksJson::array();
  for (const lab::Mark& mark : graded.marks) {
    tests.push_back({{"name", mark.id},
                     {"score", hundredths(mark.earned)},
                     {"max_score", mark.points},
                     {"status", lost_points(mark) ? "failed" : "passed"},
                     {"output", mark.reason},
                     {"output_format", "text"}});
  }
  return json_text({{"score", hundredths(graded.earned())}, {"tests", tests}});
}

std::string prairielearn_marks(const lab::Graded& graded) {
  MarksJson tests = MarksJson::array();
  for (const lab::Mark& mark : graded.marks) {
    tests.push_back({{"name", mark.id},
                     {"points", hundredths(mark.earned)},
                     {"max_points", mark.points},
                     {"output", mark.reason}});
  }
  return json_text({{"gradable", true},
                    {"score", graded.points() > 0 ? graded.earned() / graded.points() : 0.0},
                    {"tests", tests}});
}

}  // namespace

std::string marks_text(std::string_view format, const lab::Exercise& exercise, Results results) {
  if (format == "json") return json_marks(exercise, results);
  if (format == "csv") return csv_marks(exercise, results);
  if (format == "junit") return junit_marks(exercise, results);
  if (format == "gradescope") return gradescope_marks(results.front());
  if (format == "prairielearn") return prairielearn_marks(results.front());
  return plain_marks(results);
}

}  // namespace firedrill::cli
