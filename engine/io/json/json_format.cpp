#include "engine/io/json/json_inference.hpp"
#include "engine/io/json/json_parser.hpp"
#include "engine/io/json/json_writer.hpp"
#include "engine/io/text/record_stream.hpp"
#include "engine/io/text/text_output.hpp"

namespace firedrill {
namespace {

std::optional<Charset> json_charset(const Options& options) {
  return OptionReader(options).find("encoding", "charset").transform([](const std::string& name) {
    return find_charset(name, "JSONOptions");
  });
}

RecordSourcePtr open_json_records(const OpenSplit& split) {
  const Options& options = split.table.options;
  if (OptionReader(options).flag("multiLine", false)) {
    return read_whole_file(split, json_charset(options), /*drop_byte_order_mark=*/true);
  }
  return read_lines(split, {line_separator_option(options), json_charset(options), /*refuses_utf16=*/true});
}

StreamPtr read_json(OpenSplit split) {
  std::string corrupt_column = corrupt_column_name(split.table.options, split.conf);
  const DataType row_type =
      DataType::struct_of(without_corrupt_column(schema_of(split.columns), corrupt_column));
  auto parser =
      std::make_unique<JsonParser>(row_type, split.table.options, split.conf, JsonParser::Origin::File);
  RecordSourcePtr records = open_json_records(split);
  return parse_records(std::move(split), std::move(records), std::move(parser), std::move(corrupt_column));
}

std::optional<Schema> infer_json_schema(const FileTable& table, Runtime& runtime) {
  if (table.files.empty()) return std::nullopt;
  const JsonTypeLearner blank(table.options, runtime.conf);
  JsonTypeLearner all = blank;
  const auto make_learner = [blank] { return std::make_unique<JsonTypeLearner>(blank); };
  for (const DataType& learned : learn_types(table, runtime, open_json_records, make_learner))
    all.merge(learned);
  return all.finished(all.type()).value_or(DataType()).fields();
}

void check_json_read(const Options& options, const Schema& schema, const Conf& conf) {
  const DataType row_type =
      DataType::struct_of(without_corrupt_column(schema, corrupt_column_name(options, conf)));
  if (!has_only_string_keys(row_type)) not_supported("reading JSON into a map whose keys are not strings");
  const JsonParser checked(row_type, options, conf, JsonParser::Origin::File);
  json_charset(options);
  line_separator_option(options);
}

OutputFormat prepare_json_write(const Schema& schema, const Options& options, const Conf& conf) {
  const std::string separator = line_separator_option(options);
  const auto write_lines = [writer = JsonWriter(options, conf), type = DataType::struct_of(schema),
                            line_end = separator.empty() ? "\n" : separator](const Batch& rows,
                                                                             TextBuffer& lines) mutable {
    writer.load(Column::of_fields(type, rows.columns, rows.rows));
    for (std::int64_t row = 0; row < rows.rows; ++row) {
      writer.write_row(row, lines);
      lines += line_end;
    }
  };
  return text_output(".json", options, json_charset(options).value_or(Charset::Utf8), "", write_lines);
}

}  // namespace

const FileFormat kJsonFormat{
    .name = "json",
    .title = "JSON",
    .holds = [](const DataType& type) { return !type.contains(TypeKind::CalendarInterval); },
    .check_read = check_json_read,
    .infer_schema = infer_json_schema,
    .read = read_json,
    .prepare_write = prepare_json_write,
};

}  // namespace firedrill
