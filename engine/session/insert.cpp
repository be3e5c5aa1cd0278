// INSERT: matches a query's columns with a table's, casts them, and writes.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/compare.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/map_rows.hpp"
#include "engine/functions/registry.hpp"
#include "engine/io/file_format.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/session/commands.hpp"
#include "engine/sql/grammar.hpp"
#include "engine/tables/changes.hpp"
#include "engine/types/bounded_text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

// CHAR(n) and VARCHAR(n) refuse longer text, but for closing spaces; CHAR(n) pads.
ExprPtr within_declared_length(const ExprPtr& value, const Field& column, const Conf& conf) {
  const std::optional<BoundedText> bound = bounded_text_in(column.metadata);
  if (!bound) return value;
  const auto fit = [limit = bound->length, pads = bound->pads](std::string_view text) {
    const std::size_t end = utf8::offset(text, limit);
    if (text.find_first_not_of(' ', end) != std::string_view::npos) {
      fail(ErrorClass::Runtime, "EXCEED_LIMIT_LENGTH",
           fmt::format("Exceeds char/varchar type length limitation: {}.", limit));
    }
    text = text.substr(0, end);
    return std::string(text) + std::string(pads ? limit - utf8::length(text) : 0, ' ');
  };
  const CallSite site{.name = "write_side_check", .arguments = {value}, .conf = conf};
  return site.scalar(
      TypeKind::String,
      {.kernel = row_kernel<std::string_view>(fit), .can_fail = true, .variant = bound->declared});
}

// What each column of the table receives.
class Assignments {
 public:
  Assignments(TableName table, Schema schema, const Conf& conf)
      : table_(std::move(table)), schema_(std::move(schema)), conf_(conf), values_(schema_.size()) {}

  [[nodiscard]] std::optional<std::size_t> find(const std::string& column) const {
    const auto found = std::ranges::find_if(
        schema_, [&](const Field& field) { return conf_.same_name(field.name, column); });
    return found == schema_.end() ? std::nullopt : std::optional<std::size_t>(found - schema_.begin());
  }

  const ExprPtr& assign(std::size_t index, const ExprPtr& value) {
    const Field& column = schema_[index];
    if (values_[index]) {
      fail_analysis("COLUMN_ALREADY_EXISTS",
                    fmt::format("The column {} is given more than one value.", backquoted(column.name)));
    }
    return values_[index] = stored_value(value, column, conf_);
  }

  void assign_query(const Exprs& given, const sql::Insert& command) {
    std::vector<std::string> names = command.columns;
    if (command.by_name) {
      for (const ExprPtr& column : given) names.push_back(name_of(column));
    } else if (names.empty()) {
      for (std::size_t index = 0; index < schema_.size(); ++index) {
        if (!values_[index]) names.push_back(schema_[index].name);
      }
    }
    if (given.size() != names.size()) {
      const bool many = given.size() > names.size();
      fail_analysis(
          many ? "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS"
               : "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
          fmt::format("Cannot write to {}, the reason is {} data columns: {} for {}.", table_.quoted(),
                      many ? "too many" : "not enough", given.size(), names.size()));
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
      const std::optional<std::size_t> index = find(names[at]);
      if (!index) {
        fail_analysis(command.by_name ? "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS"
                                      : "UNRESOLVED_COLUMN.WITH_SUGGESTION",
                      fmt::format("The table {} has no column {}.", table_.quoted(), backquoted(names[at])));
      }
      assign(*index, given[at]);
    }
  }

  [[nodiscard]] Exprs items() const {
    Exprs all;
    for (std::size_t index = 0; index < schema_.size(); ++index) {
      all.push_back(
          alias(values_[index] ? values_[index] : null_literal(schema_[index].type), schema_[index].name));
    }
    return all;
  }

 private:
  TableName table_;
  Schema schema_;
  const Conf& conf_;
  Exprs values_;
};

using StaticValues = std::map<std::size_t, Column>;  // By place among the partition columns.

StaticValues assign_partition(Session& session, const sql::PartitionSpec& spec, const FileTable& files,
                              Assignments& assignments) {
  StaticValues values;
  for (const auto& [column, value] : spec) {
    const std::optional<std::size_t> index = assignments.find(column);
    const std::optional<std::size_t> partition = find_field(files.partition_schema, column, session.conf());
    if (!index || !partition) {
      fail_analysis(
          "PARTITIONS_NOT_FOUND",
          fmt::format("PARTITION clause cannot contain the non-partition column: {}.", backquoted(column)));
    }
    if (!value) continue;
    const std::size_t place = *partition;
    const PlanPtr row =
        session.analyze(ast::make_relation(ast::Project{{value}}, {ast::make_relation(ast::OneRow{})}));
    values[place] = cast_column(evaluate_constant(row->expressions().front()),
                                files.partition_schema[place].type, CastMode::Ansi, session.conf());
    assignments.assign(*index, literal(values[place]));
  }
  return values;
}

