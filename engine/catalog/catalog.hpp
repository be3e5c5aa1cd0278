#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/catalog/metastore.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/tables/table_store.hpp"

namespace firedrill {

inline constexpr std::string_view kGlobalTempDatabase = "global_temp";

// What names mean in one session: temporary views and functions, and the metastore's tables.
class Catalog {
 public:
  Catalog(Runtime& runtime, std::shared_ptr<Metastore> metastore);

  PlanPtr analyze(const ast::RelationPtr& relation);

  [[nodiscard]] Metastore& metastore() { return *metastore_; }
  [[nodiscard]] const DatabaseName& current_database() const { return current_; }
  void use(const ast::Path& name);  // A database or a catalog.

  // These two fill in the current catalog and database. What they name need not exist.
  [[nodiscard]] DatabaseName database_name(const ast::Path& name) const;
  [[nodiscard]] TableName table_name(const ast::Path& name) const;
  // These throw Spark's errors if it does not.
  Database& database(const DatabaseName& name);
  TableDefinition& table(const ast::Path& name);
  Database& database_to_create_in(const TableName& name);  // Checks the principal's access.
  [[nodiscard]] std::string location_of(const DatabaseName& name);

  [[nodiscard]] bool exists(const ast::Path& name);  // A table or any kind of view.
  [[nodiscard]] bool is_temp_view(const ast::Path& name) const {
    return temp_views_.contains(view_key(name));
  }
  // A global one is named global_temp.NAME.
  void add_temp_view(const ast::Path& name, ViewDefinition view, bool replace);
  std::optional<ViewDefinition> remove_temp_view(const ast::Path& name);
  [[nodiscard]] ViewDefinition view_of(const ast::RelationPtr& query) const;  // As of now.
  void check_view(const ast::Path& name, const ViewDefinition& view);         // It must not use itself.

  struct Entry {
    std::string name;
    std::string database;  // Empty for a temporary view that is not global.
    std::string type;      // MANAGED, EXTERNAL, VIEW or TEMPORARY.
    std::string comment;
  };
  std::vector<Entry> entries(const ast::Path& database);  // Its tables and views, then the temporary views.

  void add_function(const std::string& name, std::shared_ptr<const PythonFunction> function);
  [[nodiscard]] const auto& functions() const { return functions_; }

  // A table's files are listed at its first use, and again only after refresh().
  std::shared_ptr<const FileTable> files_of(const TableName& name);
  void refresh(const TableName& name);
  // The plan over the present listing of each table that it reads.
  PlanPtr up_to_date(const PlanPtr& plan);

  // access.cpp
  std::string principal;  // Empty for the administrator.
  void check_access(const TableName& name, Access access) const;
  void check_write(const std::string& path) const;  // Qualified.
  // Refuses a plan that reads a stream, or what the principal may no longer read.
  void check_runnable(const PlanPtr& plan) const;
  // Files by path, in any format.
  std::shared_ptr<const FileTable> open(const ReadRequest& request);
  // Refuses to read or write a path as plain files if a table's log decides which of them count.
  void check_plain_files(const std::string& path) const;
  [[nodiscard]] tables::TableStore lasting() const { return {runtime_, metastore_->given_locations}; }
  // For a name such as delta.`/a/b`, the qualified path.
  [[nodiscard]] std::optional<std::string> lasting_path(const ast::Path& name) const;
  void add_system_table(const std::string& schema, const std::string& name, std::function<Table()> rows);

 private:
  [[nodiscard]] static ast::Path view_key(const ast::Path& name);
  PlanPtr analyze(const ViewDefinition& view);
  std::shared_ptr<const FileTable> relisted(const std::shared_ptr<const FileTable>& old);
  PlanPtr find_table(const ast::Path& name);
  PlanPtr expand_view(const ast::Path& name, const ViewDefinition& view);

  Runtime& runtime_;
  std::shared_ptr<Metastore> metastore_;
  DatabaseName current_;
  std::map<ast::Path, ViewDefinition> temp_views_;
  std::map<std::string, std::shared_ptr<const PythonFunction>> functions_;
  std::map<std::string, std::shared_ptr<const FileTable>> listings_;
  std::map<std::string, TableName> refreshed_;
  std::map<ast::Path, std::function<Table()>> system_tables_;
  std::vector<ast::Path> expanding_;  // The views that are being analysed.
};

[[noreturn]] void table_not_found(const ast::Path& name);

PlanPtr file_relation(std::shared_ptr<const FileTable> table);
// Gives each relation of a plan, also in subqueries, the listing that `listing` returns for its own.
using FileTablePtr = std::shared_ptr<const FileTable>;
PlanPtr with_listings(const PlanPtr& plan, const std::function<FileTablePtr(const FileTablePtr&)>& listing);

}  // namespace firedrill
