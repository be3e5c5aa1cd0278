#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/ast/relation.hpp"
#include "engine/catalog/grants.hpp"
#include "engine/io/file_table.hpp"

namespace firedrill {

inline constexpr std::string_view kSessionCatalog = "spark_catalog";

// Names are in lower case.
struct DatabaseName {
  std::string catalog{kSessionCatalog};
  std::string database = "default";

  [[nodiscard]] std::string quoted() const;
  friend auto operator<=>(const DatabaseName&, const DatabaseName&) = default;
};
struct TableName {
  DatabaseName within;
  std::string table;

  [[nodiscard]] ast::Path path() const { return {within.catalog, within.database, table}; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string quoted() const;
};

// A view made by SQL is analysed afresh at each use, with the settings and database of its making.
struct ViewDefinition {
  ast::RelationPtr query;
  Conf conf;
  DatabaseName database;
};

struct TableDefinition {
  std::string format = "parquet";
  std::string location;
  Options options;
  std::optional<Schema> schema;  // With the partition columns last. None: inferred from the files.
  std::vector<std::string> partition_by;
  bool managed = true;  // Dropping it deletes its files.
  std::string comment;
  std::optional<ViewDefinition> view;  // In place of files.
};

struct Database {
  std::string location;  // Empty for its place in the warehouse.
  std::string comment;
  std::map<std::string, TableDefinition> tables;
};

// What outlives a session.
class Metastore {
 public:
  // Makes the Parquet files at `location` a lasting table, with any catalog and database that its name needs.
  void attach(const ast::Path& name, std::string location);

  [[nodiscard]] bool has_catalog(const std::string& catalog) const;
  Database* find(const DatabaseName& name);
  TableDefinition* find(const TableName& name);

  std::map<DatabaseName, Database> databases{{DatabaseName{}, Database{.comment = "default database"}}};
  Grants grants;
  std::set<std::string> given_locations;  // A scenario's data, which is a lasting table even without a log.
  bool makes_schemas_on_use = false;      // And catalogs.
};

}  // namespace firedrill
