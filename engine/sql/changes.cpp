#include "engine/sql/changes.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/sql/definitions.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

std::string alias_before(Cursor& cursor, std::string_view keyword) {
  return cursor.accept("AS") || (cursor.at_name() && !cursor.at(keyword)) ? cursor.name() : "";
}

std::vector<Assignment> set_list(Cursor& cursor) {
  return cursor.list([](Cursor& at) {
    ast::Path column = at.path();
    at.expect("=");
    return Assignment{std::move(column), expression(at)};
  });
}

std::vector<Assignment> insert_list(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  const std::vector<ast::Path> columns = cursor.parenthesised_list([](Cursor& at) { return at.path(); });
  cursor.expect("VALUES");
  const ast::Expressions values = cursor.parenthesised_list(expression);
  if (columns.size() != values.size()) {
    cursor.reject(start, "", "The number of inserted values cannot match the fields.");
  }
  std::vector<Assignment> assignments;
  for (std::size_t at = 0; at < columns.size(); ++at) assignments.push_back({columns[at], values[at]});
  return assignments;
}

Merge::Clause merge_clause(Cursor& cursor) {
  using enum Merge::When;
  Merge::Clause clause{.when = cursor.accept("NOT") ? NotMatched : Matched};
  cursor.expect("MATCHED");
  if (clause.when == NotMatched && cursor.accept_any({"BY SOURCE", "BY TARGET"}) == "BY SOURCE")
    clause.when = NotMatchedBySource;
  if (cursor.accept("AND")) clause.condition = expression(cursor);
  cursor.expect("THEN");
  if (clause.when != NotMatched && cursor.accept("DELETE")) return clause;
  clause.then = clause.when == NotMatched ? Merge::Then::Insert : Merge::Then::Update;
  cursor.expect(clause.when == NotMatched ? "INSERT" : "UPDATE SET");
  clause.all_columns = clause.when != NotMatchedBySource && cursor.accept("*");
  if (!clause.all_columns)
    clause.assignments = clause.when == NotMatched ? insert_list(cursor) : set_list(cursor);
  return clause;
}

Options option_list(Cursor& cursor) {
  Options options;
  for (auto& [key, value] : cursor.parenthesised_list(source_option)) options[key] = value;
  return options;
}

}  // namespace

Merge merge_statement(Cursor& cursor) {
  Merge merge{.evolves_schema = cursor.accept("WITH SCHEMA EVOLUTION")};
  cursor.expect("INTO");
  merge.table = cursor.path();
  merge.alias = alias_before(cursor, "USING");
  cursor.expect("USING");
  merge.source = relation_primary(cursor);
  cursor.expect("ON");
  merge.on = expression(cursor);
  while (cursor.accept("WHEN")) merge.clauses.push_back(merge_clause(cursor));
  return merge;
}

Update update_statement(Cursor& cursor) {
  Update update{.table = cursor.path(), .alias = alias_before(cursor, "SET")};
  cursor.expect("SET");
  update.assignments = set_list(cursor);
  if (cursor.accept("WHERE")) update.condition = expression(cursor);
  return update;
}

Delete delete_statement(Cursor& cursor) {
  cursor.expect("FROM");
  return {cursor.path(), alias_before(cursor, "WHERE"),
          cursor.accept("WHERE") ? expression(cursor) : nullptr};
}

CopyInto copy_statement(Cursor& cursor) {
  cursor.expect("INTO");
  CopyInto copy{.table = cursor.path()};
  cursor.expect("FROM");
  const bool selects = cursor.accept("( SELECT");
  if (selects) {
    copy.items = cursor.list(named_expression);
    cursor.expect("FROM");
  }
  copy.from = cursor.string();
  if (selects) cursor.expect(")");
  if (cursor.at("WITH")) not_supported("credentials in COPY INTO");
  cursor.expect("FILEFORMAT =");
  copy.format = to_lower(cursor.at_name() ? cursor.name() : cursor.string());
  if (cursor.at("VALIDATE")) not_supported("VALIDATE in COPY INTO");
  while (true) {
    if (cursor.accept("FILES =")) {
      copy.files = cursor.parenthesised_list([](Cursor& at) { return at.string(); });
    } else if (cursor.accept("PATTERN =")) {
      copy.pattern = cursor.string();
    } else if (cursor.accept("FORMAT_OPTIONS")) {
      copy.format_options = option_list(cursor);
    } else if (cursor.accept("COPY_OPTIONS")) {
      copy.copy_options = option_list(cursor);
    } else {
      return copy;
    }
  }
}

Vacuum vacuum_statement(Cursor& cursor) {
  Vacuum vacuum{.table = cursor.path()};
  if (cursor.accept("RETAIN")) {
    vacuum.retained_hours = whole_number(cursor);
    cursor.expect("HOURS");
  }
  if (cursor.at("DRY RUN")) not_supported("VACUUM ... DRY RUN");
  return vacuum;
}

}  // namespace firedrill::sql
