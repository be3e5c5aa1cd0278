#pragma once

#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/io/file_table.hpp"
#include "engine/sql/parser.hpp"

// A whole SQL statement: a query or a command.
namespace firedrill::sql {

struct Query {
  ast::RelationPtr relation;
};
struct Explain {
  std::string mode;  // In lower case; empty for the plain one.
  ast::RelationPtr relation;
};

// USING, OPTIONS and their kin.
struct Source {
  std::optional<Schema> schema;
  std::string format;  // Empty for the default.
  Options options;     // LOCATION is `path`.
  std::vector<std::string> partition_by;
  std::string comment;
  bool replaces = false;  // OR REPLACE
};
struct CreateTable {
  ast::Path name;
  bool if_not_exists = false;
  Source source;
  ast::RelationPtr query;  // AS
  ast::Path like;
};
struct CreateView {
  enum class Scope { Lasting, Temporary, Global };
  ast::Path name;
  Scope scope = Scope::Lasting;
  bool replace = false;
  bool if_not_exists = false;
  std::optional<std::vector<std::string>> columns;
  ast::RelationPtr query;  // Or else it reads the source.
  Source source;
};
struct CreateDatabase {
  ast::Path name;
  bool if_not_exists = false;
  std::string location;
  std::string comment;
};

// PARTITION (a = 1, b): a column without a value is dynamic.
using PartitionSpec = std::vector<std::pair<std::string, ast::ExpressionPtr>>;
struct Insert {
  ast::Path table;
  bool overwrite = false;
  PartitionSpec partition;
  std::vector<std::string> columns;
  bool by_name = false;
  ast::RelationPtr query;
  ast::ExpressionPtr replace_where;
};
// INSERT OVERWRITE DIRECTORY path USING format
struct InsertDirectory {
  std::string path;
  std::string format;
  Options options;
  ast::RelationPtr query;
};

struct Assignment {
  ast::Path column;
  ast::ExpressionPtr value;
};
struct Update {
  ast::Path table;
  std::string alias;
  std::vector<Assignment> assignments;
  ast::ExpressionPtr condition;  // Null for all rows, as in the statements below.
};
struct Delete {
  ast::Path table;
  std::string alias;
  ast::ExpressionPtr condition;
};
struct Merge {
  enum class When { Matched, NotMatched, NotMatchedBySource };
  enum class Then { Delete, Update, Insert };
  struct Clause {
    When when = When::Matched;
    ast::ExpressionPtr condition;
    Then then = Then::Delete;
    bool all_columns = false;  // *
    std::vector<Assignment> assignments;
  };
  ast::Path table;
  std::string alias;
  ast::RelationPtr source;
  ast::ExpressionPtr on;
  std::vector<Clause> clauses;
  bool evolves_schema = false;
};
struct CopyInto {
  ast::Path table;
  std::string from;
  ast::Expressions items;  // Of a SELECT around the path.
  std::string format;
  std::vector<std::string> files;
  std::string pattern;
  Options format_options;
  Options copy_options;
};
struct DescribeHistory {
  ast::Path table;
  std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};
struct Vacuum {
  ast::Path table;
  std::int64_t retained_hours = 168;
};

struct Drop {
  enum class Kind { Table, View, Database };
  Kind kind;
  ast::Path name;
  bool if_exists = false;
  bool cascade = false;
};
struct Truncate {
  ast::Path table;
};
struct AddColumns {
  ast::Path table;
  Schema columns;
};
struct RenameTable {
  ast::Path from;
  ast::Path to;
};
struct Use {
  ast::Path database;
};

struct Show {
  enum class What { Databases, Tables, Views, Columns, Partitions, Functions, Catalogs };
  What what;
  ast::Path within;
  std::optional<std::string> pattern;
};
struct Describe {
  ast::Path table;
  ast::RelationPtr query;  // In place of a table.
};

struct Set {
  std::string key;  // Empty to list them all.
  std::optional<std::string> value;
};
struct Reset {
  std::string key;  // Empty for all.
};

struct Cache {
  ast::Path table;
  bool lazy = false;
  ast::RelationPtr query;
};
struct Uncache {
  ast::Path table;  // Empty for CLEAR CACHE.
  bool if_exists = false;
};
struct Refresh {
  ast::Path table;
};

using Statement =
    std::variant<Query, Explain, CreateTable, CreateView, CreateDatabase, Insert, InsertDirectory, Drop,
                 Truncate, AddColumns, RenameTable, Use, Show, Describe, Set, Reset, Cache, Uncache, Refresh,
                 Update, Delete, Merge, CopyInto, DescribeHistory, Vacuum>;

Statement parse_statement(std::string_view text, const Conf& conf, const Parameters& parameters);

}  // namespace firedrill::sql
