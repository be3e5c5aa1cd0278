#include <fmt/format.h>

#include "engine/io/text/record_stream.hpp"
#include "engine/io/text/text_output.hpp"

namespace firedrill {
namespace {

class LineKeeper final : public RecordParser {
 public:
  using RecordParser::RecordParser;
  void parse(std::string_view record) override {
    if (!rows_.type().fields().empty()) rows_.child().append(record);
    rows_.end_nested();
  }
};

void check_one_column(const Schema& schema) {
  if (schema.size() <= 1) return;
  fail_analysis(
      "_LEGACY_ERROR_TEMP_1290",
      fmt::format("Text data source supports only a single column, and you have {} columns.", schema.size()));
}

void check_text_read(const Options& options, const Schema& schema, const Conf& /*conf*/) {
  check_one_column(schema);
  line_separator_option(options);
}

StreamPtr read_text(OpenSplit split) {
  const Options& options = split.table.options;
  RecordSourcePtr records = OptionReader(options).flag("wholetext", false)
                                ? read_whole_file(split, std::nullopt, /*drop_byte_order_mark=*/false)
                                : read_lines(split, {.separator = line_separator_option(options)});
  auto parser = std::make_unique<LineKeeper>(DataType::struct_of(schema_of(split.columns)));
  split.filters.clear();
  return parse_records(std::move(split), std::move(records), std::move(parser), "");
}

OutputFormat prepare_text_write(const Schema& schema, const Options& options, const Conf& /*conf*/) {
  check_one_column(schema);
  const std::string separator = line_separator_option(options);
  const auto write_lines = [end = separator.empty() ? "\n" : separator](const Batch& rows,
                                                                        TextBuffer& lines) {
    for (std::int64_t row = 0; row < rows.rows; ++row) {
      if (rows.columns[0].is_valid(row)) lines += rows.columns[0].text(row);
      lines += end;
    }
  };
  return text_output(".txt", options, Charset::Utf8, "", write_lines);
}

}  // namespace

const FileFormat kTextFormat{
    .name = "text",
    .title = "Text",
    .holds = [](const DataType& type) { return type.is(TypeKind::String); },
    .check_read = check_text_read,
    .infer_schema = [](const FileTable& /*table*/,
                       Runtime& /*runtime*/) { return std::optional(Schema{{"value", TypeKind::String}}); },
    .read = read_text,
    .prepare_write = prepare_text_write,
};

}  // namespace firedrill
