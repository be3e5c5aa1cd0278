#include "engine/tables/transaction.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/io/listing/partitions.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/planner/file_scan.hpp"
#include "engine/session/commands.hpp"

namespace firedrill::tables {
namespace {

std::optional<std::pair<std::string, std::int64_t>> idempotent_writer(Options options, const Conf& conf) {
  for (const auto& [option, setting] :
       {std::pair("txnappid", "txnAppId"), std::pair("txnversion", "txnVersion")}) {
    const auto value = conf.find(fmt::format("spark.databricks.delta.write.{}", setting));
    if (value && !value->empty()) options.try_emplace(option, *value);
  }
  const OptionReader reader(options);
  const std::optional<std::string> application = reader.find("txnAppId");
  if (application.has_value() != reader.find("txnVersion").has_value()) {
    fail(ErrorClass::IllegalArgument, "DELTA_INVALID_IDEMPOTENT_WRITES_OPTIONS",
         "Both txnVersion and txnAppId must be specified for idempotent writes.");
  }
  if (!application) return std::nullopt;
  return std::pair(*application, reader.integer("txnVersion", 0));
}

void refuse_plain_data(const FileSystem& files, const std::string& root) {
  const std::optional<FileStatus> folder = files.status(root);
  const auto is_data = [](const FileStatus& entry) {
    const std::string_view name = file_name(entry.path);
    return entry.is_directory ? name.contains('=') : !name.starts_with('_') && !name.starts_with('.');
  };
  if (!folder || (folder->is_directory && std::ranges::none_of(files.list(root), is_data))) return;
  fail_analysis(
      "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION",
      fmt::format("Cannot create a table at '{}': the location is not empty and also not a Delta table.",
                  root));
}

[[noreturn]] void conflict(std::string condition, std::string_view exception, std::string_view what,
                           const LogEntry& other) {
  fail(ErrorClass::Spark, std::move(condition),
       fmt::format("{}: {} by a concurrent {}. Please try the operation again.", exception, what,
                   other.operation));
}

}  // namespace

std::optional<Target> find_target(Session& session, const ast::Path& name) {
  Catalog& catalog = session.catalog();
  if (auto path = catalog.lasting_path(name)) return Target{*std::move(path)};
  if (catalog.is_temp_view(name)) return std::nullopt;
  catalog.check_access(catalog.table_name(name), Access::Write);
  const TableDefinition& table = catalog.table(name);
  if (table.view || table.format != kLastingFormat) return std::nullopt;
  return Target{table.location, catalog.table_name(name)};
}

Target need_target(Session& session, const ast::Path& name) {
  const std::optional<Target> target = find_target(session, name);
  if (target) refuse_real_delta(*session.runtime().files, target->root);
  if (!target || !session.catalog().lasting().exists(target->root)) not_a_lasting_table(name.back());
  return *target;
}

ExprPtr fate_literal(Fate fate) { return integer_literal(static_cast<std::int32_t>(fate)); }

Transaction::Transaction(Session& session, Target target, std::string operation, const Options& options)
    : session_(session),
      target_(std::move(target)),
      options_(options),
      entry_{.operation = std::move(operation),
             .is_blind_append = true,
             .writer = idempotent_writer(options, session.conf())} {
  const Catalog& catalog = session.catalog();
  target_.name ? catalog.check_access(*target_.name, Access::Write) : catalog.check_write(target_.root);
  snapshot_ = catalog.lasting().latest(target_.root);
  exists_ = catalog.lasting().exists(target_.root);
  if (!exists_) refuse_plain_data(*session.runtime().files, target_.root);
  found_files_ = catalog.lasting().files_of(snapshot_, target_.name ? target_.name->text() : "");
  found_shape_ = snapshot_.shape;
  if (exists_ && snapshot_.version < 0) {
    found_shape_ = {.schema = found_files_->schema(), .takes_arrivals = true};
    for (const Field& column : found_files_->partition_schema)
      found_shape_.partition_by.push_back(column.name);
  }
  shape_ = found_shape_;
}

bool Transaction::is_repeat() const {
  const auto last = entry_.writer ? snapshot_.writers.find(entry_.writer->first) : snapshot_.writers.end();
  return last != snapshot_.writers.end() && last->second >= entry_.writer->second;
}

void Transaction::reshape(Shape shape) {
  shape_ = std::move(shape);
  relation_.reset();
}

const FileRelation& Transaction::relation() {
  if (!relation_) {
    const auto files = std::make_shared<FileTable>(*found_files_);
    files->data_schema = DataType::struct_of(shape_.schema).as_nullable().fields();
    relation_ = FileRelation{new_attributes(files->schema()), files};
  }
  return *relation_;
}

PlanPtr Transaction::scan(std::span<const std::size_t> files) {
  return make_plan(FileRelation{relation().columns, pinned_files(*relation().table, files)});
}

std::vector<std::size_t> Transaction::in_scope(const FileTable& table) const {
  return select_files(table, relation_ ? relation_->columns : Exprs{}, scope_,
                      {.query_start_micros = session_.runtime().jobs.now_micros()});
}

std::vector<std::size_t> Transaction::read(const ExprPtr& condition) {
  entry_.is_blind_append = false;
  if (condition) scope_ = partition_filters(relation(), condition);
  std::erase_if(scope_, [](const ExprPtr& filter) {
    return has_node<Subquery>(filter) || has_node<PythonCall>(filter);
  });
  return in_scope(*found_files_);
}

void Transaction::remove(std::span<const std::size_t> files) {
  for (const std::size_t file : files) entry_.removed.push_back(found_files_->files[file].path);
}

void Transaction::remove_partitions_written() {
  std::set<std::string> folders;
  for (const auto& [path, content] : written_) folders.insert(parent_path(path));
  for (const FileStatus& file : found_files_->files) {
    if (folders.contains(parent_path(file.path))) entry_.removed.push_back(file.path);
  }
  entry_.is_blind_append = false;
  replaced_folders_ = std::move(folders);
}

void Transaction::write(const PlanPtr& rows, const Exprs& values, const ExprPtr& fate) {
  Exprs items;
  for (std::size_t at = 0; at < values.size(); ++at)
    items.push_back(alias(values[at], shape_.schema[at].name));
  const WriteRequest request{.path = target_.root,
                             .mode = SaveMode::Append,
                             .options = options_,
                             .partition_by = shape_.partition_by,
                             .receive = [&](const NamedFiles& files) { written_.append_range(files); }};
  const auto job = tallied(begin_write(request, schema_of(items), session_.runtime()), shape_.schema, tally_);
  items.push_back(alias(fate, "_row_fate"));
  session_.queries().write(make_plan(Project{items}, {rows}), job);
}

// As Delta's default isolation, WriteSerializable: a blind append conflicts with nothing but a new schema.
void Transaction::check_against(const LogEntry& other) const {
  if (other.shape && *other.shape != shape_ && *other.shape != found_shape_) {
    conflict("DELTA_METADATA_CHANGED", "MetadataChangedException", "The schema of the table was changed",
             other);
  }
  if (other.writer && entry_.writer && other.writer->first == entry_.writer->first) {
    conflict("DELTA_CONCURRENT_TRANSACTION", "ConcurrentTransactionException",
             "The same txnAppId or checkpoint was used", other);
  }
  const bool replaces_shape = entry_.shape && snapshot_.version >= 0 && !entry_.is_blind_append;
  if (entry_.is_blind_append || (other.is_blind_append && !replaces_shape && exists_)) return;
  const auto any_in_scope = [&](std::vector<FileStatus> files) {
    if (replaced_folders_)
      std::erase_if(files, [&](const FileStatus& file) {
        return !replaced_folders_->contains(parent_path(file.path));
      });
    if (files.empty() || scope_.empty()) return !files.empty();
    const ReadRequest request{.schema = found_shape_.schema, .partition_columns = found_shape_.partition_by};
    PartitionedFiles found =
        discover_partitions({{target_.root}, {files}}, request, *session_.runtime().files, session_.conf());
    return !in_scope(
                {.partition_schema = found.schema, .files = found.files, .partition_values = found.values})
                .empty();
  };
  if (any_in_scope(other.added)) {
    conflict("DELTA_CONCURRENT_APPEND", "ConcurrentAppendException",
             "Files were added to what this statement has read", other);
  }
  std::vector<FileStatus> removed;
  for (const std::string& path : other.removed) removed.push_back({.path = path});
  if (any_in_scope(removed)) {
    conflict("DELTA_CONCURRENT_DELETE_READ", "ConcurrentDeleteReadException",
             "Files that this statement has read were deleted", other);
  }
}

void Transaction::commit() {
  FileSystem& files = *session_.runtime().files;
  if (snapshot_.version < 0 || shape_ != found_shape_) entry_.shape = shape_;
  if (snapshot_.version >= 0 && !has_log(files, target_.root)) {
    fail_analysis("DELTA_TABLE_NOT_FOUND",
                  fmt::format("The table at {} was dropped during this statement.", target_.root));
  }
  std::int64_t version = snapshot_.version + 1;
  for (; const std::optional<LogEntry> other = read_entry(files, target_.root, version); ++version)
    check_against(*other);

  entry_.at_micros = session_.runtime().jobs.now_micros();
  for (const auto& [path, content] : written_)
    entry_.added.push_back({.path = path, .length = content.length()});
  written_.emplace_back(entry_path(target_.root, version),
                        entry_content(target_.root, entry_));  // Last: it commits.
  files.publish(written_, {});
}

void Transaction::refresh_readers() {
  if (!target_.name) return refresh_caches(session_);
  if (TableDefinition* table = session_.catalog().metastore().find(*target_.name))
    table->partition_by = shape_.partition_by;
  refresh_table(session_, *target_.name);
}

}  // namespace firedrill::tables
