// UPDATE and DELETE. As in Delta, one job finds the files that hold a chosen row, and another rewrites them.
#include <algorithm>

#include <fmt/format.h>

#include "engine/analyzer/nodes.hpp"
#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/expr/build.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill::tables {
namespace {

bool is_about_partitions(Transaction& transaction, const ExprPtr& condition) {
  ColumnIds partitions;
  for (const ExprPtr& column : transaction.relation().columns) {
    if (std::ranges::contains(transaction.shape().partition_by, name_of(column)))
      partitions.insert(id_of(column));
  }
  return std::ranges::all_of(conjuncts(condition), [&](const ExprPtr& term) {
    return !references(term).empty() && is_subset(references(term), partitions) &&
           !has_node<Subquery>(term) && !has_node<PythonCall>(term);
  });
}

std::vector<std::size_t> files_with(Transaction& transaction, const ExprPtr& condition) {
  std::vector<std::size_t> candidates = transaction.read(condition);
  if (candidates.empty() || is_about_partitions(transaction, condition)) return candidates;
  const ExprPtr file = alias(call("input_file_name", {}), "file");
  const PlanPtr chosen = make_plan(Filter{condition}, {with_extra(transaction.scan(candidates), {file})});
  const PlanPtr names = make_plan(Aggregate{{attribute_of(file)}, {attribute_of(file)}}, {chosen});
  return files_named(transaction, candidates, transaction.session().queries().collect(names).columns.front());
}

// Gives the rows that meet the condition their fate, and the values that are not null.
void rewrite_rows(Transaction& transaction, const ExprPtr& condition, Fate fate, const Exprs& changes) {
  const std::vector<std::size_t> files = files_with(transaction, condition);
  if (files.empty()) return;
  const ExprPtr chosen = alias(condition ? condition : boolean_literal(true), "chosen");
  Exprs values = transaction.relation().columns;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    if (changes[at]) values[at] = call("when", {attribute_of(chosen), changes[at], values[at]});
  }
  transaction.write(with_extra(transaction.scan(files), {chosen}), values,
                    call("when", {attribute_of(chosen), fate_literal(fate), fate_literal(Fate::Kept)}));
  transaction.remove(files);
}

}  // namespace

PlanPtr current_rows(Session& session, const PlanPtr& plan) {
  session.catalog().check_runnable(plan);
  return session.catalog().up_to_date(plan);
}

PlanPtr named_relation(Transaction& transaction, const ast::Path& table, const std::string& alias) {
  const ast::Path qualifier = !alias.empty()              ? ast::Path{alias}
                              : transaction.target().name ? transaction.target().name->path()
                                                          : table;
  return make_plan(SubqueryAlias{qualifier}, {make_plan(transaction.relation())});
}

ExprPtr resolve(Session& session, const ast::ExpressionPtr& expression, const PlanPtr& input) {
  const PlanPtr plan = session.analyze(ast::make_relation(ast::Project{{expression}}, {resolved(input)}));
  if (!plan->is<Project>() || plan->child() != input || plan->output().size() != 1) {
    fail_analysis("DELTA_AGGREGATION_NOT_SUPPORTED",
                  "Aggregate, window and generator functions and * cannot be used in "
                  "the conditions and values of UPDATE, DELETE and MERGE.");
  }
  return without_alias(plan->as<Project>()->items.front());
}

ExprPtr resolve_condition(Session& session, const ast::ExpressionPtr& condition, const PlanPtr& input) {
  if (!condition) return nullptr;
  const ExprPtr found = resolve(session, condition, input);
  if (found->type.is(TypeKind::Null)) return null_literal(TypeKind::Boolean);
  if (!found->type.is(TypeKind::Boolean)) {
    fail_analysis("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN",
                  fmt::format("A condition must be a boolean, but this is \"{}\".", found->type.sql_name()));
  }
  if (!is_deterministic(found)) {
    fail_analysis("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED",
                  "Non-deterministic functions are not supported in the "
                  "conditions of UPDATE, DELETE and MERGE.");
  }
  return found;
}

Exprs assigned_values(Transaction& transaction, const PlanPtr& table,
                      const std::vector<sql::Assignment>& assignments, const PlanPtr& input) {
  Session& session = transaction.session();
  const Exprs& columns = transaction.relation().columns;
  Exprs values(columns.size());
  for (const auto& [name, value] : assignments) {
    const ExprPtr column = resolve(session, ast::make_expression(ast::Name{name}), table);
    if (!column->is<Attribute>()) not_supported("assigning to a field of a struct");
    const auto at = std::ranges::find(columns, id_of(column), id_of) - columns.begin();
    if (values.at(at)) {
      fail_analysis("DELTA_CONFLICT_SET_COLUMN",
                    fmt::format("The column {} is given more than one value.", backquoted(name)));
    }
    values[at] = stored_value(resolve(session, value, input), transaction.shape().schema[at], session.conf());
  }
  return values;
}

PlanPtr with_extra(const PlanPtr& plan, const Exprs& aliases) {
  Exprs items = plan->output();
  items.append_range(aliases);
  return make_plan(Project{std::move(items)}, {plan});
}

std::vector<std::size_t> files_named(Transaction& transaction, std::span<const std::size_t> files,
                                     const Column& names) {
  std::set<std::string_view> wanted;
  for (std::int64_t row = 0; row < names.size(); ++row) wanted.insert(names.text(row));
  std::vector<std::size_t> found;
  for (const std::size_t file : files) {
    if (wanted.contains(path_as_uri(transaction.relation().table->files[file].path))) found.push_back(file);
  }
  FD_CHECK(found.size() == wanted.size());
  return found;
}

void delete_where(Transaction& transaction, const ExprPtr& condition) {
  if (!condition || is_about_partitions(transaction, condition))
    return transaction.remove(transaction.read(condition));
  rewrite_rows(transaction, condition, Fate::Deleted, {});
}

Table row_counts(const std::vector<std::pair<std::string, std::int64_t>>& counts) {
  Table table{.rows = {.rows = 1}};
  for (const auto& [name, count] : counts) {
    table.schema.push_back({name, TypeKind::Long});
    table.rows.columns.push_back(scalar(TypeKind::Long, count));
  }
  return table;
}

}  // namespace firedrill::tables

namespace firedrill {

Table run(Session& session, const sql::Update& command) {
  tables::Transaction transaction(session, tables::need_target(session, command.table), "UPDATE");
  const PlanPtr table = named_relation(transaction, command.table, command.alias);
  const ExprPtr condition = tables::resolve_condition(session, command.condition, table);
  const Exprs changes = assigned_values(transaction, table, command.assignments, table);
  if (!transaction.is_repeat()) {
    tables::rewrite_rows(transaction, condition, tables::Fate::Updated, changes);
    transaction.commit();
    transaction.refresh_readers();
  }
  return tables::row_counts({{"num_affected_rows", transaction.rows(tables::Fate::Updated)}});
}

Table run(Session& session, const sql::Delete& command) {
  tables::Transaction transaction(session, tables::need_target(session, command.table), "DELETE");
  const ExprPtr condition = tables::resolve_condition(
      session, command.condition, named_relation(transaction, command.table, command.alias));
  std::int64_t deleted = 0;
  if (!transaction.is_repeat()) {
    if (tables::is_about_partitions(transaction, condition))
      deleted = session.count(transaction.scan(transaction.read(condition)));
    delete_where(transaction, condition);
    transaction.commit();
    transaction.refresh_readers();
  }
  return tables::row_counts({{"num_affected_rows", deleted + transaction.rows(tables::Fate::Deleted)}});
}

}  // namespace firedrill
