// Functions that look into JSON text without a schema. All give NULL for text that is malformed.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/functions/format/format_call.hpp"
#include "engine/functions/format/json_path.hpp"
#include "engine/functions/map_rows.hpp"
#include "engine/io/json/json_writer.hpp"

namespace firedrill::formats {
namespace {

constexpr JsonSyntax kHiveSyntax{.non_numeric_numbers = false, .control_characters = true};

// Runs `read(cursor)`, which tells whether it has appended a value. If not, the value is NULL.
template <class Read>
void append_from_json(std::string_view json, ColumnBuilder& values, Read read) {
  try {
    JsonCursor cursor(json, kHiveSyntax);
    if (!cursor.at_end() && read(cursor)) return;
  } catch (const JsonSyntaxError&) {
    values.truncate(values.size());
  }
  values.append_null();
}

// `read(cursor, values)` consumes and appends a value of that kind.
std::function<ExprPtr(CallSite&)> reader_of(JsonKind kind, const DataType& type,
                                            void (*read)(JsonCursor&, ColumnBuilder&)) {
  return [=](CallSite& site) {
    site.expect_count(1);
    expect_text(site, 0);
    const auto kernel = [=](const Arguments& args) {
      return build_rows(args, [&](ColumnBuilder& values, std::int64_t row) {
        append_from_json(args[0].text(row), values, [&](JsonCursor& cursor) {
          if (cursor.peek() != kind) return false;
          read(cursor, values);
          return true;
        });
      });
    };
    return site.scalar(type, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
  };
}

void count_elements(JsonCursor& cursor, ColumnBuilder& counts) {
  std::int32_t count = 0;
  cursor.for_each_element([&] {
    cursor.skip();
    ++count;
  });
  counts.append(count);
}

void list_keys(JsonCursor& cursor, ColumnBuilder& lists) {
  cursor.for_each_field([&](std::string_view name) {
    lists.child().append(name);
    cursor.skip();
  });
  lists.end_nested();
}

ExprPtr bind_get_json_object(CallSite& site) {
  site.expect_count(2);
  expect_text(site, 0);
  expect_text(site, 1);
  const auto kernel = [](const Arguments& args) {
    JsonPath path("");
    return build_rows(args, [&](ColumnBuilder& values, std::int64_t row) {
      if (path.text() != args[1].text(row)) path = JsonPath(args[1].text(row));
      append_from_json(args[0].text(row), values,
                       [&](JsonCursor& cursor) { return append_parsed(path.find(cursor), values); });
    });
  };
  return site.scalar(TypeKind::String, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
}

// The fields that the arguments after the first name. All are NULL unless that one is an object.
std::vector<std::optional<std::string>> tuple_of(const Arguments& args, std::int64_t row) {
  std::vector<std::optional<std::string>> values(args.size() - 1);
  try {
    JsonCursor cursor(args[0].is_valid(row) ? args[0].text(row) : "", kHiveSyntax);
    if (cursor.at_end() || cursor.peek() != JsonKind::Object) return values;
    std::vector<std::size_t> places;
    cursor.for_each_field([&](std::string_view name) {
      places.clear();
      for (std::size_t index = 1; index < args.size(); ++index) {
        if (args[index].is_valid(row) && args[index].text(row) == name) places.push_back(index - 1);
      }
      if (places.empty() || cursor.peek() == JsonKind::Null) return void(cursor.skip());
      std::string text;
      cursor.peek() == JsonKind::String ? void(text = cursor.read_string()) : copy_json(cursor, text);
      for (const std::size_t place : places) values[place] = text;
    });
  } catch (const JsonSyntaxError&) {
    std::ranges::fill(values, std::nullopt);
  }
  return values;
}

Column json_tuples(const Arguments& args) {
  ColumnBuilder lists(args.result_type, args.rows);
  ColumnBuilder& tuples = lists.child();
  for (std::int64_t row = 0; row < args.rows; ++row) {
    for (const auto& [index, value] : std::views::enumerate(tuple_of(args, row)))
      tuples.child(index).append(value);
    tuples.end_nested();
    lists.end_nested();
  }
  return lists.finish();
}

ExprPtr bind_json_tuple(CallSite& site) {
  site.expect_count(2, CallSite::kAny);
  Schema fields;
  for (std::size_t index = 0; index < site.size(); ++index) {
    if (!site.type(index).is(TypeKind::String)) {
      site.mismatch("NON_STRING_TYPE", "all arguments of the function `json_tuple` must be strings.");
    }
    if (index > 0) fields.push_back({fmt::format("c{}", index - 1), TypeKind::String});
  }
  const DataType tuple = DataType::struct_of(std::move(fields));
  CallSite rows = site;
  rows.name = "json_tuple_rows";
  rows.display = [](std::span<const std::string> texts) { return fmt::to_string(fmt::join(texts, ", ")); };
  const ExprPtr lists =
      rows.scalar(DataType::array(tuple, false), {.kernel = json_tuples, .nulls = Nulls::Never});
  return site.defined_as(make_expr({.node = GeneratorCall{site.name}, .children = {lists}, .type = tuple}));
}

}  // namespace

void add_json_lookups(FunctionRegistry& registry) {
  registry.add({"get_json_object", "col, path:lit", "What a path such as `$.a[0].b` finds in JSON text.",
                bind_get_json_object});
  registry.add({"json_tuple", "col, *fields:lit", "One row with the named fields of a JSON object, as text.",
                bind_json_tuple});
  registry.add({"json_array_length", "col", "The number of elements of a JSON array.",
                reader_of(JsonKind::Array, TypeKind::Integer, count_elements)});
  registry.add({"json_object_keys", "col", "The names of a JSON object's fields.",
                reader_of(JsonKind::Object, DataType::array(TypeKind::String), list_keys)});
}

}  // namespace firedrill::formats
