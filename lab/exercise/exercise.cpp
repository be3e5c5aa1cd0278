#include "lab/exercise/exercise.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::lab {
namespace {

namespace yaml = sim::yaml;

constexpr std::size_t kMaxQuestions = 200;

std::string prose(const yaml::Node* node) { return node != nullptr ? std::string(trim(node->text())) : ""; }
sim::ExpectLine sql_line(const yaml::Node& node) { return {prose(&node), node.place}; }

std::vector<std::string> prose_list(const std::vector<yaml::NodePtr>& items) {
  std::vector<std::string> texts;
  for (const yaml::NodePtr& item : items) texts.push_back(prose(item.get()));
  return texts;
}

ValueQuestion read_value_question(const yaml::Fields& fields) {
  ValueQuestion question{.answer = sql_line(fields.need("answer")), .unit = prose(fields.find("unit"))};
  if (const yaml::Node* tolerance = fields.find("tolerance")) {
    question.tolerance = prose(tolerance);
    question.tolerance_place = tolerance->place;
  }
  if (fields.find("unit") != nullptr) {
    if (question.unit == "none") question.unit.clear();
  } else if (!question.answer.text.contains('/')) {  // A ratio has none.
    question.unit = question.answer.text.contains("_bytes") ? "bytes"
                    : question.answer.text.contains("_ms")  ? "ms"
                                                            : "";
  }
  return question;
}

ChoiceQuestion read_choice_question(const yaml::Fields& fields) {
  ChoiceQuestion question{.multiple = fields.flag("multiple")};
  for (const auto& [id, option] : fields.need("choices").present_entries()) {
    const yaml::Fields parts(*option, "a choice");
    question.options.push_back(
        {id->text(), prose(&parts.need("text")), sql_line(parts.need("when")), prose(parts.find("why"))});
  }
  if (question.options.size() < 2)
    sim::reject(fields.need("choices").place, "a question needs at least two choices");
  return question;
}

std::string variant_named(const yaml::Node& name, const yaml::NodePtr& document) {
  if (yaml::find_path(document, {"variants", name.text()})) return name.text();
  yaml::Keys names;
  if (const yaml::NodePtr variants = document->at("variants")) {
    for (const yaml::Entry& variant : variants->map) names.push_back(variant.key->scalar);
  }
  sim::attempt([&] { yaml::reject_unknown(name, "variant", names); });
  return {};
}

FixQuestion read_fix_question(const yaml::Fields& fields, const yaml::NodePtr& document) {
  FixQuestion question{.may_change = prose_list(fields.items("may_change")),
                       .may_do = prose_list(fields.items("may_do")),
                       .solution = variant_named(fields.need("solution"), document)};
  const yaml::Keys changeable{"program", "cluster", "jobs", "scripts"};
  for (const yaml::NodePtr& path : fields.items("may_change")) {
    if (std::ranges::contains(changeable, split(path->text(), '.').front())) continue;
    sim::note_mistake(path->place, "a fix may change only what is under program, cluster, jobs or scripts");
  }
  if (const yaml::Node* same = fields.find("same_output")) {
    if (equals_ignoring_case(same->text(), "true")) {
      question.same_output = "";
    } else if (!equals_ignoring_case(same->text(), "false")) {
      question.same_output = variant_named(*same, document);
    }
  }
  if (!fields.items("require").empty())
    question.require = std::make_shared<const yaml::Node>(fields.need("require"));
  if (const yaml::Node* false_fixes = fields.find("false_fixes")) {
    for (const auto& [name, reason] : false_fixes->entries()) {
      question.false_fixes.emplace_back(variant_named(*name, document), prose(reason.get()));
    }
  }
  return question;
}

Question read_question(const yaml::Node& node, const yaml::NodePtr& document) {
  const bool is_choice = node.at("choices") != nullptr;
  const bool is_fix = node.at("solution") || node.at("may_change") || node.at("may_do") || node.at("require");
  const yaml::Fields fields(node, is_fix      ? "a question with a fix"
                                  : is_choice ? "a question with choices"
                                              : "a question");
  const yaml::Form* own = is_fix      ? &sim::forms::kFixQuestion
                          : is_choice ? &sim::forms::kChoiceQuestion
                                      : &sim::forms::kValueQuestion;
  for (const auto& [key, value] : node.present_entries()) {
    const auto is_of_another = [&](const yaml::Form* kind) {
      return kind != own && kind->find(key->scalar) != nullptr;
    };
    if (std::ranges::none_of(sim::forms::kQuestion.also, is_of_another)) continue;
    sim::note_mistake(key->place, fmt::format("{} belongs to another kind of question; remove it, or keep "
                                              "one of 'answer', 'choices' and 'solution'",
                                              sim::in_quotes(key->scalar)));
  }
  Question question{.id = fields.need("id").text(),
                    .ask = prose(&fields.need("ask")),
                    .why = prose(fields.find("why")),
                    .place = node.place};
  if (const yaml::Node* points = fields.find("points")) question.points = yaml::read_number(*points, 0, 1000);
  if (is_fix) {
    question.kind = read_fix_question(fields, document);
  } else if (is_choice) {
    question.kind = read_choice_question(fields);
  } else {
    question.kind = read_value_question(fields);
  }
  return question;
}

Exercise read_exercise(const std::filesystem::path& file, const sim::Overrides& overrides) {
  Exercise exercise{.file = file, .overrides = overrides, .document = sim::load_yaml(file, overrides)};
  const yaml::NodePtr block = yaml::find_path(exercise.document, {"exercise"});
  if (!block)
    sim::reject(exercise.document->place,
                "this scenario has no 'exercise' block; `firedrill list` shows the exercises");
  const yaml::Fields fields(*block, "the exercise");
  exercise.varies = fields.find("vary") != nullptr;
  exercise.ticket = prose(fields.find("ticket"));
  exercise.hints = prose_list(fields.items("hints"));
  const yaml::Node& questions = fields.need("questions");
  if (questions.items().empty() || questions.items().size() > kMaxQuestions) {
    questions.reject_as_not(fmt::format("from 1 to {} questions", kMaxQuestions));
  }
  for (const yaml::NodePtr& node : questions.items()) {
    Question question;
    if (!sim::attempt([&] { question = read_question(*node, exercise.document); })) continue;
    if (std::ranges::any_of(exercise.questions, [&](const Question& other) {
          return equals_ignoring_case(other.id, question.id);
        })) {
      sim::note_mistake(node->place, fmt::format("an earlier question has the id {} too; rename one",
                                                 sim::in_quotes(question.id)));
    }
    exercise.questions.push_back(std::move(question));
  }
  return exercise;
}

}  // namespace

bool is_exercise(const std::filesystem::path& file, const sim::Overrides& overrides) {
  return yaml::find_path(sim::load_yaml(file, overrides), {"exercise"}) != nullptr;
}

Exercise load_exercise(const std::filesystem::path& file, const sim::Overrides& overrides) {
  Exercise exercise;
  sim::with_all_mistakes([&] { exercise = read_exercise(file, overrides); });
  return exercise;
}

}  // namespace firedrill::lab
