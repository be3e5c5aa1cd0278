// What stands between a name or a path and its files: grants, and the logs of tables.
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/catalog/catalog.hpp"

namespace firedrill {

void Catalog::check_access(const TableName& name, Access access) const {
  metastore_->grants.check_name(principal, name.path(), access);
}

void Catalog::check_write(const std::string& path) const { metastore_->grants.check_tree(principal, path); }

void Catalog::check_runnable(const PlanPtr& plan) const {
  with_listings(plan, [&](const FileTablePtr& table) {
    if (table->stream)
      fail_analysis("", "Queries with streaming sources must be executed with writeStream.start();");
    if (principal.empty()) return table;
    if (!table->name.empty()) {
      metastore_->grants.check_name(principal, split(table->name, '.'), Access::Read);
    } else {
      for (const FileStatus& file : table->files)
        metastore_->grants.check_path(principal, file.path, Access::Read);
    }
    return table;
  });
}

std::optional<std::string> Catalog::lasting_path(const ast::Path& name) const {
  const bool is_path = name.size() == 2 && equals_ignoring_case(name[0], tables::kLastingFormat) &&
                       metastore_->find(table_name(name)) == nullptr;
  return is_path ? std::optional(runtime_.files->qualify(name[1])) : std::nullopt;
}

void Catalog::check_plain_files(const std::string& path) const {
  tables::refuse_real_delta(*runtime_.files, path);
  if (const auto root = tables::enclosing_table(*runtime_.files, path)) {
    fail_analysis(
        "DELTA_INVALID_FORMAT",
        fmt::format("Incompatible format detected. {} is a Delta table, so you must use 'format(\"delta\")' "
                    "when reading and writing it.",
                    *root));
  }
}

FileTablePtr Catalog::open(const ReadRequest& request) {
  std::vector<std::string> paths;
  for (const std::string& path : request.paths) {
    metastore_->grants.check_path(principal, paths.emplace_back(runtime_.files->qualify(path)), Access::Read);
  }
  const bool is_lasting = equals_ignoring_case(request.format, tables::kLastingFormat);
  if (is_lasting && paths.size() != 1)
    fail(ErrorClass::IllegalArgument, "", "A Delta table is read from exactly one path.");
  if (is_lasting && request.schema) {
    fail_analysis("DELTA_UNSUPPORTED_SCHEMA_DURING_READ",
                  "Delta does not support specifying the schema at read time.");
  }
  // A scenario's data stays readable as Parquet once a statement has changed it.
  const bool is_changed_data = paths.size() == 1 && request.format == "parquet" && !request.schema &&
                               request.options.empty() && lasting().is_given(paths[0]) &&
                               tables::has_log(*runtime_.files, paths[0]);
  if (is_lasting || is_changed_data) return lasting().open(paths[0], "", request.options);
  for (const std::string& path : paths) check_plain_files(path);
  FileTablePtr table = open_table(request, runtime_);
  for (const std::string& root : table->roots) {
    if (!std::ranges::contains(paths, root)) check_plain_files(root);  // What a pattern has matched.
  }
  return table;
}

}  // namespace firedrill
