#include "lab/exercise/key.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/functions/cast/cast.hpp"
#include "engine/values/number_text.hpp"
#include "lab/exercise/typed_answers.hpp"
#include "lab/expect/expectations.hpp"
#include "sim/record/figures.hpp"

namespace firedrill::lab {
namespace {

double tolerance_of(const ValueQuestion& question, const Key& key) {
  if (question.tolerance.empty()) return 1e-9 * std::abs(*key.amount);
  const bool is_share = question.tolerance.ends_with('%');
  const std::optional<double> amount = typed_amount(question.tolerance, is_share ? "" : key.unit);
  if (!amount || *amount < 0)
    sim::reject(question.tolerance_place, "a tolerance is a share such as 5%, or an amount such as 30s");
  return is_share ? std::abs(*key.amount) * *amount / 100 : *amount;
}

Key value_key(const ValueQuestion& question, const Played& original) {
  const Column value = evaluate_over_record(question.answer, original);
  if (value.is_null(0))
    sim::reject(question.answer.place, "this is NULL in the scenario's run, so the question has no answer");
  Key key{.text = std::string(display_column(value, {}).text(0)), .unit = question.unit};
  if (value.type().is(TypeKind::DayTimeInterval)) {
    key.amount = static_cast<double>(value.integer(0)) / 1000;
    key.unit = "ms";
  } else if (value.type().is_numeric()) {
    key.amount = cast_column(value, TypeKind::Double, CastMode::Legacy, {}).at<double>(0);
  } else if (value.type().is(TypeKind::Array) && !value.type().element().is_nested()) {
    const Column elements = display_column(value.compacted().child(), {});
    for (std::int64_t row = 0; row < elements.size(); ++row) key.words.insert(typed_word(elements.text(row)));
    key.is_list = true;
  } else if (value.type().is_nested()) {
    sim::reject(question.answer.place, "this has several parts; name one of them");
  } else {
    key.words = {typed_word(key.text)};
  }
  if (!key.amount) return key;
  key.tolerance = tolerance_of(question, key);
  if (!key.unit.empty())
    key.text = (key.unit == "ms" ? sim::duration_text : sim::size_text)(std::llround(*key.amount));
  return key;
}

Key choice_key(const Question& question, const ChoiceQuestion& choices, const Played& original) {
  Key key{.is_list = choices.multiple};
  for (const ChoiceQuestion::Option& option : choices.options) {
    const Column holds = evaluate_over_record(option.when, original);
    if (!holds.type().is(TypeKind::Boolean)) sim::reject(option.when.place, "'when' must be true or false");
    if (holds.is_valid(0) && holds.at<bool>(0)) key.words.insert(typed_word(option.id));
  }
  key.text = fmt::format("{}", fmt::join(key.words, ", "));
  if (key.words.empty()) sim::reject(question.place, "no choice is right in the scenario's run");
  if (key.words.size() > 1 && !choices.multiple) {
    sim::reject(
        question.place,
        fmt::format(
            "the choices {} are all right in the scenario's run; tell them apart, or set 'multiple: true'",
            key.text));
  }
  return key;
}

// A choice may be given by its letter, its text, or both: "b) The nodes are too small".
std::set<std::string> chosen_options(const ChoiceQuestion& choices, const std::string& typed) {
  const std::string whole = typed_word(typed);
  for (const ChoiceQuestion::Option& option : choices.options) {
    const std::string text = typed_word(option.text);
    const std::string id = typed_word(option.id);
    if (whole == id || whole == text ||
        (whole.ends_with(text) && typed_word(whole.substr(0, whole.size() - text.size())) == id))
      return {id};
  }
  std::set<std::string> chosen;
  for (std::string& word : typed_words(typed)) {
    if (word != "option" && word != "choice" && word != "answer") chosen.insert(std::move(word));
  }
  return chosen;
}

// With several right choices, each wrong one cancels a right one.
void mark_choices(const ChoiceQuestion& choices, const Key& key, const std::string& typed, Mark& mark) {
  const std::set<std::string> chosen = chosen_options(choices, typed);
  std::vector<std::string> reasons;
  std::int64_t balance = 0;
  for (const std::string& id : chosen) {
    const auto option =
        std::ranges::find(choices.options, id, [](const auto& each) { return typed_word(each.id); });
    balance += key.words.contains(id) ? 1 : -1;
    if (option == choices.options.end())
      reasons.push_back(fmt::format("{} is not one of the choices.", sim::in_quotes(id)));
    if (option != choices.options.end() && !key.words.contains(id))
      reasons.push_back(fmt::format("{} is not right. {}", option->id, option->why));
  }
  if (reasons.empty() && chosen != key.words) reasons.emplace_back("A right choice is missing.");
  mark.earned = mark.points * static_cast<double>(std::max<std::int64_t>(balance, 0)) /
                static_cast<double>(key.words.size());
  mark.reason = fmt::format("{}", fmt::join(reasons, " "));
}

bool is_the_value(const Key& key, const std::string& typed) {
  const std::vector<std::string> words = typed_words(typed);
  if (key.is_list) return std::set(words.begin(), words.end()) == key.words;
  const std::string& right = *key.words.begin();
  if (right == "true" || right == "false") return parse_boolean(typed_word(typed)) == (right == "true");
  // "Task load_stock", and "upstream failed" for UPSTREAM_FAILED.
  const std::span<const std::string> named =
      std::span(words).subspan(words.size() > 1 && words[0] == "task" ? 1 : 0);
  return typed_word(typed) == right || fmt::format("{}", fmt::join(named, "_")) == right;
}

}  // namespace

Key compute_key(const Question& question, const Played& original) {
  if (const auto* choices = std::get_if<ChoiceQuestion>(&question.kind))
    return choice_key(question, *choices, original);
  return value_key(std::get<ValueQuestion>(question.kind), original);
}

Mark mark_answer(const Question& question, const Key& key, const std::string& typed) {
  Mark mark{.id = question.id, .points = question.points};
  if (const auto* choices = std::get_if<ChoiceQuestion>(&question.kind)) {
    mark_choices(*choices, key, typed, mark);
    return mark;
  }
  const std::optional<double> amount = key.amount ? typed_amount(typed, key.unit) : std::nullopt;
  if (key.amount && !amount) {
    const char* kind = key.unit == "bytes" ? "a size, such as 52 GB"
                       : key.unit == "ms"  ? "a duration, such as 1h 40m"
                                           : "one number";
    mark.reason = fmt::format("{} is not {}.", sim::in_quotes(typed), kind);
  } else if (key.amount ? std::abs(*amount - *key.amount) <= key.tolerance : is_the_value(key, typed)) {
    mark.earned = mark.points;
  } else {
    mark.reason = fmt::format("{} is not what the run shows.", sim::in_quotes(typed));
  }
  return mark;
}

}  // namespace firedrill::lab
