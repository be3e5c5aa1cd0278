#include "engine/io/json/json_writer.hpp"

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "engine/functions/cast/cast.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

std::size_t find_json_escape(std::string_view text) {
  return find_byte(text, 0, [](ByteBlock bytes) { return (bytes < ' ') | (bytes == '"') | (bytes == '\\'); });
}

void append_json_string(std::string_view text, TextBuffer& out) {
  std::string quoted;
  write_json_string(text, quoted);
  out += quoted;
}

void start_json_line(int depth, TextBuffer& out) { (out += '\n') += std::string(2UZ * depth, ' '); }

}  // namespace

void write_json_string(std::string_view text, std::string& out) {
  constexpr std::string_view kMeanings = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out += '"';
  while (true) {
    const std::size_t plain = find_json_escape(text);
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const std::size_t found = kMeanings.find(text[plain]);
    out += found == std::string_view::npos ? fmt::format("\\u{:04X}", static_cast<int>(text[plain]))
                                           : std::string{'\\', kLetters[found]};
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

void copy_json(JsonCursor& cursor, std::string& out) {
  bool is_first = true;
  const auto separate = [&] { out += std::exchange(is_first, false) ? "" : ","; };
  switch (cursor.peek()) {
    case JsonKind::Object:
      out += '{';
      cursor.for_each_field([&](std::string_view name) {
        separate();
        write_json_string(name, out);
        copy_json(cursor, out += ':');
      });
      out += '}';
      return;
    case JsonKind::Array:
      out += '[';
      cursor.for_each_element([&] {
        separate();
        copy_json(cursor, out);
      });
      out += ']';
      return;
    case JsonKind::String:
      return write_json_string(cursor.read_string(), out);
    case JsonKind::Number: {
      const JsonNumber number = cursor.read_number();
      if (number.is_integer) {
        out += number.text == "-0" ? "0" : number.text;
      } else if (const double value = number.as_double(); std::isfinite(value)) {
        out += double_text(value);
      } else {
        write_json_string(double_text(value), out);
      }
      return;
    }
    default:
      out += cursor.skip();
  }
}

JsonWriter::JsonWriter(const Options& options, const Conf& conf) : formats_(options, conf), conf_(conf) {
  const OptionReader reader(options);
  omit_nulls_ = reader.flag("ignoreNullFields", conf.flag("spark.sql.jsonGenerator.ignoreNullFields"));
  pretty_ = reader.flag("pretty", false);
  reader.refuse_unless("writeNonAsciiCharacterAsCodePoint", {"false"});
}

void JsonWriter::load(const Column& values) { root_ = spell(values); }

JsonWriter::Node JsonWriter::spell(const Column& values) {
  const DataType& type = values.type();
  Node node{.values = type.is_list() ? values.compacted() : values};
  if (type.is(TypeKind::Map)) {
    // A key is the text of the value that Spark holds for it, so a date is its number of days.
    Column keys = node.values.child(0);
    if (keys.type().is_nested()) not_supported("a map with nested keys in JSON");
    if (keys.type().is_datetime())
      keys = keys.with_type(keys.type().is(TypeKind::Date) ? TypeKind::Integer : TypeKind::Long);
    node.children = {spell(cast_column(keys, TypeKind::String, CastMode::Legacy, conf_)),
                     spell(node.values.child(1))};
  } else if (type.is_nested()) {
    for (const auto& [field, child] : std::views::zip(type.fields(), node.values.layout().children)) {
      node.children.push_back(spell(child.with_type(field.type)));
      write_json_string(field.name, node.names.emplace_back());
    }
  } else if (!type.is(TypeKind::Binary) && !type.is(TypeKind::Null)) {
    node.texts = formats_.texts(values);
    node.may_need_escapes = find_json_escape(all_bytes(node.texts)) < all_bytes(node.texts).size();
  }
  return node;
}

inline void JsonWriter::write_plain(const Node& node, std::int64_t row, TextBuffer& out) {
  const DataType& type = node.values.type();
  const std::string_view text = node.texts.text(row);
  if (type.is(TypeKind::Boolean) || (type.is_numeric() && is_ascii_digit(text.back()))) {
    out += text;
  } else if (node.may_need_escapes) {
    append_json_string(text, out);
  } else {
    ((out += '"') += text) += '"';
  }
}

void JsonWriter::write(const Node& node, std::int64_t row, int depth, TextBuffer& out) const {
  const DataType& type = node.values.type();
  if (node.values.is_null(row)) {
    out += "null";
  } else if (type.is(TypeKind::Array)) {
    write_array(node, row, depth, out);
  } else if (type.is_nested()) {
    write_object(node, row, depth, out);
  } else if (type.is(TypeKind::Binary)) {
    append_json_string(arrow::util::base64_encode(node.values.text(row)), out);
  } else {
    write_plain(node, row, out);
  }
}

void JsonWriter::write_array(const Node& node, std::int64_t row, int depth, TextBuffer& out) const {
  out += '[';
  for (std::int64_t at = node.values.begin(row); at < node.values.end(row); ++at) {
    if (at > node.values.begin(row)) out += ',';
    if (pretty_) out += ' ';
    write(node.children[0], at, depth, out);
  }
  out += pretty_ ? " ]" : "]";
}

void JsonWriter::write_object(const Node& node, std::int64_t row, int depth, TextBuffer& out) const {
  bool is_empty = true;
  const auto begin_entry = [&] {
    if (!std::exchange(is_empty, false)) out += ',';
    if (pretty_) start_json_line(depth + 1, out);
  };
  const auto end_entry = [&](const Node& value, std::int64_t at) {
    pretty_ ? out += " : " : out += ':';
    write(value, at, depth + 1, out);
  };
  out += '{';
  if (node.values.type().is(TypeKind::Map)) {
    for (std::int64_t at = node.values.begin(row); at < node.values.end(row); ++at) {
      begin_entry();
      write(node.children[0], at, depth, out);
      end_entry(node.children[1], at);
    }
  }
  for (std::size_t index = 0; index < node.names.size(); ++index) {
    const Node& field = node.children[index];
    if (omit_nulls_ && field.values.is_null(row)) continue;
    begin_entry();
    out += node.names[index];
    end_entry(field, row);
  }
  if (pretty_) is_empty ? void(out += ' ') : start_json_line(depth, out);
  out += '}';
}

}  // namespace firedrill
