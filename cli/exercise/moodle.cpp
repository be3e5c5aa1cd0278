#include "cli/exercise/moodle.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/exercise/wording.hpp"
#include "lab/exercise/typed_answers.hpp"
#include "viz/escape.hpp"

namespace firedrill::cli {
namespace {

using viz::xml_text;

std::string text_element(std::string_view text) { return fmt::format("<text>{}</text>", xml_text(text)); }
// Moodle's rich text is HTML inside XML, so plain text is escaped once for each.
std::string paragraph(std::string_view text) { return fmt::format("<p>{}</p>", xml_text(text)); }
std::string preformatted(std::string_view text) { return fmt::format("<pre>{}</pre>", xml_text(text)); }
std::string rich_element(std::string_view tag, std::string_view html) {
  return fmt::format(R"(<{0} format="html">{1}</{0}>)", tag, text_element(html));
}

std::string question_element(std::string_view type, const std::string& name, const std::string& html,
                             const std::string& rest) {
  return fmt::format("<question type=\"{}\">\n<name>{}</name>\n{}\n{}</question>\n", type, text_element(name),
                     rich_element("questiontext", html), rest);
}

std::string escaped_with(std::string_view text, char special, std::string_view escape) {
  return fmt::to_string(fmt::join(text | std::views::split(special) |
                                      std::views::transform([](auto part) { return std::string_view(part); }),
                                  fmt::format("{}{}", escape, special)));
}

struct MoodleAnswers {
  std::string type;
  std::string instruction;
  std::string elements;
};

MoodleAnswers choice_answers(const lab::ChoiceQuestion& choices, const lab::Key& key) {
  std::string elements =
      fmt::format("<single>{}</single>\n<shuffleanswers>false</shuffleanswers>\n", !choices.multiple);
  const double share = 100.0 / static_cast<double>(key.words.size());
  for (const auto& option : choices.options) {
    const double fraction = key.words.contains(lab::typed_word(option.id)) ? share
                            : choices.multiple                             ? -share
                                                                           : 0;
    elements +=
        fmt::format("<answer fraction=\"{:.7g}\" format=\"html\">{}{}</answer>\n", fraction,
                    text_element(paragraph(option.text)), rich_element("feedback", paragraph(option.why)));
  }
  return {"multichoice", "", elements};
}

MoodleAnswers value_answers(const lab::Key& key) {
  if (!key.amount) {
    const std::string right = fmt::to_string(fmt::join(key.words, ", "));
    return {"shortanswer", key.is_list ? "List them in alphabetical order, as in: a, b" : "",
            fmt::format("<usecase>0</usecase>\n<answer fraction=\"100\">{}</answer>\n",
                        text_element(escaped_with(right, '*', "\\")))};
  }
  // One unit whatever the amount, which the unit would otherwise hint at.
  const double unit = key.unit == "bytes" ? 1024 * 1024 : key.unit == "ms" ? 1000 : 1;
  return {"numerical",
          key.unit == "bytes" ? "Answer in MiB. One GiB is 1024 MiB."
          : key.unit == "ms"  ? "Answer in seconds."
                              : "",
          fmt::format("<answer fraction=\"100\"><text>{}</text><tolerance>{:f}</tolerance></answer>\n",
                      *key.amount / unit, key.tolerance / unit)};
}

}  // namespace

std::string moodle_category(lab::Examiner& examiner) {
  const lab::Exercise& exercise = examiner.exercise();
  const std::string& student = exercise.overrides.student;
  const std::string category = fmt::format("$course$/top/{}{}{}", exercise.name(), student.empty() ? "" : "/",
                                           escaped_with(student, '/', "/"));
  std::string xml =
      fmt::format("<question type=\"category\"><category>{}</category></question>\n", text_element(category));
  xml += question_element("description", exercise.name() + " 000 ticket",
                          paragraph(exercise.ticket) + preformatted(evidence_text(examiner)), "");
  for (const auto& [index, question] : std::views::enumerate(exercise.questions)) {
    const auto* choices = std::get_if<lab::ChoiceQuestion>(&question.kind);
    const bool is_fix = std::holds_alternative<lab::FixQuestion>(question.kind);
    const MoodleAnswers answers =
        is_fix ? MoodleAnswers{"essay", "Write the fix as YAML: keys to merge over the scenario.",
                               "<responseformat>monospaced</responseformat>\n"}
        : choices != nullptr ? choice_answers(*choices, examiner.key(question))
                             : value_answers(examiner.key(question));
    const std::string html = (is_fix ? preformatted(question_text(question)) : paragraph(question.ask)) +
                             paragraph(answers.instruction);
    xml += question_element(
        answers.type, fmt::format("{} {:03} {}", exercise.name(), index + 1, question.id), html,
        fmt::format("<defaultgrade>{}</defaultgrade>\n{}\n{}", question.points,
                    rich_element("generalfeedback", preformatted(explanation_text(examiner, question))),
                    answers.elements));
  }
  return xml;
}

std::string moodle_quiz(const std::string& categories) {
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n{}</quiz>\n", categories);
}

}  // namespace firedrill::cli
