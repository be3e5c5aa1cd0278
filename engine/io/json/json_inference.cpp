#include "engine/io/json/json_inference.hpp"

#include <bitset>

#include "engine/base/text.hpp"
#include "engine/functions/cast/rules.hpp"
#include "engine/io/text/java_numbers.hpp"

namespace firedrill {
namespace {

// The first field of that name, if there is one; else any other, or the end.
Schema::const_iterator find_sorted_field(const Schema& fields, std::string_view name) {
  constexpr std::size_t kFewFields = 24;  // Among which lengths alone rule out most.
  if (fields.size() <= kFewFields)
    return std::ranges::find_if(fields, [&](const Field& known) { return same_text(known.name, name); });
  return std::ranges::lower_bound(fields, name, {},
                                  [](const Field& known) -> std::string_view { return known.name; });
}

bool differ_only_in_case(const Field& a, const Field& b) {
  return equals_ignoring_case(a.name, b.name) && tightest_type(a.type, b.type, /*ansi=*/false).has_value();
}

}  // namespace

DataType JsonTypeLearner::wider(const DataType& a, const DataType& b) const {
  if (b.is(TypeKind::Null) || a == b) return a;
  if (a.is(TypeKind::Null)) return b;
  if (a.is_numeric() && b.is_numeric()) return wider_inferred_number(a, b);
  if (a.kind() != b.kind()) return TypeKind::String;
  if (a.is(TypeKind::Array)) return DataType::array(wider(a.element(), b.element()));
  // Spark takes such structs for one type. In any others, "id" and "ID" are two fields, which it then
  // refuses.
  const bool are_twins = !case_sensitive_ && std::ranges::equal(a.fields(), b.fields(), differ_only_in_case);
  Schema fields;
  auto other = b.fields().begin();
  for (const Field& field : a.fields()) {
    while (!are_twins && other != b.fields().end() && other->name < field.name) fields.push_back(*other++);
    const bool in_both = are_twins || (other != b.fields().end() && other->name == field.name);
    fields.push_back({field.name, in_both ? wider(field.type, (other++)->type) : field.type});
  }
  fields.insert(fields.end(), other, b.fields().end());
  return DataType::struct_of(std::move(fields));
}

JsonTypeLearner::JsonTypeLearner(const Options& options, const Conf& conf)
    : syntax_(JsonSyntax::of(options)),
      formats_(options, conf),
      mode_(parse_mode(options)),
      corrupt_column_(corrupt_column_name(options, conf)),
      case_sensitive_(conf.case_sensitive()) {
  const OptionReader reader(options);
  primitives_as_string_ = reader.flag("primitivesAsString", false);
  prefers_decimal_ = reader.flag("prefersDecimal", false);
  infer_timestamp_ = reader.flag("inferTimestamp", false);
  drop_all_null_ = reader.flag("dropFieldIfAllNull", false);
}

void JsonTypeLearner::learn(std::string_view record) {
  try {
    // Most records add nothing, and finding that out builds no type.
    if (JsonCursor cursor(record, syntax_); cursor.at_end() || fits(cursor, type_)) return;
    DataType type = type_of(record);
    while (type.is(TypeKind::Array)) type = DataType(type.element());
    if (type.is(TypeKind::Struct) || type.is(TypeKind::Null)) return merge(type);
    learn_malformed(record, "it is no object");
  } catch (const JsonSyntaxError& error) {
    learn_malformed(record, error.what());
  }
}

void JsonTypeLearner::learn_malformed(std::string_view record, std::string reason) {
  if (mode_ == ParseMode::FailFast)
    throw fail_fast_error({.text = std::string(record), .reason = std::move(reason)});
  if (mode_ == ParseMode::Permissive) merge(DataType::struct_of({{corrupt_column_, TypeKind::String}}));
}

void JsonTypeLearner::merge(const DataType& learned) { type_ = wider(type_, learned); }

DataType JsonTypeLearner::type_of(std::string_view json) {
  JsonCursor cursor(json, syntax_);
  return cursor.at_end() ? TypeKind::Null : read_type(cursor);
}

DataType JsonTypeLearner::read_type(JsonCursor& cursor) {
  const JsonKind kind = cursor.peek();
  if (kind == JsonKind::Array) {
    DataType element;
    cursor.for_each_element([&] { element = wider(element, read_type(cursor)); });
    return DataType::array(element);
  }
  if (kind != JsonKind::Object) return read_plain_type(cursor, kind);
  Schema fields;
  cursor.for_each_field(
      [&](std::string_view name) { fields.push_back({std::string(name), read_type(cursor)}); });
  std::ranges::stable_sort(fields, {}, &Field::name);
  return DataType::struct_of(std::move(fields));
}

DataType JsonTypeLearner::read_plain_type(JsonCursor& cursor, JsonKind kind) {
  using enum TypeKind;
  if (kind == JsonKind::String) {
    const std::string_view text = cursor.read_string();
    if (text.empty()) return Null;
    if (const auto decimal = prefers_decimal_ ? exact_decimal_type(text) : std::nullopt) return *decimal;
    return infer_timestamp_ && formats_.is_timestamp(text) ? Timestamp : String;
  }
  if (kind == JsonKind::Number && !primitives_as_string_) {
    const JsonNumber number = cursor.read_number();
    if (number.is_integer && java_integer<std::int64_t>(number.text)) return Long;
    return number.is_integer || prefers_decimal_ ? exact_decimal_type(number.text).value_or(Double) : Double;
  }
  cursor.skip();
  return kind == JsonKind::Null ? Null : primitives_as_string_ ? String : Boolean;
}

bool JsonTypeLearner::fits(JsonCursor& cursor, const DataType& type) {
  const JsonKind kind = cursor.peek();
  bool all_fit = true;
  if (kind == JsonKind::Object && type.is(TypeKind::Struct)) {
    const Schema& fields = type.fields();
    std::bitset<512> seen;  // A name that comes twice makes two fields.
    cursor.for_each_field([&](std::string_view name) {
      const auto field = find_sorted_field(fields, name);
      const std::size_t bit = (field - fields.begin()) % seen.size();
      const bool is_known = field != fields.end() && same_text(field->name, name) && !seen[bit];
      is_known ? void(seen.set(bit)) : void(cursor.skip());
      all_fit = is_known && fits(cursor, field->type) && all_fit;
    });
  } else if (kind == JsonKind::Array && type.is(TypeKind::Array)) {
    cursor.for_each_element([&] { all_fit = fits(cursor, type.element()) && all_fit; });
  } else if (kind == JsonKind::Object || kind == JsonKind::Array || type.is(TypeKind::String)) {
    cursor.skip();
    all_fit = type.is(TypeKind::String);
  } else {
    const DataType found = read_plain_type(cursor, kind);
    all_fit = (found.is(type.kind()) && !found.is(TypeKind::Decimal)) || wider(type, found) == type;
  }
  return all_fit;
}

std::optional<DataType> JsonTypeLearner::finished(const DataType& type) const {
  if (type.is(TypeKind::Null))
    return drop_all_null_ ? std::nullopt : std::optional<DataType>(TypeKind::String);
  if (type.is(TypeKind::Array)) {
    return finished(type.element()).transform([](const DataType& element) {
      return DataType::array(element);
    });
  }
  if (!type.is(TypeKind::Struct)) return type;
  Schema fields;
  for (const Field& field : type.fields()) {
    const std::optional<DataType> kept = field.name.empty() ? std::nullopt : finished(field.type);
    if (kept) fields.push_back({field.name, *kept});
  }
  return fields.empty() ? std::nullopt : std::optional(DataType::struct_of(std::move(fields)));
}

}  // namespace firedrill
