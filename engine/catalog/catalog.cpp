#include "engine/catalog/catalog.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/analyzer/analyzer.hpp"
#include "engine/analyzer/nodes.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"

namespace firedrill {
namespace {

constexpr std::size_t kMaxViewDepth = 100;  // Spark's spark.sql.view.maxNestedViewDepth.

// Gives a variable another value while it lives.
template <class T>
class Replaced {
 public:
  Replaced(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Replaced(const Replaced&) = delete;
  Replaced& operator=(const Replaced&) = delete;
  ~Replaced() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

bool is_file_format(const std::string& name) {
  return std::ranges::contains(std::array{"parquet", "csv", "json", "text", "orc", "avro", "delta"},
                               to_lower(name));
}

}  // namespace

void table_not_found(const ast::Path& name) {
  fail_analysis(
      "TABLE_OR_VIEW_NOT_FOUND",
      fmt::format("The table or view {} cannot be found. Verify the spelling and correctness of the schema "
                  "and catalog.\nIf you did not qualify the name with a schema, verify the current_schema() "
                  "output, or qualify the name with the correct schema and catalog.\nTo tolerate the error "
                  "on drop use DROP VIEW IF EXISTS or DROP TABLE IF EXISTS.",
                  backquoted(name)));
}

Catalog::Catalog(Runtime& runtime, std::shared_ptr<Metastore> metastore)
    : runtime_(runtime), metastore_(std::move(metastore)) {}

ViewDefinition Catalog::view_of(const ast::RelationPtr& query) const {
  return {query, runtime_.conf, current_};
}

PlanPtr Catalog::analyze(const ast::RelationPtr& relation) { return analyze(view_of(relation)); }

PlanPtr Catalog::analyze(const ViewDefinition& view) {
  const Replaced database(current_, view.database);
  return firedrill::analyze(view.query,
                            {.conf = view.conf,
                             .find_table = [&](const ast::Path& name) { return find_table(name); },
                             .find_function =
                                 [&](const std::string& name) {
                                   const auto found = functions_.find(to_lower(name));
                                   return found == functions_.end() ? nullptr : found->second;
                                 },
                             .draw_seed = [&] { return static_cast<std::int64_t>(runtime_.seeds.next()); },
                             .current_database = current_.database});
}

PlanPtr Catalog::expand_view(const ast::Path& name, const ViewDefinition& view) {
  if (std::ranges::contains(expanding_, name)) {
    fail_analysis("RECURSIVE_VIEW", fmt::format("Recursive view {} detected.", backquoted(name)));
  }
  if (expanding_.size() >= kMaxViewDepth) {
    fail_analysis("VIEW_EXCEED_MAX_NESTED_DEPTH",
                  fmt::format("The depth of view {} exceeds the maximum view resolution depth ({}).",
                              backquoted(name), kMaxViewDepth));
  }
  std::vector<ast::Path> deeper = expanding_;
  deeper.push_back(name);
  const Replaced views(expanding_, std::move(deeper));
  return analyze(view);
}

void Catalog::check_view(const ast::Path& name, const ViewDefinition& view) {
  expand_view(view_key(name), view);
}

PlanPtr Catalog::find_table(const ast::Path& name) {
  const auto named = [&](PlanPtr plan, const ast::Path& qualifier) {
    return make_plan(SubqueryAlias{qualifier}, {std::move(plan)});
  };
  if (const auto view = temp_views_.find(view_key(name)); view != temp_views_.end()) {
    return named(expand_view(view->first, view->second), name);
  }
  if (name.size() == 2 && is_file_format(name[0]) && !exists(name)) {
    return file_relation(open({.format = to_lower(name[0]), .paths = {name[1]}}));
  }
  const TableName full = table_name(name);
  check_access(full, Access::Read);
  if (const auto system = system_tables_.find(full.path()); system != system_tables_.end()) {
    const Table rows = system->second();
    return named(make_plan(LocalRelation{new_attributes(rows.schema), rows.rows}), full.path());
  }
  const TableDefinition& definition = table(name);
  return named(definition.view ? expand_view(full.path(), *definition.view) : file_relation(files_of(full)),
               full.path());
}

DatabaseName Catalog::database_name(const ast::Path& name) const {
  if (name.empty()) return current_;
  const std::string catalog = name.size() > 1 ? to_lower(name[0]) : current_.catalog;
  if (name.size() > 2 || !(metastore_->makes_schemas_on_use || metastore_->has_catalog(catalog))) {
    fail_analysis(
        "REQUIRES_SINGLE_PART_NAMESPACE",
        fmt::format("{} requires a single-part namespace, but got {}.", current_.catalog, backquoted(name)));
  }
  return {catalog, to_lower(name.back())};
}

TableName Catalog::table_name(const ast::Path& name) const {
  return {database_name({name.begin(), name.end() - 1}), to_lower(name.back())};
}

void Catalog::use(const ast::Path& name) {
  if (name.size() == 1 && metastore_->has_catalog(to_lower(name[0]))) {
    current_ = {.catalog = to_lower(name[0])};
    return;
  }
  if (!metastore_->makes_schemas_on_use) database(database_name(name));
  current_ = database_name(name);
}

Database& Catalog::database(const DatabaseName& name) {
  if (Database* found = metastore_->find(name)) return *found;
  fail_analysis(
      "SCHEMA_NOT_FOUND",
      fmt::format(
          "The schema {} cannot be found. Verify the spelling and correctness of the schema and catalog.",
          name.quoted()));
}

Database& Catalog::database_to_create_in(const TableName& name) {
  check_access(name, Access::Write);
  const bool makes_it = metastore_->makes_schemas_on_use && name.within.database != kGlobalTempDatabase;
  return makes_it ? metastore_->databases[name.within] : database(name.within);
}

TableDefinition& Catalog::table(const ast::Path& name) {
  if (TableDefinition* found = metastore_->find(table_name(name))) return *found;
  table_not_found(name);
}

std::string Catalog::location_of(const DatabaseName& name) {
  if (const std::string& own = database(name).location; !own.empty()) return own;
  std::string location = runtime_.files->qualify(runtime_.conf.text("spark.sql.warehouse.dir"));
  if (name.catalog != kSessionCatalog) location += "/" + name.catalog + ".catalog";
  return name == DatabaseName{} ? location : fmt::format("{}/{}.db", location, name.database);
}

void Catalog::add_system_table(const std::string& schema, const std::string& name,
                               std::function<Table()> rows) {
  metastore_->databases.try_emplace({std::string(kSystemCatalog), schema});
  system_tables_[{std::string(kSystemCatalog), schema, name}] = std::move(rows);
}

bool Catalog::exists(const ast::Path& name) {
  return is_temp_view(name) || metastore_->find(table_name(name)) != nullptr ||
         system_tables_.contains(table_name(name).path());
}

ast::Path Catalog::view_key(const ast::Path& name) {
  ast::Path key;
  for (const std::string& part : name) key.push_back(to_lower(part));
  return key;
}

void Catalog::add_temp_view(const ast::Path& name, ViewDefinition view, bool replace) {
  if (!replace && is_temp_view(name)) {
    fail_analysis(
        "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
        fmt::format(
            "Cannot create the temporary view {} because it already exists.\nChoose a different name, "
            "drop or replace the existing view.",
            backquoted(name.back())));
  }
  temp_views_[view_key(name)] = std::move(view);
}

std::optional<ViewDefinition> Catalog::remove_temp_view(const ast::Path& name) {
  auto entry = temp_views_.extract(view_key(name));
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

std::vector<Catalog::Entry> Catalog::entries(const ast::Path& database_path) {
  std::vector<Entry> found;
  const DatabaseName within = database_name(database_path);
  const bool global = within.database == kGlobalTempDatabase;
  for (const ast::Path& name : system_tables_ | std::views::keys) {
    if (within == DatabaseName{name[0], name[1]}) found.push_back({name[2], name[1], "MANAGED"});
  }
  if (!global && found.empty()) {
    for (const auto& [name, table] : database(within).tables) {
      found.push_back({name, within.database,
                       table.view      ? "VIEW"
                       : table.managed ? "MANAGED"
                                       : "EXTERNAL",
                       table.comment});
    }
  }
  for (const auto& [name, view] : temp_views_) {
    if (name.size() == 2 && global) found.push_back({name[1], name[0], "TEMPORARY"});
  }
  for (const auto& [name, view] : temp_views_) {
    if (name.size() == 1) found.push_back({name[0], "", "TEMPORARY"});
  }
  return found;
}

void Catalog::add_function(const std::string& name, std::shared_ptr<const PythonFunction> function) {
  functions_[to_lower(name)] = std::move(function);
}

}  // namespace firedrill
