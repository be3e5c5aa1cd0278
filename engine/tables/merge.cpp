// MERGE INTO. As in Delta, an inner join finds the files that hold a match, and an outer join rewrites them.
#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill::tables {
namespace {

using When = sql::Merge::When;
using Then = sql::Merge::Then;

void check_clause_order(const sql::Merge& command) {
  if (command.clauses.empty())
    fail(ErrorClass::Parse, "MERGE_WITHOUT_WHEN",
         "There must be at least one WHEN clause in a MERGE statement.");
  std::set<When> closed;
  for (const sql::Merge::Clause& clause : command.clauses) {
    constexpr std::array kKinds{"MATCHED", "NOT_MATCHED_BY_TARGET", "NOT_MATCHED_BY_SOURCE"};
    if (closed.contains(clause.when)) {
      fail(ErrorClass::Parse,
           fmt::format("NON_LAST_{}_CLAUSE_OMIT_CONDITION", kKinds.at(static_cast<std::size_t>(clause.when))),
           "When a MERGE statement has several clauses of one kind, only the last can omit the condition.");
    }
    if (!clause.condition) closed.insert(clause.when);
  }
}

class Merging {
 public:
  Merging(Transaction& transaction, const sql::Merge& command)
      : transaction_(transaction), session_(transaction.session()) {
    source_ = current_rows(session_, session_.analyze(command.source));
    const bool has_star = std::ranges::any_of(command.clauses, &sql::Merge::Clause::all_columns);
    evolves_ = has_star && (command.evolves_schema || merges_schemas({}, session_.conf()));
    if (evolves_)
      transaction.reshape(
          with_columns_of(transaction.shape(), schema_of(source_->output()), session_.conf()));
    table_ = named_relation(transaction, command.table, command.alias);
    const PlanPtr both = make_plan(Join{}, {table_, source_});
    on_ = resolve_condition(session_, command.on, both);
    for (const sql::Merge::Clause& clause : command.clauses) {
      add(clause, clause.when == When::Matched ? both : clause.when == When::NotMatched ? source_ : table_);
    }
  }

  void apply() {
    const std::vector<std::size_t> candidates =
        transaction_.read(has(When::NotMatchedBySource) ? nullptr : on_);
    if (!has(When::Matched) && !has(When::NotMatchedBySource)) return insert_only(candidates);
    std::vector<std::size_t> files = matched_files(candidates);
    if (has(When::NotMatchedBySource)) files = candidates;
    rewrite(files);
    transaction_.remove(files);
  }

 private:
  struct Step {
    When when;
    ExprPtr condition;  // May be null.
    Fate fate;
    Exprs values;  // For each column; null leaves it as it is, which for a new row is NULL.
  };

  [[nodiscard]] bool has(When when) const { return std::ranges::contains(steps_, when, &Step::when); }

  void add(const sql::Merge::Clause& clause, const PlanPtr& visible) {
    Step step{clause.when, resolve_condition(session_, clause.condition, visible),
              clause.then == Then::Delete   ? Fate::Deleted
              : clause.then == Then::Update ? Fate::Updated
                                            : Fate::Inserted,
              assigned_values(transaction_, table_, clause.assignments, visible)};
    const Schema offered = schema_of(source_->output());
    for (std::size_t at = 0; clause.all_columns && at < step.values.size(); ++at) {
      const Field& column = transaction_.shape().schema[at];
      const auto is_it = [&](const Field& field) {
        return session_.conf().same_name(field.name, column.name);
      };
      if (evolves_ && std::ranges::none_of(offered, is_it)) continue;
      step.values[at] =
          stored_value(resolve(session_, ast::make_expression(ast::Name{{column.name}}), source_), column,
                       session_.conf());
    }
    steps_.push_back(std::move(step));
  }

  [[nodiscard]] bool only_deletes_matches() const {
    return std::ranges::all_of(steps_,
                               [](const Step& step) {
                                 return step.when != When::Matched ||
                                        (step.fate == Fate::Deleted && !step.condition);
                               }) &&
           has(When::Matched);
  }

