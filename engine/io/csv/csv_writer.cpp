#include "engine/io/csv/csv_writer.hpp"

#include "engine/functions/text_columns.hpp"

namespace firedrill {

CsvWriter::CsvWriter(CsvOptions options) : options_(std::move(options)) {
  for (const char letter : {'\n', '\r', options_.separator[0]})
    may_need_quotes_[static_cast<unsigned char>(letter)] = true;
  may_need_quotes_[static_cast<unsigned char>(options_.quote)] = options_.quote_if_quoted;
  if (options_.comment == '\0') options_.comment = '#';  // Spark's writer guards it even when none is set.
}

void CsvWriter::write_header(const Schema& schema, TextBuffer& out) const {
  for (std::size_t index = 0; index < schema.size(); ++index) {
    if (index > 0) out += options_.separator;
    write_value(schema[index].name, index == 0, out);
  }
}

void CsvWriter::load(std::span<const Column> columns) {
  texts_.clear();
  const auto is_special = [&](ByteBlock bytes) {
    return is_byte('\n')(bytes) | is_byte('\r')(bytes) | is_byte(options_.separator[0])(bytes) |
           is_byte(options_.quote)(bytes);
  };
  for (const Column& column : columns) {
    const Column texts = texts_of(column);
    const std::string_view bytes = all_bytes(texts);
    texts_.push_back({texts, options_.quote_all || find_byte(bytes, 0, is_special) < bytes.size()});
  }
}

// Only to_csv takes nested values. They look as in a cast to string, but a NULL inside is the null value.
Column CsvWriter::texts_of(const Column& values) {
  const DataType& type = values.type();
  if (!type.is_nested()) return options_.formats.texts(values);
  std::vector<Column> parts;
  for (const Column& child : values.layout().children) parts.push_back(texts_of(child));
  ColumnBuilder texts(TypeKind::String, values.size());
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) {
      texts.append_null();
      continue;
    }
    std::string text = type.is(TypeKind::Array) ? "[" : "{";
    bool is_first = true;
    const auto add = [&](std::string_view mark, const Column& part, std::int64_t at) {
      const std::string_view value = part.is_valid(at) ? part.text(at) : options_.null_value;
      if (!std::exchange(is_first, false))
        text.append(mark).append(part.is_null(at) && value.empty() ? "" : " ");
      text += value;
    };
    for (std::int64_t at = type.is_list() ? values.begin(row) : row;
         at < (type.is_list() ? values.end(row) : row + 1); ++at) {
      for (std::size_t index = 0; index < parts.size(); ++index) {
        add(type.is(TypeKind::Map) && index == 1 ? " ->" : ",", parts[index], at);
      }
    }
    texts.append(text + (type.is(TypeKind::Array) ? "]" : "}"));
  }
  return texts.finish();
}

void CsvWriter::write_row(std::int64_t row, TextBuffer& out) const {
  bool is_first = true;
  for (const auto& [values, may_need_quotes] : texts_) {
    if (!is_first) options_.separator.size() == 1 ? out += options_.separator[0] : out += options_.separator;
    if (values.is_valid(row)) {
      const std::string_view text = values.text(row);
      const bool stands_as_it_is = !may_need_quotes && !text.empty() && !is_csv_space(text.front()) &&
                                   !is_csv_space(text.back()) && text.front() != options_.comment;
      stands_as_it_is ? void(out += text) : write_value(text, is_first, out);
    } else if (!options_.null_value.empty()) {
      write_value(options_.null_value, is_first, out);
    } else if (options_.quote_all) {
      (out += options_.quote) += options_.quote;
    }
    is_first = false;
  }
}

bool CsvWriter::needs_quotes(std::string_view text, bool is_first) const {
  if (options_.quote_all || text[0] == options_.quote || (is_first && text[0] == options_.comment))
    return true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (may_need_quotes_[static_cast<unsigned char>(text[at])] &&
        (text[at] != options_.separator[0] || text.substr(at).starts_with(options_.separator))) {
      return true;
    }
  }
  return false;
}

void CsvWriter::write_value(std::string_view text, bool is_first, TextBuffer& out) const {
  while (options_.trim_leading && !text.empty() && is_csv_space(text.front())) text.remove_prefix(1);
  while (options_.trim_trailing && !text.empty() && is_csv_space(text.back())) text.remove_suffix(1);
  if (text.empty()) {
    out += options_.empty_value;
  } else if (!needs_quotes(text, is_first)) {
    out += text;
  } else {
    out += options_.quote;
    for (const char letter : text) {
      if (letter == options_.quote) {
        out += options_.escape;
      } else if (letter == options_.escape && options_.escape_of_escape != '\0') {
        out += options_.escape_of_escape;
      }
      letter == '\n' && !options_.line_separator.empty() ? out += options_.line_separator : out += letter;
    }
    out += options_.quote;
  }
}

}  // namespace firedrill
