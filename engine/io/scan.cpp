#include "engine/expr/traverse.hpp"
#include "engine/io/file_format.hpp"
#include "engine/io/read_errors.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/io/text/parse_mode.hpp"

namespace firedrill {
namespace {

std::optional<std::size_t> partition_index(const FileTable& table, const ExprPtr& column) {
  const auto found = std::ranges::find(table.partition_schema, name_of(column), &Field::name);
  if (found == table.partition_schema.end()) return std::nullopt;
  return found - table.partition_schema.begin();
}

Exprs data_columns_of(const ScanRequest& scan) {
  Exprs columns = scan.columns;
  std::erase_if(columns,
                [&](const ExprPtr& column) { return partition_index(*scan.table, column).has_value(); });
  return columns;
}

bool names_stored_column(const ExprPtr& expr) {
  return expr->is<Attribute>() || (expr->is_call("get_field") && names_stored_column(expr->children[0]));
}

class SplitsStream final : public BatchStream {
 public:
  SplitsStream(const ScanRequest& scan, std::span<const FileSplit> splits, const FileSystem& files,
               const Conf& conf, WorkProfile& profile, EvalContext& context)
      : scan_(scan),
        splits_(splits),
        files_(files),
        conf_(conf),
        profile_(profile),
        context_(context),
        failures_(scan.table->options, conf, ReadFailures::Purpose::Rows),
        data_columns_(data_columns_of(scan)),
        rows_wanted_(scan.limit) {
    for (const ExprPtr& filter : scan.filters) {
      if (is_pushable_filter(filter) && is_subset(references(filter), ids_of(data_columns_))) {
        pushed_.push_back(filter);
      }
    }
  }

  std::optional<Batch> next() override {
    while (reader_ || !splits_.empty()) {
      if (!reader_) open_next_split();
      std::optional<Batch> batch;
      if (reader_) failures_.attempt(path(), [&] { batch = reader_->next(); });
      if (batch) {
        if (rows_wanted_) *rows_wanted_ -= batch->rows;
        return with_partition_values(*batch);
      }
      reader_.reset();
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const std::string& path() const { return scan_.table->files[split_.file].path; }

  void open_next_split() {
    split_ = splits_.front();
    splits_ = splits_.subspan(1);
    context_.input_file = path_as_uri(path());
    const std::optional<FileContent> content = failures_.open(files_, path(), profile_);
    if (!content) return;
    failures_.attempt(path(), [&] {
      reader_ =
          find_format(scan_.table->format)
              .read({*scan_.table, split_, *content, conf_, profile_, data_columns_, pushed_, rows_wanted_});
    });
  }

  [[nodiscard]] Batch with_partition_values(const Batch& data) const {
    if (data_columns_.size() == scan_.columns.size()) return data;
    std::vector<Column> columns;
    columns.reserve(scan_.columns.size());
    auto stored = data.columns.begin();
    for (const ExprPtr& column : scan_.columns) {
      const std::optional<std::size_t> index = partition_index(*scan_.table, column);
      columns.push_back(index ? repeat(scan_.table->partition_values.columns[*index], split_.file, data.rows)
                              : *stored++);
    }
    return data.with_columns(std::move(columns));
  }

  const ScanRequest& scan_;
  std::span<const FileSplit> splits_;  // Those still to be opened.
  const FileSystem& files_;
  const Conf& conf_;
  WorkProfile& profile_;
  EvalContext& context_;
  ReadFailures failures_;
  Exprs data_columns_;
  Exprs pushed_;
  std::optional<std::int64_t> rows_wanted_;
  FileSplit split_;
  StreamPtr reader_;
};

}  // namespace

bool is_pushable_filter(const ExprPtr& condition) {
  const Call* call = condition->as<Call>();
  if (call == nullptr) return condition->is<Attribute>();
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, call->name);
  };
  const auto is_literal = [](const ExprPtr& expr) { return expr->is<Literal>(); };
  const Exprs& children = condition->children;
  if (is_one_of({"and", "or", "not"})) return std::ranges::all_of(children, is_pushable_filter);
  const bool compares = is_one_of({"=", "<=>", "<", "<=", ">", ">="});
  if (compares && is_literal(children[0])) return names_stored_column(children[1]);
  return (compares || is_one_of({"isnull", "isnotnull", "in", "startswith", "endswith", "contains"})) &&
         names_stored_column(children[0]) && std::all_of(children.begin() + 1, children.end(), is_literal);
}

void check_scan(const ScanRequest& scan, const Conf& conf) {
  if (scan.table->format != kCsvFormat.name && scan.table->format != kJsonFormat.name) return;
  const Exprs columns = data_columns_of(scan);
  if (columns.size() == 1 && name_of(columns[0]) == corrupt_column_name(scan.table->options, conf)) {
    fail_analysis(
        "UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN",
        "The feature is not supported: Queries from raw JSON/CSV/XML files are disallowed when the "
        "referenced columns only include the internal corrupt record column (named `_corrupt_record` "
        "by default). Cache or save the parsed results, and then send the same query.");
  }
}

StreamPtr read_splits(const ScanRequest& scan, std::span<const FileSplit> splits, const FileSystem& files,
                      const Conf& conf, WorkProfile& profile, EvalContext& context) {
  return std::make_unique<SplitsStream>(scan, splits, files, conf, profile, context);
}

}  // namespace firedrill
