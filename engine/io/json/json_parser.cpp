#include "engine/io/json/json_parser.hpp"

#include <arrow/result.h>
#include <arrow/util/base64.h>

#include "engine/io/json/json_writer.hpp"
#include "engine/io/text/java_numbers.hpp"

namespace firedrill {

bool has_only_string_keys(const DataType& type) {
  return (!type.is(TypeKind::Map) || type.key().is(TypeKind::String)) &&
         std::ranges::all_of(type.fields(), has_only_string_keys, &Field::type);
}

JsonParser::FieldFinder::FieldFinder(const DataType& type) {
  for (const Field& field : type.fields()) {
    by_name_[field.name] = children.size();
    children.emplace_back(field.type);
  }
}

std::optional<std::size_t> JsonParser::FieldFinder::find(std::string_view name, std::size_t ordinal) {
  if (ordinal >= last_order_.size()) last_order_.emplace_back();
  const auto found = by_name_.find(name);
  last_order_[ordinal].first = JsonCursor::is_plain_name(name) ? name : "";
  return last_order_[ordinal].second = found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

JsonParser::JsonParser(const DataType& row_type, const Options& options, const Conf& conf, Origin origin)
    : RecordParser(row_type),
      syntax_(JsonSyntax::of(options)),
      formats_(options, conf),
      origin_(origin),
      finder_(row_type) {
  OptionReader(options).refuse("singleVariantColumn");
}

void JsonParser::parse(std::string_view record) {
  const std::int64_t first = rows_.size();
  JsonCursor cursor(record, syntax_);
  failed_field_.reset();
  try {
    if (cursor.at_end()) return origin_ == Origin::Function ? add_null_row() : void();
    const Outcome outcome = read_record(cursor);
    if (outcome == Outcome::Failed) {
      rows_.truncate(first);
      add_unreadable(record, "it is not of the type " + rows_.type().sql_name());
    } else if (outcome == Outcome::Partial) {
      const std::string reason = failed_field_ ? unreadable_field(rows_.type().fields()[*failed_field_])
                                               : "a value is of the wrong type";
      for (std::int64_t row = first; row < rows_.size(); ++row) {
        bad_.push_back({row, std::string(record), reason, failed_field_});
      }
    }
  } catch (const JsonSyntaxError& error) {
    rows_.truncate(first);
    add_unreadable(record, error.what());
  }
}

void JsonParser::add_unreadable(std::string_view record, std::string reason) {
  bad_.push_back(
      {.row = rows_.size(), .text = std::string(record), .reason = std::move(reason), .is_unreadable = true});
  if (!rows_.type().is(TypeKind::Struct)) return rows_.append_null();
  for (std::size_t field = 0; field < finder_.children.size(); ++field) rows_.child(field).append_null();
  rows_.end_nested();
}

JsonParser::Outcome JsonParser::read_record(JsonCursor& cursor) {
  const JsonKind kind = cursor.peek();
  const DataType& type = rows_.type();
  if (kind == JsonKind::Null) return Outcome::Failed;
  if (kind == JsonKind::Array && origin_ == Origin::File) {
    Outcome worst = Outcome::Whole;
    cursor.for_each_element([&] {
      if (cursor.peek() == JsonKind::Null) worst = Outcome::Failed;
      worst = std::max(worst, read_value(cursor, finder_, rows_));
    });
    return worst;
  }
  if (kind == JsonKind::Object && type.is(TypeKind::Array) && type.element().is(TypeKind::Struct)) {
    const Outcome outcome = read_struct(cursor, finder_.children[0], rows_.child());
    rows_.end_nested();
    return outcome;
  }
  return read_value(cursor, finder_, rows_);
}

JsonParser::Outcome JsonParser::read_value(JsonCursor& cursor, FieldFinder& finder, ColumnBuilder& values) {
  const JsonKind kind = cursor.peek();
  const DataType& type = values.type();
  if (kind == JsonKind::Null || type.is(TypeKind::Null)) {
    cursor.skip();
    values.append_null();
    return Outcome::Whole;
  }
  if (!type.is_nested()) return read_plain(cursor, kind, values) ? Outcome::Whole : Outcome::Failed;
  if (kind != (type.is(TypeKind::Array) ? JsonKind::Array : JsonKind::Object)) {
    cursor.skip();
    return Outcome::Failed;
  }
  return type.is_list() ? read_list(cursor, finder, values) : read_struct(cursor, finder, values);
}

JsonParser::Outcome JsonParser::read_struct(JsonCursor& cursor, FieldFinder& finder, ColumnBuilder& values) {
  const std::int64_t row = values.size();
  Outcome outcome = Outcome::Whole;
  std::size_t ordinal = 0;
  const auto guess = [&] { return finder.last_name(ordinal); };
  cursor.for_each_field(guess, [&](std::string_view name, bool was_guessed) {
    const std::optional<std::size_t> field =
        was_guessed ? finder.last_field(ordinal) : finder.find(name, ordinal);
    ++ordinal;
    if (!field) return void(cursor.skip());
    ColumnBuilder& child = values.child(*field);
    if (child.size() > row) child.truncate(row);  // Of two fields with one name, the last counts.
    if (read_value(cursor, finder.children[*field], child) == Outcome::Whole) return;
    outcome = Outcome::Partial;
    if (&values == &rows_ && !failed_field_) failed_field_ = field;
  });
  for (std::size_t field = 0; field < finder.children.size(); ++field) {
    if (values.child(field).size() == row) values.child(field).append_null();
  }
  values.end_nested();
  return outcome;
}

// One element that fails takes the whole array or map with it.
JsonParser::Outcome JsonParser::read_list(JsonCursor& cursor, FieldFinder& finder, ColumnBuilder& values) {
  Outcome worst = Outcome::Whole;
  const auto read_child = [&](std::size_t index) {
    worst = std::max(worst, read_value(cursor, finder.children[index], values.child(index)));
  };
  if (values.type().is(TypeKind::Array)) {
    cursor.for_each_element([&] { read_child(0); });
  } else {
    cursor.for_each_field([&](std::string_view name) {
      values.child(0).append(name);
      read_child(1);
    });
  }
  worst == Outcome::Failed ? values.truncate(values.size()) : values.end_nested();
  return worst;
}

bool JsonParser::read_plain(JsonCursor& cursor, JsonKind kind, ColumnBuilder& values) {
  if (values.type().is(TypeKind::String)) {
    if (kind == JsonKind::String || origin_ == Origin::File) {
      values.append(kind == JsonKind::String ? cursor.read_string() : cursor.skip());
    } else {
      std::string text;
      copy_json(cursor, text);
      values.append(text);
    }
    return true;
  }
  if (kind == JsonKind::Number) return convert_number(cursor.read_number(), values);
  if (kind == JsonKind::String) return convert_string(cursor.read_string(), values);
  if (kind == JsonKind::Boolean && values.type().is(TypeKind::Boolean)) {
    values.append(cursor.read_boolean());
    return true;
  }
  cursor.skip();
  return false;
}

bool JsonParser::convert_number(JsonNumber number, ColumnBuilder& values) {
  const DataType& type = values.type();
  if (type.is_integral()) return append_integer(number.text, values);
  if (type.is(TypeKind::Double)) return append_parsed(std::optional(number.as_double()), values);
  if (type.is(TypeKind::Float)) {
    return append_parsed(java_floating<float>(number.text), values) || convert_string(number.text, values);
  }
  if (type.is(TypeKind::Decimal)) return append_parsed(java_decimal(number.text, type), values);
  const auto in_micros = [](std::int64_t seconds) { return seconds * kMicrosPerSecond; };
  return type.is(TypeKind::Timestamp) &&
         append_parsed(java_integer<std::int64_t>(number.text).transform(in_micros), values);
}

bool JsonParser::convert_string(std::string_view text, ColumnBuilder& values) {
  const DataType& type = values.type();
  if (type.is(TypeKind::Binary)) {
    const auto bytes = arrow::util::base64_decode(text);
    if (bytes.ok()) values.append(*bytes);
    return bytes.ok();
  }
  if (type.is_floating()) {
    const std::optional<double> value = syntax_.non_numeric_numbers ? non_numeric_number(text) : std::nullopt;
    if (type.is(TypeKind::Double)) return append_parsed(value, values);
    return append_parsed(value.transform([](double special) { return static_cast<float>(special); }), values);
  }
  if (type.is(TypeKind::Decimal)) return append_parsed(java_decimal(text, type), values);
  return !type.is_integral() && !type.is(TypeKind::Boolean) && formats_.append_temporal(text, values);
}

}  // namespace firedrill
