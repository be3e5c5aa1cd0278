#include "engine/streaming/source.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/io/listing/glob.hpp"

namespace firedrill::streaming {
namespace {

// Auto Loader's options, as those of the file source. Without a schema it reads text formats as strings.
void translate_cloud_files(ReadRequest& request) {
  const Options given = request.options;
  const OptionReader options(given);
  request.format = to_lower(options.text("cloudFiles.format", ""));
  if (request.format.empty())
    fail(ErrorClass::IllegalArgument, "CF_MISSING_FORMAT",
         "Could not find required option: cloudFiles.format.");
  options.refuse_unless("cloudFiles.includeExistingFiles", {"true"});
  options.refuse_unless("cloudFiles.allowOverwrites", {"false"});
  options.refuse_unless("cloudFiles.schemaEvolutionMode", {"none"});
  for (const char* name :
       {"cloudFiles.schemaHints", "cloudFiles.cleanSource", "cloudFiles.maxFileAge", "rescuedDataColumn"})
    options.refuse(name);
  request.options.try_emplace("maxfilespertrigger", options.text("cloudFiles.maxFilesPerTrigger", "1000"));
  if (const auto bytes = options.find("cloudFiles.maxBytesPerTrigger"))
    request.options["maxbytespertrigger"] = *bytes;
  if (request.schema) return;
  const bool infers_types = options.flag("cloudFiles.inferColumnTypes", false);
  if (request.format == "csv")
    request.options.insert({{"header", "true"}, {"inferschema", infers_types ? "true" : "false"}});
  if (request.format == "json" && !infers_types) request.options.try_emplace("primitivesasstring", "true");
}

// A folder that nothing has arrived in may not exist yet.
FileTablePtr open_source(Session& session, ReadRequest request) {
  const FileSystem& files = *session.runtime().files;
  if (!request.table.empty()) return session.catalog().lasting().open(request.paths.front(), request.table);
  if (!request.schema || !expand_glob(files.qualify(request.paths.front()), files).empty())
    return session.catalog().open(request);
  request.table = request.paths.front();
  const auto empty = std::make_shared<FileTable>(*open_table(request, session.runtime()));
  empty->name.clear();
  return empty;
}

PlanPtr stream_relation(Session& session, ReadRequest request) {
  const OptionReader options(request.options);
  for (const char* name : {"maxBytesPerTrigger", "maxFileAge", "startingVersion", "startingTimestamp"})
    options.refuse(name);
  for (const char* name : {"latestFirst", "fileNameOnly", "skipChangeCommits", "ignoreChanges",
                           "ignoreDeletes", "readChangeFeed"})
    options.refuse_unless(name, {"false"});
  options.refuse_unless("cleanSource", {"off"});
  if (options.integer("maxFilesPerTrigger", 1) < 1)
    fail(ErrorClass::IllegalArgument, "", "The option 'maxFilesPerTrigger' must be a positive integer.");
  const std::shared_ptr<FileTable> source = tables::pinned_files(*open_source(session, request), {});
  if (!source->version) request.schema = source->schema();
  source->stream = std::make_shared<const ReadRequest>(std::move(request));
  return file_relation(source);
}

bool keeps_no_state(const PlanPtr& node) {
  if (const auto* join = node->as<Join>()) {
    const bool left = is_streaming(node->child(0));
    if (join->type == JoinType::FullOuter || left == is_streaming(node->child(1))) return false;
    return join->type == JoinType::Inner || join->type == JoinType::Cross ||
           left != (join->type == JoinType::RightOuter);
  }
  if (node->is<Union>()) return std::ranges::all_of(node->children(), is_streaming);
  if (const auto* map = node->as<MapInPython>()) return map->keys.empty();
  constexpr auto kRowByRow =
      std::to_array<std::string_view>({"Relation", "Project", "Filter", "Generate", "Sample", "Repartition",
                                       "ResolvedHint", "SubqueryAlias", "Renewed", "HiddenKeys"});
  return std::ranges::contains(kRowByRow, node->name());
}

}  // namespace

PlanPtr read_files(Session& session, ReadRequest request) {
  if (request.paths.size() != 1) {
    if (request.paths.empty() && request.format != "cloudfiles" && request.format != tables::kLastingFormat) {
      not_supported(
          fmt::format("a stream from `{}` without a path (streams read files and tables)", request.format));
    }
    fail(ErrorClass::IllegalArgument, "", "A stream reads exactly one path.");
  }
  const bool may_infer = request.format == "cloudfiles" || request.format == "text" ||
                         request.format == tables::kLastingFormat ||
                         session.conf().flag("spark.sql.streaming.schemaInference");
  if (!request.schema && !may_infer) {
    fail(ErrorClass::IllegalArgument, "",
         "Schema must be specified when creating a streaming source DataFrame. A static "
         "DataFrame on the same directory can tell it: spark.read.load(directory).schema.");
  }
  if (request.format == "cloudfiles") translate_cloud_files(request);
  return stream_relation(session, std::move(request));
}

PlanPtr read_table(Session& session, const ast::Path& name, const Options& options) {
  Catalog& catalog = session.catalog();
  if (catalog.is_temp_view(name)) not_supported("readStream.table on a view");
  catalog.check_access(catalog.table_name(name), Access::Read);
  const TableDefinition table = catalog.table(name);
  if (table.format != tables::kLastingFormat) not_supported("readStream.table on anything but a Delta table");
  return stream_relation(session, {.format = table.format,
                                   .paths = {table.location},
                                   .options = options,
                                   .table = catalog.table_name(name).text()});
}

bool is_streaming(const PlanPtr& plan) {
  const auto* relation = plan->as<FileRelation>();
  return relation != nullptr ? relation->table->stream != nullptr
                             : std::ranges::any_of(plan->children(), is_streaming);
}

FileTablePtr stateless_source(const PlanPtr& plan) {
  FileTablePtr source;
  int uses = 0;
  with_listings(plan, [&](const FileTablePtr& table) {
    if (!table->stream) return table;
    if (source && source != table) not_supported("a streaming query with several sources");
    ++uses;
    return source = table;
  });
  for_each_node(plan, [&](const PlanPtr& node) {
    if (!is_streaming(node)) return;
    if (!keeps_no_state(node))
      not_supported(fmt::format(
          "stateful streaming (this query has a streaming {}; do that step in foreachBatch)", node->name()));
    if (node->is<FileRelation>()) --uses;
  });
  if (!source || uses > 0) not_supported("a stream in a subquery");
  return source;
}

FileTablePtr list_source(Session& session, const FileTable& source) {
  const auto now = std::make_shared<FileTable>(*open_source(session, *source.stream));
  now->data_schema = source.schema();
  for (auto at = std::ssize(now->partition_schema) - 1; at >= 0; --at) {
    if (std::ranges::contains(now->data_schema, now->partition_schema[at].name, &Field::name)) continue;
    now->partition_schema.erase(now->partition_schema.begin() + at);
    now->partition_values.columns.erase(now->partition_values.columns.begin() + at);
  }
  return now;
}

}  // namespace firedrill::streaming
