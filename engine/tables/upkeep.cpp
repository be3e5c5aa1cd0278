// DESCRIBE HISTORY and VACUUM.
#include <fmt/format.h>

#include "engine/column/builder.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill {
namespace {

std::vector<tables::LogEntry> whole_log(const FileSystem& files, const std::string& root) {
  std::vector<tables::LogEntry> log;
  while (auto entry = tables::read_entry(files, root, std::ssize(log))) log.push_back(*std::move(entry));
  return log;
}

}  // namespace

Table run(Session& session, const sql::DescribeHistory& command) {
  FileTablePtr table;
  with_listings(session.analyze(ast::make_relation(ast::Table{command.table})),
                [&](const FileTablePtr& files) { return table = files; });
  const bool is_stored = session.catalog().lasting_path(command.table) ||
                         !stored_table(session, command.table, "DESCRIBE HISTORY").view;
  if (!is_stored || !table || !table->version) tables::not_a_lasting_table(command.table.back());
  const std::vector<tables::LogEntry> log = whole_log(*session.runtime().files, table->roots.front());

  Table history{.schema = {{"version", TypeKind::Long},
                           {"timestamp", TypeKind::Timestamp},
                           {"operation", TypeKind::String},
                           {"isBlindAppend", TypeKind::Boolean}}};
  std::vector<ColumnBuilder> columns;
  for (const Field& field : history.schema) columns.emplace_back(field.type);
  for (std::int64_t version = std::ssize(log) - 1; version >= 0 && history.rows.rows < command.limit;
       --version, ++history.rows.rows) {
    columns[0].append(version);
    columns[1].append(log[version].at_micros);
    columns[2].append(log[version].operation);
    columns[3].append(log[version].is_blind_append);
  }
  for (ColumnBuilder& column : columns) history.rows.columns.push_back(column.finish());
  return history;
}

void run(Session& session, const sql::Vacuum& command) {
  const tables::Transaction access(session, tables::need_target(session, command.table), "VACUUM");
  FileSystem& files = *session.runtime().files;
  const std::int64_t now = session.runtime().jobs.now_micros();
  for (const tables::LogEntry& entry : whole_log(files, access.target().root)) {
    if ((now - entry.at_micros) / 3'600'000'000 < command.retained_hours) continue;
    for (const std::string& path : entry.removed) files.remove(path);
  }
}

}  // namespace firedrill
