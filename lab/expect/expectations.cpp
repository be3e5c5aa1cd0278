#include "lab/expect/expectations.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/io/store/memory_file_system.hpp"
#include "engine/session/session.hpp"
#include "engine/values/utf8.hpp"
#include "lab/afterwards.hpp"
#include "lab/expect/record_table.hpp"
#include "sim/scenario/jobs/task_reader.hpp"
#include "sim/scenario/mistakes.hpp"

namespace firedrill::lab {
namespace {

bool reads_the_record(const ast::ExpressionPtr& expression) {
  return expression->as<ast::Name>() != nullptr || expression->as<ast::Subquery>() != nullptr ||
         std::ranges::any_of(expression->children, reads_the_record);
}

// What a condition compares: the operands of the predicates below its ANDs, ORs and NOTs.
void collect_operands(const ast::ExpressionPtr& condition, ast::Expressions& operands) {
  const auto* function = condition->as<ast::Function>();
  if (function == nullptr) {
    if (reads_the_record(condition)) operands.push_back(condition);
    return;
  }
  const bool is_logic = function->name == "and" || function->name == "or" || function->name == "not";
  for (const ast::ExpressionPtr& child : condition->children) {
    if (is_logic) {
      collect_operands(child, operands);
    } else if (child->as<ast::Lambda>() == nullptr && reads_the_record(child)) {
      operands.push_back(child);
    }
  }
}

std::string shortened(std::string_view text) {
  const std::size_t end = utf8::offset(text, 300);
  return fmt::format("{}{}", text.substr(0, end), end < text.size() ? "..." : "");
}

std::string first_line(const SparkError& error) {
  return shortened(split(trim(error.message()), '\n').front());
}

class Judge {
 public:
  Judge(const sim::Simulation& simulation, const sim::Record& record)
      : afterwards_(simulation, record), row_(local_relation(record_table(record))) {}

  sim::Expectation judge(const sim::ExpectLine& line) {
    sim::Expectation verdict{.text = line.text};
    try {
      const auto [condition, plan] = analyze_condition(line);
      const Batch result = session_.collect(plan).rows;
      verdict.holds = result.rows == 1 && !true_rows(result.columns.front()).empty();
      if (!verdict.holds) verdict.compared = operand_values(condition);
    } catch (const SparkError& error) {
      verdict.compared = {error.message()};
    }
    return verdict;
  }

  Column value_of(const sim::ExpectLine& line) {
    try {
      return session_.collect(select(sql::parse_expression(line.text))).rows.columns.at(0);
    } catch (const SparkError& error) {
      sim::reject(line.place, first_line(error));
    }
  }

 private:
  PlanPtr select(const ast::ExpressionPtr& expression) {
    return session_.analyze(
        ast::make_relation(ast::Project{{expression}}, {ast::make_relation(ast::Resolved{row_})}));
  }

  std::pair<ast::ExpressionPtr, PlanPtr> analyze_condition(const sim::ExpectLine& line) {
    try {
      ast::ExpressionPtr condition = sql::parse_expression(line.text);
      PlanPtr plan = select(condition);
      const DataType& type = plan->output().front()->type;
      if (plan->output().size() != 1 || !(type.is(TypeKind::Boolean) || type.is(TypeKind::Null))) {
        sim::reject(
            line.place,
            fmt::format("an expectation must be true or false, but this is {}; compare it with a value",
                        shortened(type.simple_name())));
      }
      return {std::move(condition), std::move(plan)};
    } catch (const SparkError& error) {
      // A table that the run has not written is the run's fault, and not the line's.
      if (error.condition() == "TABLE_OR_VIEW_NOT_FOUND" || error.condition() == "PATH_NOT_FOUND") throw;
      sim::reject(line.place, first_line(error));
    }
  }

  std::vector<std::string> operand_values(const ast::ExpressionPtr& condition) {
    ast::Expressions operands;
    collect_operands(condition, operands);
    std::vector<std::string> values;
    for (const ast::ExpressionPtr& operand : operands) {
      std::string text = describe(operand);
      if (!std::ranges::contains(values, text)) values.push_back(std::move(text));
    }
    return values;
  }

  std::string describe(const ast::ExpressionPtr& operand) {
    try {
      const Table table = session_.collect(select(operand));
      const OriginPtr& origin = operand->origin;
      const std::string name = origin && origin->sql
                                   ? origin->sql->substr(origin->begin, origin->end - origin->begin)
                                   : table.schema.front().name;
      const Column shown = display_column(table.rows.columns.front(), session_.conf());
      return fmt::format("{} is {}", name,
                         shown.size() == 0 || shown.is_null(0) ? "NULL" : shortened(shown.text(0)));
    } catch (const SparkError& error) {  // The condition itself may never have reached this operand.
      return error.message();
    }
  }

  Afterwards afterwards_;
  Session& session_ = afterwards_.session();
  PlanPtr row_;
};

}  // namespace

Column evaluate_over_record(const sim::ExpectLine& line, const Played& played) {
  const Column value = Judge(played.scenario.simulation, played.record).value_of(line);
  if (value.size() != 1) sim::reject(line.place, "this must give one value");
  return value;
}

std::vector<sim::Expectation> check_expectations(std::span<const sim::ExpectLine> lines,
                                                 const sim::Record& record,
                                                 const sim::Simulation& simulation) {
  if (lines.empty()) return {};
  Judge judge(simulation, record);
  std::vector<sim::Expectation> verdicts;
  sim::with_all_mistakes([&] {
    for (const sim::ExpectLine& line : lines) sim::attempt([&] { verdicts.push_back(judge.judge(line)); });
  });
  return verdicts;
}

void note_mistakes_in_expectations(const sim::Scenario& scenario) {
  if (scenario.expect.empty()) return;
  std::set<std::string> keys;
  const auto add_tasks = [&](const sim::JobSpec& job) {
    for (const sim::TaskSpec* task : sim::all_tasks(job)) keys.insert(task->key);
  };
  std::ranges::for_each(scenario.simulation.jobs, add_tasks);
  for (const sim::Event& event : scenario.simulation.events) {
    if (const auto* edit = std::get_if<sim::action::EditJob>(&event.action)) add_tasks(edit->job);
  }
  sim::Record record{.runs = {{}}};
  for (const std::string& key : keys) record.runs.front().tasks.push_back({.task_key = key});
  Judge judge({.files = memory_file_system()}, record);
  const bool has_all_tasks =
      !keys.empty() && std::ranges::none_of(scenario.simulation.jobs,
                                            [](const sim::JobSpec& job) { return job.tasks.empty(); });
  for (const sim::ExpectLine& line : scenario.expect) {
    // The tables that a subquery reads are known only after the run.
    if (to_lower(line.text).contains("select") || (!has_all_tasks && line.text.contains("tasks."))) continue;
    sim::attempt([&] { judge.judge(line); });
  }
}

}  // namespace firedrill::lab
