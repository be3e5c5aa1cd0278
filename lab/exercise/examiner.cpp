#include "lab/exercise/examiner.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "lab/exercise/fix_rules.hpp"
#include "lab/expect/expectations.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::lab {
namespace {

using sim::yaml::Node;

constexpr int kUnseenSeeds = 2;

// Why the last run did not succeed, if it did not.
std::optional<std::string> failure_of(const sim::Record& record) {
  const auto last =
      std::ranges::find_last_if(record.runs, [](const sim::RunRecord& run) { return !run.parent; });
  if (last.empty()) return "nothing runs";
  const sim::RunRecord& run = last.front();
  if (!sim::is_failure(run.result)) return std::nullopt;
  std::string text = fmt::format("the run ends {}", sim::result_name(run.result));
  for (const sim::JobTaskRecord& task : run.tasks) {
    if (task.attempts.empty() || !task.attempts.back().error) continue;
    const sim::ProgramError& error = *task.attempts.back().error;
    const std::string line = error.line > 0 ? fmt::format(", line {}", error.line) : "";
    return fmt::format("{} in {}{}: {}: {}", text, task.task_key, line, error.type,
                       split(error.message.substr(0, 300), '\n').front());
  }
  return text;
}

std::string typed_text(const Node& answer) {
  if (!answer.is(Node::Kind::List)) return answer.text();
  std::vector<std::string> parts;
  for (const sim::yaml::NodePtr& item : answer.list) parts.push_back(item->text());
  return fmt::format("{}", fmt::join(parts, ", "));
}

bool is_blank(const sim::yaml::NodePtr& answer) {
  return !answer || (trim(answer->scalar).empty() && answer->list.empty() &&
                     std::ranges::all_of(answer->map, [](const auto& entry) {
                       return entry.key->scalar == "then" && is_blank(entry.value);
                     }));
}

}  // namespace

Examiner::Examiner(Exercise exercise, Host host) : exercise_(std::move(exercise)), host_(std::move(host)) {}

const Played& Examiner::original() {
  if (!original_) original_ = play(exercise_.file, exercise_.overrides, host_);
  return *original_;
}

const Key& Examiner::key(const Question& question) {
  if (!keys_.contains(question.id)) keys_.emplace(question.id, compute_key(question, original()));
  return keys_.at(question.id);
}

// The scenario's own, and some that follow from the exercise's text, which students do not have.
std::vector<std::optional<std::int64_t>> Examiner::seeds() const {
  std::vector<std::optional<std::int64_t>> all{exercise_.overrides.seed};
  RandomStream random = RandomStream(0).derive(sim::read_user_text(exercise_.file));
  while (all.size() <= kUnseenSeeds) all.emplace_back(random.below(INT32_MAX));
  return all;
}

const Output& Examiner::expected_output(const Question& question, std::optional<std::int64_t> seed) {
  const std::string& variant = *std::get<FixQuestion>(question.kind).same_output;
  if (const auto known = outputs_.find({variant, seed}); known != outputs_.end()) return known->second;
  sim::Overrides overrides = exercise_.overrides;
  overrides.variant = variant;
  overrides.seed = seed;
  const Played played = play(exercise_.file, overrides, host_);
  if (const auto failure = failure_of(played.record)) {
    sim::reject(
        question.place,
        fmt::format(
            "there is no output to compare with, since {}; let 'same_output' name a variant that succeeds",
            *failure));
  }
  return outputs_[{variant, seed}] = output_of(played);
}