  std::vector<std::size_t> matched_files(const std::vector<std::size_t>& candidates) {
    if (candidates.empty()) return {};
    const ExprPtr file = alias(call("input_file_name", {}), "file");
    const ExprPtr target_row = alias(call("monotonically_increasing_id", {}), "target_row");
    const ExprPtr source_row = alias(call("monotonically_increasing_id", {}), "source_row");
    const PlanPtr matches = make_plan(
        Join{.condition = on_},
        {with_extra(transaction_.scan(candidates), {file, target_row}), with_extra(source_, {source_row})});
    const ExprPtr several =
        alias(call("<", {call("min", {attribute_of(source_row)}), call("max", {attribute_of(source_row)})}),
              "several");
    const PlanPtr rows =
        make_plan(Aggregate{attributes_of({file, target_row}), {attribute_of(file), several}}, {matches});
    const Exprs keys = attributes_of({file, several});
    const Batch found = session_.queries().collect(make_plan(Aggregate{keys, keys}, {rows}));
    if (!true_rows(found.columns[1]).empty() && !only_deletes_matches()) {
      fail(ErrorClass::UnsupportedOperation, "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
           "Cannot perform Merge as multiple source rows matched and attempted to modify the same target row "
           "in the "
           "Delta table in possibly conflicting ways. Remove the duplicates from the source first.");
    }
    return files_named(transaction_, candidates, found.columns[0]);
  }

  void insert_only(const std::vector<std::size_t>& candidates) {
    const PlanPtr fresh = make_plan(Join{.type = JoinType::LeftAnti, .condition = on_},
                                    {source_, transaction_.scan(candidates)});
    Exprs blank;
    for (const Field& column : transaction_.shape().schema) blank.push_back(null_literal(column.type));
    write(fresh, boolean_literal(false), boolean_literal(true), blank);
  }

  void rewrite(const std::vector<std::size_t>& files) {
    const ExprPtr in_target = alias(boolean_literal(true), "in_target");
    const ExprPtr in_source = alias(boolean_literal(true), "in_source");
    const PlanPtr joined = make_plan(
        Join{.type = has(When::NotMatched) ? JoinType::FullOuter : JoinType::LeftOuter, .condition = on_},
        {with_extra(transaction_.scan(files), {in_target}), with_extra(source_, {in_source})});
    const auto is_there = [](const ExprPtr& mark) {
      return call("isnotnull", {with_nullability(attribute_of(mark), true)});
    };
    write(joined, is_there(in_target), is_there(in_source), transaction_.relation().columns);
  }

  // Each row takes the first step that applies to it.
  void write(const PlanPtr& rows, const ExprPtr& in_target, const ExprPtr& in_source, Exprs values) {
    std::map<ColumnId, ExprPtr> joined;  // An outer join has made them nullable.
    for (const ExprPtr& column : rows->output()) joined[id_of(column)] = column;
    const std::array applies{call("and", {in_target, in_source}), call("not", {in_target}),
                             call("not", {in_source})};
    Exprs cases;
    for (const auto& [index, step] : steps_ | std::views::enumerate) {
      const ExprPtr& side = applies.at(static_cast<std::size_t>(step.when));
      cases.push_back(step.condition
                          ? call("when", {side, substitute(step.condition, joined), boolean_literal(false)})
                          : side);
      cases.push_back(integer_literal(static_cast<std::int32_t>(index)));
    }
    const ExprPtr taken = alias(call("when", cases), "step");
    const auto by_step = [&](const std::function<ExprPtr(const Step&)>& value, const ExprPtr& otherwise) {
      Exprs branches;
      for (const auto& [index, step] : steps_ | std::views::enumerate) {
        if (!value(step)) continue;
        branches.push_back(
            call("=", {attribute_of(taken), integer_literal(static_cast<std::int32_t>(index))}));
        branches.push_back(substitute(value(step), joined));
      }
      branches.push_back(otherwise);
      return branches.size() == 1 ? otherwise : call("when", branches);
    };
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = by_step([at](const Step& step) { return step.values[at]; }, values[at]);
    const ExprPtr untouched = call("when", {in_target, fate_literal(Fate::Kept), fate_literal(Fate::Unused)});
    transaction_.write(with_extra(rows, {taken}), values,
                       by_step([](const Step& step) { return fate_literal(step.fate); }, untouched));
  }

  Transaction& transaction_;
  Session& session_;
  PlanPtr source_;
  PlanPtr table_;
  ExprPtr on_;
  bool evolves_ = false;
  std::vector<Step> steps_;
};

}  // namespace
}  // namespace firedrill::tables

namespace firedrill {

Table run(Session& session, const sql::Merge& command) {
  using enum tables::Fate;
  tables::check_clause_order(command);
  tables::Transaction transaction(session, tables::need_target(session, command.table), "MERGE");
  if (!transaction.is_repeat()) {
    tables::Merging(transaction, command).apply();
    transaction.commit();
    transaction.refresh_readers();
  }
  return tables::row_counts({{"num_affected_rows", transaction.rows(Updated) + transaction.rows(Deleted) +
                                                       transaction.rows(Inserted)},
                             {"num_updated_rows", transaction.rows(Updated)},
                             {"num_deleted_rows", transaction.rows(Deleted)},
                             {"num_inserted_rows", transaction.rows(Inserted)}});
}

}  // namespace firedrill
