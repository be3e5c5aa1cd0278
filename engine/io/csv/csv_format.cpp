#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/io/csv/csv_inference.hpp"
#include "engine/io/csv/csv_parser.hpp"
#include "engine/io/csv/csv_writer.hpp"
#include "engine/io/text/record_stream.hpp"
#include "engine/io/text/text_output.hpp"

namespace firedrill {
namespace {

// A split's records, without blank lines and comments.
class CsvRecords final : public RecordSource {
 public:
  CsvRecords(const OpenSplit& split, CsvOptions options) : options_(std::move(options)) {
    if (!options_.multi_line) {
      source_ = read_lines(split, {options_.line_separator, options_.charset});
      return;
    }
    source_ = read_whole_file(split, options_.charset, /*drop_byte_order_mark=*/true);
    hold_with_short_line_ends(*source_->next());
  }

  std::optional<std::string_view> next() override {
    while (true) {
      const std::optional<std::string_view> record = options_.multi_line ? next_in_file() : source_->next();
      bytes_read_ += source_->take_bytes_read().count();
      if (!record || !(is_comment(*record) || is_blank(*record))) return record;
    }
  }

 private:
  [[nodiscard]] bool is_comment(std::string_view text) const {
    return options_.comment != '\0' && text.starts_with(options_.comment);
  }
  [[nodiscard]] bool is_blank(std::string_view text) const {
    return options_.multi_line ? text.empty() : std::ranges::all_of(text, is_csv_space);
  }

  // The first line end shows what all look like. Each becomes one character, inside quotes too.
  void hold_with_short_line_ends(std::string_view text) {
    std::string_view line_end = options_.line_separator;
    if (line_end.size() == 1) line_end_ = line_end[0];
    if (const std::size_t first = text.find_first_of("\r\n");
        line_end.empty() && first != std::string_view::npos) {
      line_end = text.substr(first, text.substr(first).starts_with("\r\n") ? 2 : 1);
    }
    if (line_end.empty() || line_end == std::string_view(&line_end_, 1)) {
      rest_ = text;
      return;
    }
    for (const auto line : std::views::split(text, line_end))
      shortened_.append(std::string_view(line)) += line_end_;
    shortened_.pop_back();
    rest_ = shortened_;
  }

  std::optional<std::string_view> next_in_file() {
    if (rest_.empty()) return std::nullopt;
    const std::string_view record =
        rest_.substr(0, is_comment(rest_) ? rest_.find(line_end_) : tokenizer_.measure(rest_, line_end_));
    rest_.remove_prefix(std::min(record.size() + 1, rest_.size()));
    return record;
  }

  CsvOptions options_;
  CsvTokenizer tokenizer_{options_};
  RecordSourcePtr source_;
  char line_end_ = '\n';
  std::string shortened_;
  std::string_view rest_;
};

void check_header(std::string_view header, const Schema& stored, const Schema& wanted,
                  const CsvOptions& options, const Conf& conf) {
  CsvTokenizer tokenizer(options);
  const std::span<const std::string_view> names = tokenizer.split(header);
  const bool pruned = options.prune_columns && wanted.size() < stored.size();
  bool conforms = pruned || names.size() == stored.size();
  for (const auto& [name, field] : std::views::zip(names, stored)) {
    if (pruned && !std::ranges::contains(wanted, field.name, &Field::name)) continue;
    conforms = conforms && conf.same_name(name, field.name);
  }
  if (conforms) return;
  fail(ErrorClass::IllegalArgument, "",
       fmt::format("CSV header does not conform to the schema.\n Header: {}\n Schema: {}",
                   fmt::join(names, ", "), fmt::join(stored | std::views::transform(&Field::name), ", ")));
}

StreamPtr read_csv(OpenSplit split) {
  const CsvOptions options(split.table.options, split.conf, CsvOptions::Use::Read);
  std::string corrupt_column = corrupt_column_name(split.table.options, split.conf);
  const Schema stored = without_corrupt_column(split.table.data_schema, corrupt_column);
  const Schema wanted = without_corrupt_column(schema_of(split.columns), corrupt_column);
  auto records = std::make_unique<CsvRecords>(split, options);
  if (options.header && split.split.start == 0) {
    const std::optional<std::string_view> header = records->next();
    if (header && !options.enforce_schema) check_header(*header, stored, wanted, options, split.conf);
  }
  return parse_records(std::move(split), std::move(records),
                       std::make_unique<CsvParser>(options, stored, wanted), std::move(corrupt_column));
}

std::optional<Schema> infer_csv_schema(const FileTable& table, Runtime& runtime) {
  if (table.files.empty()) return std::nullopt;
  const CsvOptions options(table.options, runtime.conf, CsvOptions::Use::Read);
  const auto open = [options](const OpenSplit& split) {
    return std::make_unique<CsvRecords>(split, options);
  };
  const std::optional<std::string> first = find_first_record(table, runtime, open);
  if (!first) return Schema();
  const Schema columns = csv_columns(*first, options, runtime.conf);
  if (!options.infer_schema) return columns;

  CsvTypeLearner all(options, columns);
  const auto make_learner = [options, columns, header = options.header ? first : std::nullopt] {
    return std::make_unique<CsvTypeLearner>(options, columns, header);
  };
  for (const DataType& learned : learn_types(table, runtime, open, make_learner)) all.merge(learned);
  return all.schema();
}

void check_csv_read(const Options& options, const Schema& schema, const Conf& conf) {
  const CsvOptions checked(options, conf, CsvOptions::Use::Read);
  without_corrupt_column(schema, corrupt_column_name(options, conf));
}

OutputFormat prepare_csv_write(const Schema& schema, const Options& given, const Conf& conf) {
  const CsvOptions options(given, conf, CsvOptions::Use::Write);
  const std::string line_end = options.line_separator.empty() ? "\n" : options.line_separator;
  CsvWriter writer(options);
  TextBuffer header;
  if (options.header) {
    writer.write_header(schema, header);
    header += line_end;
  }
  const auto write_lines = [writer, line_end](const Batch& rows, TextBuffer& lines) mutable {
    writer.load(rows.columns);
    for (std::int64_t row = 0; row < rows.rows; ++row) {
      const std::size_t before = lines.size();
      writer.write_row(row, lines);
      if (lines.size() > before) lines += line_end;  // A lone NULL leaves no line, as in Spark.
    }
  };
  const std::string extension = OptionReader(given).text("extension", "csv");
  if (extension.size() != 3 ||
      !std::ranges::all_of(extension, [](unsigned char c) { return std::isalpha(c) != 0; })) {
    fail(ErrorClass::IllegalArgument, "INVALID_PARAMETER_VALUE.EXTENSION",
         fmt::format("Invalid extension: {}. It must be exactly 3 letters.", backquoted(extension)));
  }
  return text_output("." + extension, given, options.charset, std::string(header.view()), write_lines);
}

}  // namespace

const FileFormat kCsvFormat{
    .name = "csv",
    .title = "CSV",
    .holds =
        [](const DataType& type) {
          return !type.is_nested() && !type.is(TypeKind::Null) && !type.is(TypeKind::CalendarInterval);
        },
    .check_read = check_csv_read,
    .infer_schema = infer_csv_schema,
    .read = read_csv,
    .prepare_write = prepare_csv_write,
};

}  // namespace firedrill
