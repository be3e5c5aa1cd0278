#include "lab/expect/json_columns.hpp"

#include <simdjson.h>

#include "engine/column/builder.hpp"

namespace firedrill::lab {
namespace {

using Element = simdjson::dom::element;

constexpr std::string_view kMillisecondSuffix = "_ms";

DataType json_type(Element specimen, bool as_intervals) {
  if (specimen.is_object()) {
    Schema fields;
    for (const auto [key, value] : simdjson::dom::object(specimen)) {
      fields.push_back({std::string(key), json_type(value, as_intervals)});
      if (!key.ends_with(kMillisecondSuffix)) continue;
      fields.push_back(
          {std::string(key.substr(0, key.size() - kMillisecondSuffix.size())), json_type(value, true)});
    }
    return DataType::struct_of(std::move(fields));
  }
  if (specimen.is_array()) {
    const simdjson::dom::array items(specimen);
    return DataType::array(items.size() == 0 ? TypeKind::String : json_type(*items.begin(), as_intervals));
  }
  if (specimen.is_int64()) return as_intervals ? TypeKind::DayTimeInterval : TypeKind::Long;
  if (specimen.is_double()) return TypeKind::Double;
  return specimen.is_bool() ? TypeKind::Boolean : TypeKind::String;
}

void append_json(ColumnBuilder& builder, Element value, const NextArray& next_array);

void append_items(ColumnBuilder& items, Element array, const NextArray& next_array) {
  if (array.is_array()) {
    for (const Element item : simdjson::dom::array(array)) append_json(items, item, next_array);
    return;
  }
  simdjson::dom::parser parser;
  next_array([&](std::string_view part) { append_items(items, parser.parse(part.data(), part.size()), {}); });
}

void append_json(ColumnBuilder& builder, Element value, const NextArray& next_array) {
  const DataType& type = builder.type();
  if (value.is_null()) {
    builder.append_null();
  } else if (type.is(TypeKind::Struct)) {
    std::size_t field = 0;
    for (const auto [key, member] : simdjson::dom::object(value)) {
      FD_CHECK(type.fields().at(field).name == key);
      append_json(builder.child(field++), member, next_array);
      if (key.ends_with(kMillisecondSuffix)) append_json(builder.child(field++), member, next_array);
    }
    builder.end_nested();
  } else if (type.is(TypeKind::Array)) {
    append_items(builder.child(), value, next_array);
    builder.end_nested();
  } else if (type.is(TypeKind::Boolean)) {
    builder.append(bool(value));
  } else if (type.is(TypeKind::Double)) {
    builder.append(double(value));
  } else if (type.is(TypeKind::String)) {
    value.is_string() ? builder.append(std::string_view(value)) : builder.append(simdjson::minify(value));
  } else {
    builder.append(std::int64_t(value) * (type.is(TypeKind::DayTimeInterval) ? 1000 : 1));
  }
}

}  // namespace

Column json_column(const std::string& document, const std::string& specimen, const NextArray& next_array) {
  simdjson::dom::parser parser;
  ColumnBuilder builder(json_type(parser.parse(specimen), false), 1);
  append_json(builder, parser.parse(document), next_array);
  return builder.finish();
}

}  // namespace firedrill::lab
