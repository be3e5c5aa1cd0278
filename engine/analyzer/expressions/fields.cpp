// Reads and replaces the parts of structs, arrays and maps.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"

namespace firedrill::analysis {
namespace {

std::size_t field_index(const DataType& type, const std::string& name, const Environment& env) {
  std::vector<std::size_t> found;
  std::vector<std::string> names;
  for (const Field& field : type.fields()) {
    if (env.same_name(field.name, name)) found.push_back(names.size());
    names.push_back(backquoted(field.name));
  }
  if (found.empty())
    fail_analysis("FIELD_NOT_FOUND",
                  fmt::format("No such struct field {} in {}.", backquoted(name), fmt::join(names, ", ")));
  if (found.size() > 1) {
    fail_analysis("AMBIGUOUS_REFERENCE_TO_FIELDS",
                  fmt::format("Ambiguous reference to the field {}. It appears {} times in the schema.",
                              backquoted(name), found.size()));
  }
  return found[0];
}

bool is_array_of_structs(const DataType& type) {
  return type.is(TypeKind::Array) && type.element().is(TypeKind::Struct);
}

// A struct as its fields' values. One that was just built gives them as they are: were each read out of it, a
// chain of withField would hold the first struct a factorial number of times.
struct StructParts {
  Exprs values;
  ExprPtr is_present;  // Null if the struct is never NULL.
};

StructParts parts_of(const ExprPtr& value, const Conf& conf) {
  const bool is_guarded = value->is_call("when") && value->children.size() == 2;
  const ExprPtr& built = is_guarded ? value->children[1] : value;
  const bool is_built = built->is_call("named_struct");
  StructParts parts;
  for (std::size_t index = 0; index < value->type.fields().size(); ++index)
    parts.values.push_back(is_built ? built->children[2 * index + 1] : get_field(value, index));
  if (value->nullable)
    parts.is_present = is_built && is_guarded ? value->children[0] : call("isnotnull", {value}, conf);
  return parts;
}

}  // namespace

ExprPtr extract_field(const ExprPtr& parent, const std::string& name, const Environment& env) {
  return extract_value(parent, string_literal(name), env);
}

ExprPtr extract_value(const ExprPtr& parent, const ExprPtr& key, const Environment& env) {
  const DataType& type = parent->type;
  if (key->is<Literal>() && key->type.is(TypeKind::String) && !key->nullable) {
    const std::string name(key->as<Literal>()->value.text(0));
    if (type.is(TypeKind::Struct)) {
      const std::size_t index = field_index(type, name, env);
      const ExprPtr field = get_field(parent, index);
      return type.fields()[index].name == name ? field : spelled(field, pretty_name(parent) + "." + name);
    }
    if (is_array_of_structs(type)) {
      const Field& field = type.element().fields()[field_index(type.element(), name, env)];
      return call("get_array_field", {parent, string_literal(field.name)}, env.conf);
    }
  }
  if (type.is_list()) return call("get_item", {parent, key}, env.conf);
  if (type.is(TypeKind::Struct)) {
    fail_analysis(
        "INVALID_EXTRACT_FIELD_TYPE",
        fmt::format("Field name should be a non-null string literal, but it's {}.", in_quotes(key)));
  }
  fail_analysis(
      "INVALID_EXTRACT_BASE_FIELD_TYPE",
      fmt::format("Can't extract a value from {}. Need a complex type [STRUCT, ARRAY, MAP] but got {}.",
                  in_quotes(parent), in_quotes(type)));
}

ExprPtr make_struct(const std::vector<std::string>& names, const Exprs& values, const Conf& conf) {
  Exprs arguments;
  for (std::size_t index = 0; index < names.size(); ++index) {
    arguments.push_back(string_literal(names[index]));
    arguments.push_back(values[index]);
  }
  return call("named_struct", std::move(arguments), conf);
}

ExprPtr null_where_null(const ExprPtr& original, const ExprPtr& rebuilt, const Conf& conf) {
  return original->nullable ? call("when", {call("isnotnull", {original}), rebuilt}, conf) : rebuilt;
}

ExprPtr update_field(const ExprPtr& parent, std::span<const std::string> path, const ExprPtr& value,
                     const Environment& env) {
  const std::string text = fmt::format("update_fields({}, {})", pretty_name(parent),
                                       value ? "WithField(" + pretty_name(value) + ")" : "dropfield()");
  if (!parent->type.is(TypeKind::Struct)) {
    fail_mismatch(
        "UNEXPECTED_INPUT_TYPE", text,
        fmt::format(R"(The first parameter requires the "STRUCT" type, however {} has the type {}.)",
                    in_quotes(parent), in_quotes(parent->type)));
  }
  const auto [before, is_present] = parts_of(parent, env.conf);
  const ExprPtr replacement = path.size() == 1 ? value
                                               : update_field(before[field_index(parent->type, path[0], env)],
                                                              path.subspan(1), value, env);
  std::vector<std::string> names;
  Exprs values;
  const auto add = [&](const std::string& name, const ExprPtr& field) {
    if (!field) return;
    names.push_back(name);
    values.push_back(field);
  };
  bool replaced = false;
  const Schema& fields = parent->type.fields();
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const bool matches = env.same_name(fields[index].name, path[0]);
    matches ? add(path[0], replacement) : add(fields[index].name, before[index]);
    replaced |= matches;
  }
  if (!replaced) add(path[0], replacement);
  if (values.empty()) fail_mismatch("CANNOT_DROP_ALL_FIELDS", text, "Cannot drop all fields in struct.");
  const ExprPtr rebuilt = make_struct(names, values, env.conf);
  return spelled(is_present ? call("when", {is_present, rebuilt}, env.conf) : rebuilt, text);
}

}  // namespace firedrill::analysis
