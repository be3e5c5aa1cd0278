#include <algorithm>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/expr/traverse.hpp"
#include "engine/functions/collection/lists.hpp"

namespace firedrill::lists {
namespace {

ExprPtr bind_named_struct(CallSite& site) {
  if (site.size() % 2 != 0) {
    fail_analysis(
        "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
        fmt::format("The `named_struct` requires 2n (n > 0) parameters but the actual number is {}.",
                    site.size()));
  }
  Schema fields;
  for (std::size_t at = 0; at < site.size(); at += 2) {
    if (!site.type(at).is(TypeKind::String) || !is_constant(site[at])) {
      site.mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
                    "Only foldable `STRING` expressions are allowed to appear at odd position.");
    }
    const Column name = evaluate_constant(site[at]);
    if (name.is_null(0)) site.mismatch("UNEXPECTED_NULL", "The field name must not be null.");
    const ExprPtr& value = site[at + 1];
    const auto* column = value->as<Attribute>();
    fields.push_back(
        {std::string(name.text(0)), value->type, value->nullable, column != nullptr ? column->metadata : ""});
  }
  const auto kernel = [](const Arguments& args) {
    std::vector<Column> values;
    for (std::size_t at = 1; at < args.size(); at += 2) values.push_back(args[at]);
    return Column::of_fields(args.result_type, std::move(values), args.rows);
  };
  return site.scalar(DataType::struct_of(std::move(fields)), {.kernel = kernel, .nulls = Nulls::Never});
}

// The analyzer names the fields of the calls that users write.
ExprPtr bind_struct(CallSite& site) {
  Exprs named;
  for (const ExprPtr& value : site.arguments) {
    const bool has_name = value->is<Attribute>() || value->is<Alias>();
    named.push_back(string_literal(has_name ? name_of(value) : fmt::format("col{}", named.size() / 2 + 1)));
    named.push_back(without_alias(value));
  }
  return site.defined_as(call("named_struct", std::move(named), site.conf));
}

// The field is given by its name or by its number.
ExprPtr bind_get_array_field(CallSite& site) {
  site.expect_count(2);
  site.coerce(0, TypeKind::Array);
  if (!site.type(0).element().is(TypeKind::Struct)) site.wrong_type(0, R"("ARRAY" of "STRUCT")");
  const Schema fields = site.type(0).element().fields();
  const Column which = site.constant(1);
  const auto is_it = [&](const Field& field) {
    if (which.type().is(TypeKind::String)) return site.conf.same_name(field.name, which.text(0));
    return which.type().is_integral() && &field - fields.data() == which.integer(0);
  };
  const auto field = std::ranges::find_if(fields, is_it);
  if (field == fields.end())
    fail_analysis("FIELD_NOT_FOUND", fmt::format("No such struct field in {}.", site.text()));
  const std::size_t index = field - fields.begin();
  site.arguments.pop_back();
  site.display = [name = field->name](std::span<const std::string> text) { return text[0] + "." + name; };
  return site.scalar(DataType::array(field->type, field->nullable || site.type(0).contains_null()),
                     {.kernel =
                          [index](const Arguments& args) {
                            return args[0].with_children(args.result_type, {args[0].child().child(index)});
                          },
                      .variant = std::to_string(index)});
}

}  // namespace

void add_structs(FunctionRegistry& registry) {
  registry.add(
      {"struct", "*cols", "A struct of the arguments, whose fields are named after them.", bind_struct});
  registry.add({"named_struct", "*cols", "A struct of alternating names and values.", bind_named_struct});
  registry.add({"get_array_field", kSqlOnly, "`array.field`: one field of each struct of an array.",
                bind_get_array_field});
}

}  // namespace firedrill::lists
