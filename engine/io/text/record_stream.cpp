#include "engine/io/text/record_stream.hpp"

#include "engine/expr/evaluator.hpp"
#include "engine/expr/traverse.hpp"

namespace firedrill {
namespace {

class RecordStream final : public BatchStream {
 public:
  RecordStream(OpenSplit split, RecordSourcePtr records, std::unique_ptr<RecordParser> parser,
               std::string corrupt_column)
      : split_(std::move(split)),
        schema_(schema_of(split_.columns)),
        mode_(parse_mode(split_.table.options)),
        corrupt_column_(std::move(corrupt_column)),
        records_(std::move(records)),
        parser_(std::move(parser)) {
    for (const ExprPtr& column : split_.columns) {
      if (name_of(column) != corrupt_column_) parsed_columns_.push_back(column);
    }
    std::erase_if(split_.filters, [&](const ExprPtr& filter) {
      return !is_subset(references(filter), ids_of(parsed_columns_));
    });
    if (!split_.filters.empty()) filters_.emplace(split_.filters, split_.columns, context_);
  }

  std::optional<Batch> next() override {
    while (handed_on_ == pending_.rows) {
      if (error_) throw SparkError(*error_);
      if (!records_) return std::nullopt;
      parse_more();
    }
    const std::int64_t count = std::min(rows_wanted(), pending_.rows - handed_on_);
    Batch batch = pending_.slice(std::exchange(handed_on_, handed_on_ + count), count);
    split_.profile.read({}, batch.full_size_rows());
    if (split_.limit) *split_.limit -= count;
    return batch;
  }

 private:
  [[nodiscard]] std::int64_t rows_wanted() const {
    return split_.limit > 0 ? std::min(*split_.limit, kBatchRows) : kBatchRows;
  }

  void parse_more() {
    const std::int64_t wanted = rows_wanted();
    bool at_end = false;
    try {
      while (!at_end && parser_->size() < wanted) {
        const std::optional<std::string_view> record = records_->next();
        if (record) parser_->parse(*record);
        at_end = !record;
      }
    } catch (const SparkError& error) {
      error_ = error;
      parser_->drop_unfinished_row();
    }
    const ParsedRecords parsed = parser_->take();
    const std::int64_t weight = split_.content.weight;
    const Bytes bytes = records_->take_bytes_read() * weight;
    split_.profile.read(bytes, 0);
    split_.profile.compute(work::Operation::ParseText, parsed.rows.size() * weight, bytes);
    if (at_end) records_.reset();

    pending_ = {with_corrupt_column(parsed, schema_, corrupt_column_), parsed.rows.size(), {.each = weight}};
    handed_on_ = 0;
    if (filters_ || (mode_ != ParseMode::Permissive && !parsed.bad.empty())) select_rows(parsed.bad);
  }

  // Spark drops a row as soon as a filter fails, before it would report the row as malformed.
  void select_rows(const std::vector<BadRecord>& bad_records) {
    const std::vector<Column> verdicts = filters_ ? filters_->evaluate(pending_) : std::vector<Column>();
    Rows kept;
    auto next_bad = bad_records.begin();
    for (RowIndex row = 0; row < pending_.rows; ++row) {
      const BadRecord* bad = next_bad != bad_records.end() && next_bad->row == row ? &*next_bad++ : nullptr;
      bool passes = true;
      for (std::size_t index = 0; index < verdicts.size() && passes; ++index) {
        passes = (verdicts[index].is_valid(row) && verdicts[index].at<bool>(row)) ||
                 (bad != nullptr && is_undecided(split_.filters[index], *bad));
      }
      if (passes && bad != nullptr && mode_ == ParseMode::FailFast) {
        error_ = fail_fast_error(*bad);
        break;
      }
      if (passes && (bad == nullptr || mode_ == ParseMode::Permissive)) kept.push_back(row);
    }
    if (std::ssize(kept) < pending_.rows) pending_ = take(pending_, kept);
  }

  [[nodiscard]] bool is_undecided(const ExprPtr& filter, const BadRecord& record) const {
    return record.is_unreadable ||
           (record.field && references(filter).contains(id_of(parsed_columns_[*record.field])));
  }

  OpenSplit split_;
  Schema schema_;
  ParseMode mode_;
  std::string corrupt_column_;
  Exprs parsed_columns_;
  RecordSourcePtr records_;
  std::unique_ptr<RecordParser> parser_;
  EvalContext context_;
  std::optional<Evaluator> filters_;
  Batch pending_;
  std::int64_t handed_on_ = 0;
  std::optional<SparkError> error_;  // Raised after the pending rows.
};

}  // namespace

StreamPtr parse_records(OpenSplit split, RecordSourcePtr records, std::unique_ptr<RecordParser> parser,
                        std::string corrupt_column) {
  return std::make_unique<RecordStream>(std::move(split), std::move(records), std::move(parser),
                                        std::move(corrupt_column));
}

}  // namespace firedrill
