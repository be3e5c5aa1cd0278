// COPY INTO: loads each file once. The table's log remembers the paths, whatever becomes of their contents.
#include <algorithm>

#include <fmt/format.h>

#include "engine/io/listing/glob.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill::tables {
namespace {

std::vector<std::size_t> files_to_copy(const Transaction& transaction, const FileTable& source,
                                       const sql::CopyInto& command) {
  const FileSystem& files = *transaction.session().runtime().files;
  const std::string root = files.qualify(command.from);
  std::vector<std::string> patterns = command.files;
  if (!command.pattern.empty()) patterns.push_back(command.pattern);
  std::set<std::string> named;
  for (const std::string& pattern : patterns) {
    const std::vector<FileStatus> found = expand_glob(files.qualify(child_path(root, pattern)), files);
    if (found.empty() && pattern != command.pattern)
      fail_analysis("PATH_NOT_FOUND", fmt::format("Path does not exist: {}.", child_path(root, pattern)));
    for (const FileStatus& entry : found) named.insert(entry.path);
  }
  const auto is_named = [&](std::string path) {
    while (!named.contains(path) && !is_root(path)) path = parent_path(path);
    return named.contains(path);
  };
  const bool force = OptionReader(command.copy_options).flag("force", false);
  std::vector<std::size_t> chosen;
  for (std::size_t at = 0; at < source.files.size(); ++at) {
    const std::string& path = source.files[at].path;
    if ((patterns.empty() || is_named(path)) && (force || !transaction.snapshot().copied.contains(path)))
      chosen.push_back(at);
  }
  return chosen;
}

void copy_files(Transaction& transaction, const FileTablePtr& files, const sql::CopyInto& command) {
  Session& session = transaction.session();
  PlanPtr rows = file_relation(files);
  if (!command.items.empty())
    rows = session.analyze(ast::make_relation(ast::Project{command.items}, {resolved(rows)}));
  rows = current_rows(session, rows);
  const Schema given = schema_of(rows->output());
  if (merges_schemas(command.copy_options, session.conf())) {
    transaction.reshape(with_columns_of(transaction.shape(), given, session.conf()));
  }
  enforce_shape(transaction.shape(), given, false, session.conf());
  transaction.read(nullptr);  // So that two at once cannot both load a file.
  transaction.write(rows, values_by_name(transaction.shape(), rows->output(), session.conf()),
                    fate_literal(Fate::Inserted));
  transaction.remember_copied(files->files | std::views::transform(&FileStatus::path) |
                              std::ranges::to<std::vector>());
  transaction.commit();
  transaction.refresh_readers();
}

}  // namespace
}  // namespace firedrill::tables

namespace firedrill {

Table run(Session& session, const sql::CopyInto& command) {
  for (const auto& [option, value] : command.copy_options) {
    if (option != "force" && option != "mergeschema")
      not_supported(fmt::format("the copy option {}", option));
  }
  tables::Transaction transaction(session, tables::need_target(session, command.table), "COPY INTO");
  // Names come first, so that only the new files are opened to infer a schema.
  const FileTablePtr listed = session.catalog().open({.format = command.format,
                                                      .paths = {command.from},
                                                      .options = command.format_options,
                                                      .schema = Schema{}});
  const std::vector<std::size_t> chosen = tables::files_to_copy(transaction, *listed, command);
  if (!chosen.empty()) {
    const std::shared_ptr<FileTable> files = tables::pinned_files(*listed, chosen);
    infer_data_schema(*files, session.runtime());
    tables::copy_files(transaction, files, command);
  }
  const std::int64_t rows = transaction.rows(tables::Fate::Inserted);
  return tables::row_counts(
      {{"num_affected_rows", rows}, {"num_inserted_rows", rows}, {"num_skipped_corrupt_files", 0}});
}

}  // namespace firedrill
