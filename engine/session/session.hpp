#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/execution/query_runner.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/sql/parser.hpp"

namespace firedrill {

class Catalog;
class Metastore;

struct ShowOptions {
  std::int64_t rows = 20;
  int truncate = 20;  // 0 for none.
  bool vertical = false;
};

struct ViewOptions {
  bool replace = true;
  bool global = false;
};

// Tables outlive a session if a later one is given the same metastore.
std::shared_ptr<Metastore> make_metastore();

// A SparkSession. A DataFrame is an analysed plan. Use a session from one thread only.
// What `spark.catalog` offers is here as SQL: SHOW TABLES, DESCRIBE, DROP VIEW, CACHE TABLE, REFRESH.
class Session {
 public:
  explicit Session(Runtime runtime, std::shared_ptr<Metastore> metastore = make_metastore());
  ~Session();

  [[nodiscard]] Runtime& runtime() { return runtime_; }
  [[nodiscard]] Conf& conf() { return runtime_.conf; }
  [[nodiscard]] QueryRunner& queries() { return queries_; }
  [[nodiscard]] Catalog& catalog() { return *catalog_; }
  void set_conf(const std::string& key, const std::string& value);  // Refuses static settings.

  PlanPtr analyze(const ast::RelationPtr& relation);
  PlanPtr sql(std::string_view text, const sql::Parameters& parameters = {});  // A command runs at once.
  PlanPtr read(const ReadRequest& request);

  Table collect(const PlanPtr& plan);
  std::int64_t count(const PlanPtr& plan);
  std::string show(const PlanPtr& plan, const ShowOptions& options = {});  // Ends in a newline.

  void write(const PlanPtr& plan, const WriteRequest& request);
  // A request's path, if it has one, makes the table external.
  void save_as_table(const PlanPtr& plan, const ast::Path& name, const WriteRequest& request);
  void insert_into(const PlanPtr& plan, const ast::Path& name, bool overwrite);  // Columns go by position.

  void create_temp_view(const std::string& name, const PlanPtr& plan, ViewOptions options = {});
  bool drop_temp_view(const ast::Path& name);  // A global one is named global_temp.NAME.
  void register_function(const std::string& name, std::shared_ptr<const PythonFunction> function);

  std::function<void()> report_command;  // Told when sql() is about to run one.
  // Told after each look at a stream's source, by metric: STREAMING_BACKLOG_FILES and its kin.
  std::function<void(const std::map<std::string, std::int64_t>&)> report_backlog;

 private:
  Runtime runtime_;
  QueryRunner queries_;
  std::unique_ptr<Catalog> catalog_;
};

// A DataFrame over rows that the optimizer can see.
PlanPtr local_relation(const Table& table);

}  // namespace firedrill
