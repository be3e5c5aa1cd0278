// The requests that make, describe and run DataFrames.
#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "engine/catalog/catalog.hpp"
#include "engine/expr/build.hpp"
#include "engine/io/parse_texts.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/types/type_json.hpp"
#include "sim/driver/spark_service.hpp"
#include "sim/driver/wire.hpp"

namespace firedrill::sim {
namespace {

PlanPtr existing_rows(const Schema& schema, std::vector<Batch> partitions) {
  return make_plan(
      ExistingRows{.columns = new_attributes(schema),
                   .partitions = std::make_shared<const std::vector<Batch>>(std::move(partitions))});
}

// Those of a Python reader or writer, whose keys are in lower case already.
Options request_options(const Request& request) { return request["options"].get<Options>(); }

SaveMode request_save_mode(const std::string& name) {
  if (name == "append") return SaveMode::Append;
  if (name == "overwrite") return SaveMode::Overwrite;
  return name == "ignore" ? SaveMode::Ignore : SaveMode::ErrorIfExists;
}

std::set<std::string> input_files(const PlanPtr& plan) {
  std::set<std::string> paths;
  for_each_node(plan, [&](const PlanPtr& node) {
    const auto* relation = node->as<FileRelation>();
    if (relation == nullptr) return;
    for (const FileStatus& file : relation->table->files) paths.insert(path_as_uri(file.path));
  });
  return paths;
}

}  // namespace

Json SparkService::hold(PlanPtr plan) {
  handles_.plans.emplace(handles_.next_plan, std::move(plan));
  return handles_.next_plan++;
}

PlanPtr SparkService::current_plan(const Request& request) {
  session().catalog().check_runnable(request.plan());
  return session().catalog().up_to_date(request.plan());
}

Json SparkService::transform(const Request& request) {
  return hold(session().analyze(request.relation(request["relation"])));
}

Json SparkService::sql(const Request& request) {
  sql::Parameters parameters{.positional = request.expressions(request["positional"])};
  for (const auto& [name, value] : request["named"].items())
    parameters.named[name] = request.needed_expression(value);
  return hold(session().sql(request.text("text"), parameters));
}

Json SparkService::read(const Request& request) {
  ReadRequest source{
      .format = request.text("format"), .paths = request["paths"], .options = request_options(request)};
  if (!request["schema"].is_null()) source.schema = type_from_json(request["schema"]).fields();
  if (request["texts"].is_null()) return hold(session().read(source));
  const Table parsed =
      parse_texts(source, request["texts"].get<std::vector<std::string>>(), session().runtime().conf);
  return hold(existing_rows(parsed.schema, {parsed.rows}));
}

Json SparkService::create_frame(const Request& request) {
  const Schema schema = type_from_json(request["schema"]).fields();
  const Batch rows = decode_batch(schema, request["rows"], request.payload());
  if (request["sizes"].is_null()) return hold(local_relation({.schema = schema, .rows = rows}));
  std::vector<Batch> partitions;
  std::int64_t first = 0;
  for (const std::int64_t wanted : request["sizes"]) {
    const std::int64_t size = std::clamp<std::int64_t>(wanted, 0, rows.rows - first);
    partitions.push_back(rows.slice(first, size));
    first += size;
  }
  return hold(existing_rows(schema, std::move(partitions)));
}

Json SparkService::checkpoint(const Request& request) {
  const PlanPtr plan = request.plan();
  return hold(existing_rows(schema_of(plan->output()),
                            session().queries().collect_partitions(current_plan(request))));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all methods have one type.
Json SparkService::schema(const Request& request) {
  return type_to_json(DataType::struct_of(schema_of(request.plan()->output())));
}

Json SparkService::inspect(const Request& request) {
  const PlanPtr plan = request.plan();
  const std::string what = request.text("what");
  if (what == "names")
    return plan->output() | std::views::transform(name_of) | std::ranges::to<std::vector>();
  if (what == "fingerprint") return fingerprint(plan);
  if (what == "input_files") return input_files(plan);
  if (what == "is_local") return plan->is<LocalRelation>();
  const std::optional<StorageLevel> level = session().queries().storage_level(current_plan(request));
  if (!level) return nullptr;
  return {level->use_disk, level->use_memory, level->use_off_heap, level->deserialized, level->replication};
}

Json SparkService::explain(const Request& request) {
  using enum ExplainMode;
  static const std::map<std::string, ExplainMode> modes{
      {"simple", Simple}, {"extended", Extended}, {"formatted", Formatted}, {"cost", Cost}};
  return session().queries().explain(current_plan(request), modes.at(request.text("mode")));
}

Json SparkService::create_view(const Request& request) {
  session().create_temp_view(request.text("name"), request.plan(),
                             {.replace = request.flag("replace"), .global = request.flag("is_global")});
  return nullptr;
}

Json SparkService::set_storage_level(const Request& request) {
  if (const Json& level = request["level"]; level.is_null()) {
    session().queries().uncache(current_plan(request));
  } else {
    session().queries().cache(current_plan(request), {.use_disk = level.at(0),
                                                      .use_memory = level.at(1),
                                                      .use_off_heap = level.at(2),
                                                      .deserialized = level.at(3),
                                                      .replication = level.at(4)});
  }
  return nullptr;
}

Json SparkService::collect(const Request& request) {
  Table table = session().collect(request.plan());
  if (!request["last"].is_null()) {
    const std::int64_t kept = std::clamp<std::int64_t>(request["last"], 0, table.rows.rows);
    table.rows = table.rows.slice(table.rows.rows - kept, kept);
  }
  reply_payload_ = encode_batch(table.rows);
  return {{"schema", type_to_json(DataType::struct_of(table.schema))}, {"rows", table.rows.rows}};
}

Json SparkService::count(const Request& request) { return session().count(request.plan()); }

Json SparkService::show(const Request& request) {
  return session().show(
      request.plan(),
      {.rows = request["rows"], .truncate = request["truncate"], .vertical = request.flag("vertical")});
}

Json SparkService::partition_count(const Request& request) {
  return session().queries().partition_count(current_plan(request));
}

Json SparkService::write(const Request& request) {
  const WriteRequest target{.format = request.text("format"),
                            .path = request.text("path"),
                            .mode = request_save_mode(request.text("mode")),
                            .options = request_options(request),
                            .partition_by = request["partition_by"]};
  if (request["table"].is_null()) {
    session().write(request.plan(), target);
    return nullptr;
  }
  const ast::Path table = sql::parse_table_name(request.text("table"));
  if (request.flag("insert")) {
    session().insert_into(request.plan(), table, target.mode == SaveMode::Overwrite);
  } else {
    session().save_as_table(request.plan(), table, target);
  }
  return nullptr;
}

}  // namespace firedrill::sim