std::vector<std::string> files_in_partitions(const FileTable& files, const StaticValues& values) {
  std::vector<std::string> paths;
  for (std::int64_t file = 0; file < std::ssize(files.files); ++file) {
    const bool matches = std::ranges::all_of(values, [&](const auto& value) {
      return compare_rows(files.partition_values.columns[value.first], file, value.second, 0) == 0;
    });
    if (matches) paths.push_back(files.files[file].path);
  }
  return paths;
}

bool overwrites_dynamically(const Conf& conf, const FileTable& files, const StaticValues& fixed) {
  return fixed.size() < files.partition_schema.size() &&
         equals_ignoring_case(conf.text("spark.sql.sources.partitionOverwriteMode"), "dynamic");
}

void insert_into_lasting(Session& session, const tables::Target& target, const sql::Insert& command) {
  const PlanPtr rows = session.analyze(command.query);
  const FileTablePtr files = session.catalog().lasting().open(target.root, "");
  Assignments assignments(target.name.value_or(TableName{.table = target.root}), files->schema(),
                          session.conf());
  const StaticValues fixed = assign_partition(session, command.partition, *files, assignments);
  assignments.assign_query(rows->output(), command);

  WriteRequest request{.mode = command.overwrite || command.replace_where ? SaveMode::Overwrite
                                                                          : SaveMode::Append};
  ast::ExpressionPtr bounds = command.replace_where;
  const bool dynamic = overwrites_dynamically(session.conf(), *files, fixed);
  for (const auto& [place, value] : command.overwrite && !dynamic ? fixed : StaticValues{}) {
    const ast::ExpressionPtr same =
        sql::function("<=>", {ast::make_expression(ast::Name{{files->partition_schema[place].name}}),
                              ast::make_expression(ast::Literal{value})});
    bounds = bounds ? sql::function("and", {bounds, same}) : same;
  }
  tables::write(session, target, make_plan(Project{assignments.items()}, {rows}), request, bounds);
}

}  // namespace

ExprPtr stored_value(const ExprPtr& value, const Field& column, const Conf& conf) {
  return within_declared_length(cast_for_insert(value, column.type, column.name, conf), column, conf);
}

void refuse_overwriting_input(const PlanPtr& plan, const TableName& table, const std::string& location) {
  const auto is_target = [&](const FileTable& files) {
    return files.name == table.text() || std::ranges::contains(files.roots, location);
  };
  if (!reads_files(plan, is_target)) return;
  fail_analysis(
      "UNSUPPORTED_OVERWRITE.TABLE",
      fmt::format("Can't overwrite the target that is also being read from. The target table is {}.",
                  table.quoted()));
}

void run(Session& session, const sql::InsertDirectory& command) {
  if (command.format == tables::kLastingFormat)
    fail(ErrorClass::Spark, "",
         "Only Data Sources providing FileFormat are supported: " + command.format + ".");
  const PlanPtr rows = session.analyze(command.query);
  const std::string path = session.runtime().files->qualify(command.path);
  if (reads_files(rows, [&](const FileTable& files) { return std::ranges::contains(files.roots, path); })) {
    fail_analysis(
        "UNSUPPORTED_OVERWRITE.PATH",
        fmt::format("Can't overwrite the target that is also being read from. The target path is {}.", path));
  }
  session.write(rows, {command.format, path, SaveMode::Overwrite, command.options});
}

void run(Session& session, const sql::Insert& command) {
  if (const auto target = tables::find_target(session, command.table))
    return insert_into_lasting(session, *target, command);
  if (command.replace_where) tables::not_a_lasting_table(command.table.back());
  const TableDefinition table = stored_table(session, command.table, "INSERT");
  const TableName name = session.catalog().table_name(command.table);
  const PlanPtr rows = session.analyze(command.query);
  session.catalog().refresh(name);
  const std::shared_ptr<const FileTable> files = session.catalog().files_of(name);

  Assignments assignments(name, table.schema.value_or(files->schema()), session.conf());
  const StaticValues fixed = assign_partition(session, command.partition, *files, assignments);
  assignments.assign_query(rows->output(), command);

  const bool dynamic = overwrites_dynamically(session.conf(), *files, fixed);
  if (command.overwrite && !dynamic) refuse_overwriting_input(rows, name, table.location);
  const bool replaces_partition = command.overwrite && !dynamic && !fixed.empty();
  WriteRequest request{table.format, table.location,
                       command.overwrite && !replaces_partition ? SaveMode::Overwrite : SaveMode::Append,
                       table.options};
  for (const Field& column : files->partition_schema) request.partition_by.push_back(column.name);
  // The old files of a named partition go in the same step as the new ones come.
  if (replaces_partition) {
    request.receive = [&](NamedFiles written) {
      written.emplace_back(child_path(table.location, "_SUCCESS"), FileContent::of_bytes(""));
      session.runtime().files->publish(written, files_in_partitions(*files, fixed));
    };
  }
  write_files(session, make_plan(Project{assignments.items()}, {rows}), request);
  refresh_table(session, name);
}

}  // namespace firedrill
