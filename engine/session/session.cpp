#include "engine/session/session.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"
#include "engine/values/time_zone.hpp"

namespace firedrill {
namespace {

void run(Session& session, const sql::Use& command) { session.catalog().use(command.database); }

void run(Session& session, const sql::Reset& command) {
  for (const Conf before = session.conf(); const auto& [key, value] : before.entries()) {
    if (command.key.empty() ? key.starts_with("spark.sql.") && !Conf::is_static(key) : key == command.key) {
      session.conf().unset(key);
    }
  }
}

// Spark replaces ${key} by that setting before it parses, and by nothing if there is none.
std::string with_variables(std::string_view text, const Conf& conf) {
  std::string filled;
  while (conf.flag("spark.sql.variable.substitute")) {
    const std::size_t open = text.find("${");
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string_view key = text.substr(open + 2, close - open - 2);
    if (key.starts_with("env:") || key.starts_with("system:"))
      not_supported(fmt::format("${{{}}} in SQL", key));
    filled += text.substr(0, open);
    filled += key.empty() || key.contains(' ') ? std::string(text.substr(open, close + 1 - open))
                                               : conf.find(key.substr(key.find(':') + 1)).value_or("");
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

}  // namespace

std::shared_ptr<Metastore> make_metastore() { return std::make_shared<Metastore>(); }

PlanPtr local_relation(const Table& table) {
  return make_plan(LocalRelation{.columns = new_attributes(table.schema), .rows = table.rows});
}

bool reads_files(const PlanPtr& plan, const std::function<bool(const FileTable&)>& test) {
  bool found = false;
  for_each_node(plan, [&](const PlanPtr& node) {
    found = found || (node->is<FileRelation>() && test(*node->as<FileRelation>()->table));
  });
  return found;
}

Session::Session(Runtime runtime, std::shared_ptr<Metastore> metastore)
    : runtime_(std::move(runtime)),
      queries_(runtime_),
      catalog_(std::make_unique<Catalog>(runtime_, std::move(metastore))) {}

Session::~Session() = default;

void Session::set_conf(const std::string& key, const std::string& value) {
  if (Conf::is_static(key)) {
    fail_analysis(key.starts_with("spark.sql.") ? "CANNOT_MODIFY_STATIC_CONFIG" : "CANNOT_MODIFY_CONFIG",
                  fmt::format("Cannot modify the value of the Spark config: \"{}\".", key));
  }
  if (key == "spark.sql.session.timeZone" && !TimeZone::find(value)) {
    fail(ErrorClass::IllegalArgument, "INVALID_CONF_VALUE.TIME_ZONE",
         fmt::format("The value '{}' in the config \"{}\" is invalid. Cannot resolve the given timezone.",
                     value, key));
  }
  conf().set(key, value);
}

PlanPtr Session::analyze(const ast::RelationPtr& relation) { return catalog_->analyze(relation); }

PlanPtr Session::sql(std::string_view text, const sql::Parameters& parameters) {
  return std::visit(Overloaded{
                        [&](const sql::Query& query) { return analyze(query.relation); },
                        [&](const auto& command) {
                          if (report_command) report_command();
                          if constexpr (std::is_void_v<decltype(run(*this, command))>) {
                            run(*this, command);
                            return local_relation({});
                          } else {
                            return local_relation(run(*this, command));
                          }
                        },
                    },
                    sql::parse_statement(with_variables(text, conf()), conf(), parameters));
}

PlanPtr Session::read(const ReadRequest& request) { return file_relation(catalog_->open(request)); }

Table Session::collect(const PlanPtr& plan) {
  return {.schema = schema_of(plan->output()), .rows = queries_.collect(tables::current_rows(*this, plan))};
}

std::int64_t Session::count(const PlanPtr& plan) {
  const Aggregate counting{.items = {alias(call("count", {integer_literal(1)}), "count")}};
  return collect(make_plan(counting, {plan})).rows.columns[0].integer(0);
}

void write_files(Session& session, const PlanPtr& plan, const WriteRequest& request) {
  const std::shared_ptr<WriteJob> job = begin_write(request, schema_of(plan->output()), session.runtime());
  if (!job) return;
  session.queries().write(tables::current_rows(session, plan), job);
  // As Spark's refreshByPath: a cached read of the path is filled again from the new files.
  session.queries().recache([&](const PlanPtr& cached) {
    return rewrite_up(cached, [&](const PlanPtr& node) {
      const auto* relation = node->as<FileRelation>();
      if (relation == nullptr || !relation->table->name.empty() || relation->table->version ||
          !std::ranges::contains(relation->table->roots, job->path)) {
        return node;
      }
      const FileTable& old = *relation->table;
      const auto files = open_table({old.format, old.roots, old.options, old.schema()}, session.runtime());
      return files->schema() == old.schema() ? make_plan(FileRelation{relation->columns, files}) : node;
    });
  });
}

void Session::write(const PlanPtr& plan, const WriteRequest& request) {
  if (!request.path.empty()) {
    const std::string path = runtime_.files->qualify(request.path);
    if (request.format == tables::kLastingFormat) return tables::write(*this, {path}, plan, request);
    catalog_->check_write(path);
    catalog_->check_plain_files(path);
  }
  write_files(*this, plan, request);
}

void Session::save_as_table(const PlanPtr& plan, const ast::Path& name, const WriteRequest& request) {
  const TableName full = catalog_->table_name(name);
  catalog_->check_access(full, Access::Write);
  const TableDefinition* existing = catalog_->metastore().find(full);
  if (existing != nullptr && request.mode == SaveMode::Ignore) return;
  if (existing != nullptr && request.mode == SaveMode::ErrorIfExists) table_exists(full);
  if (existing != nullptr && existing->format == tables::kLastingFormat) {
    if (!request.path.empty() && runtime_.files->qualify(request.path) != existing->location) {
      fail_analysis(
          "DELTA_TABLE_LOCATION_MISMATCH",
          fmt::format("The location of the existing table {} is {}.", full.quoted(), existing->location));
    }
    return tables::write(*this, {existing->location, full}, plan, request);
  }
  if (existing != nullptr && request.mode == SaveMode::Append) {
    if (!request.partition_by.empty() &&
        !std::ranges::equal(request.partition_by, existing->partition_by, equals_ignoring_case)) {
      fail_analysis("", fmt::format("Specified partitioning does not match that of the existing table {}.",
                                    full.text()));
    }
    if (plan->output().size() != catalog_->files_of(full)->schema().size()) {
      fail_analysis("",
                    fmt::format("The column number of the existing table {} doesn't match the data schema.",
                                full.text()));
    }
    return run(*this, sql::Insert{.table = full.path(), .by_name = true, .query = resolved(plan)});
  }
  if (existing != nullptr) refuse_overwriting_input(plan, full);
  sql::Source source{
      .format = request.format, .options = request.options, .partition_by = request.partition_by};
  if (existing != nullptr && source.format == tables::kLastingFormat) source.format = existing->format;
  if (!request.path.empty()) source.options["path"] = request.path;
  create_table(*this, full, source, plan, request.mode);
}

void Session::insert_into(const PlanPtr& plan, const ast::Path& name, bool overwrite) {
  run(*this, sql::Insert{.table = name, .overwrite = overwrite, .query = resolved(plan)});
}

void Session::create_temp_view(const std::string& name, const PlanPtr& plan, ViewOptions options) {
  const ast::Path path = temp_view_path(sql::parse_table_name(name), options.global);
  catalog_->add_temp_view(path, catalog_->view_of(resolved(plan)), options.replace);
}

void Session::register_function(const std::string& name, std::shared_ptr<const PythonFunction> function) {
  catalog_->add_function(name, std::move(function));
}

}  // namespace firedrill