Mark Examiner::mark_fix(const Question& question, const sim::yaml::NodePtr& fix) {
  const auto& rules = std::get<FixQuestion>(question.kind);
  Mark mark{.id = question.id, .points = question.points};
  sim::Overrides overrides = with_fix(exercise_, rules, fix);
  const std::size_t required = rules.require ? rules.require->list.size() : 0;
  std::map<std::size_t, std::string> unmet;
  for (const std::optional<std::int64_t>& seed : seeds()) {
    const std::string_view data = seed == exercise_.overrides.seed ? "" : " on other data";
    overrides.seed = seed;
    const Played played = play(exercise_.file, overrides, host_);
    if (const auto failure = failure_of(played.record)) {
      mark.reason = fmt::format("With the fix{}, {}", data, *failure);
      return mark;
    }
    if (const auto difference = rules.same_output
                                    ? output_difference(expected_output(question, seed), output_of(played))
                                    : std::nullopt) {
      mark.reason = fmt::format("The output is not the same{}: {}.", data, *difference);
      return mark;
    }
    for (std::size_t line = 0; line < required; ++line) {
      const auto& [text, holds, compared] = played.record.expectations[line];
      if (!holds)
        unmet.try_emplace(line, fmt::format("Not met{}: {} ({}).", data, text, fmt::join(compared, "; ")));
    }
    if (!unmet.empty() && unmet.size() == required) break;
  }
  mark.earned = question.points * (1 - static_cast<double>(unmet.size()) /
                                           static_cast<double>(std::max<std::size_t>(required, 1)));
  mark.reason = fmt::format("{}", fmt::join(unmet | std::views::values, " "));
  return mark;
}

Mark Examiner::mark(const Question& question, const sim::yaml::NodePtr& answer) {
  const auto nothing = [&](std::string reason) {
    return Mark{question.id, question.points, 0, std::move(reason)};
  };
  if (is_blank(answer)) return nothing("No answer.");
  try {
    if (std::holds_alternative<FixQuestion>(question.kind)) return mark_fix(question, answer);
    return mark_answer(question, key(question), typed_text(*answer));
  } catch (const sim::InputError& error) {
    return nothing(error.what());
  } catch (const SparkError& error) {
    return nothing(error.what());
  }
}

Mark Examiner::mark_variant(const Question& question, const std::string& variant) {
  return mark(question, variant_as_fix(exercise_, variant));
}

void Examiner::check() {
  for (const Question& question : exercise_.questions) {
    const auto* fix = std::get_if<FixQuestion>(&question.kind);
    if (fix == nullptr) {
      key(question);
      continue;
    }
    if (const Mark solved = mark_fix(question, variant_as_fix(exercise_, fix->solution));
        !solved.reason.empty()) {
      sim::reject(question.place, fmt::format("the solution {} does not earn full marks. {}",
                                              sim::in_quotes(fix->solution), solved.reason));
    }
    if (mark_fix(question, sim::yaml::map_node({}, question.place)).reason.empty()) {
      sim::reject(question.place,
                  "the scenario earns full marks as it stands; 'require' something that it does not meet");
    }
  }
}

bool Examiner::passes_by_printing(const Question& question) {
  const auto& fix = std::get<FixQuestion>(question.kind);
  const auto is_program = [](const std::string& path) { return path.ends_with("program"); };
  if (!fix.same_output || std::ranges::none_of(fix.may_change, is_program)) return false;
  const Output& first = expected_output(question, seeds().front());
  return first.written.empty() && !first.printed.empty() &&
         std::ranges::all_of(seeds(), [&](const auto& seed) {
           return expected_output(question, seed).printed == first.printed;
         });
}

void Examiner::check_false_fixes() {
  for (const Question& question : exercise_.questions) {
    const auto* fix = std::get_if<FixQuestion>(&question.kind);
    if (fix != nullptr && passes_by_printing(question)) {
      sim::reject(question.place,
                  "the program prints the same under every seed, so printing that would pass; let its output "
                  "depend on the data");
    }
    for (const auto& [variant, words] : fix != nullptr ? fix->false_fixes : decltype(fix->false_fixes)()) {
      const std::string reason = mark_variant(question, variant).reason;
      if (!reason.empty() && reason.contains(words)) continue;
      sim::reject(question.place,
                  fmt::format("the false fix {} should be refused with {}, but {}", sim::in_quotes(variant),
                              sim::in_quotes(words),
                              reason.empty() ? "it earns full marks" : "the reason is: " + reason));
    }
  }
}

}  // namespace firedrill::lab
