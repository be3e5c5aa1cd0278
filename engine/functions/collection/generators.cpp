// Each generator is reduced to an array of structs, of which the Generate operator makes rows.
#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/collection/lists.hpp"

namespace firedrill::lists {
namespace {

ExprPtr generator_over(const CallSite& site, const ExprPtr& structs) {
  constexpr std::string_view kOuter = "_outer";
  const bool outer = site.name.ends_with(kOuter);
  const GeneratorCall node{.name = site.name.substr(0, site.name.size() - (outer ? kOuter.size() : 0)),
                           .outer = outer};
  const DataType& row = structs->type.element();
  return site.defined_as(make_expr({.node = node,
                                    .children = {structs},
                                    .type = structs->type.contains_null() ? row.as_nullable() : row}));
}

ExprPtr bind_explode(CallSite& site) {
  site.expect_count(1);
  if (!site.type(0).is_list()) site.wrong_type(0, R"(("ARRAY" or "MAP"))");
  const bool numbered = site.name.starts_with("pos");
  Schema columns = site.type(0).fields();
  columns[0].name = columns.size() == 1 ? "col" : "key";
  if (columns.size() == 2) columns[1].name = "value";
  if (numbered) columns.insert(columns.begin(), {"pos", TypeKind::Integer, false});
  const auto kernel = [numbered](const Arguments& args) {
    const Column list = args[0].compacted();
    std::vector<Column> fields = list.layout().children;
    if (numbered) fields.insert(fields.begin(), positions_of(list));
    return list.with_children(args.result_type, {Column::of_fields(args.result_type.element(),
                                                                   std::move(fields), list.child().size())});
  };
  const CallSite rows{.name = "rows_of",
                      .arguments = site.arguments,
                      .conf = site.conf,
                      .display = [](std::span<const std::string> text) { return text[0]; }};
  return generator_over(site, rows.scalar(DataType::array(DataType::struct_of(columns), false), kernel));
}

ExprPtr bind_inline(CallSite& site) {
  site.expect_count(1);
  if (!site.type(0).is(TypeKind::Array) || !site.type(0).element().is(TypeKind::Struct))
    site.wrong_type(0, "ARRAY<STRUCT>");
  return generator_over(site, site[0]);
}

ExprPtr bind_stack(CallSite& site) {
  site.expect_count(2, CallSite::kAny);
  if (!site.type(0).is(TypeKind::Integer)) site.wrong_type(0, "INT");
  const Column count = site.constant(0);
  const std::int64_t rows = count.is_valid(0) ? count.integer(0) : 0;
  if (rows < 1) site.mismatch("VALUE_OUT_OF_RANGE", "The `n` must be between (0, 2147483647].");
  if (rows > 100'000) not_supported("stack of more than 100,000 rows");
  const std::size_t width = (site.size() - 2) / rows + 1;
  std::vector<DataType> types(width);
  for (std::size_t at = 1; at < site.size(); ++at) {
    DataType& type = types[(at - 1) % width];
    if (type.is(TypeKind::Null)) type = site.type(at);
    if (site.type(at).is(TypeKind::Null) || same_type(type, site.type(at))) continue;
    site.mismatch("STACK_COLUMN_DIFF_TYPES",
                  fmt::format(R"(The data type of the column ({}) do not have the same type: "{}" <> "{}".)",
                              (at - 1) % width, type.sql_name(), site.type(at).sql_name()));
  }
  Exprs structs;
  for (std::size_t at = 1; std::ssize(structs) < rows;) {
    Exprs fields;
    for (std::size_t column = 0; column < width; ++column, ++at) {
      const bool given = at < site.size() && !site.type(at).is(TypeKind::Null);
      fields.push_back(string_literal(fmt::format("col{}", column)));
      fields.push_back(given ? site[at] : null_literal(types[column]));
    }
    structs.push_back(call("named_struct", std::move(fields), site.conf));
  }
  Expr generator = *generator_over(site, call("array", std::move(structs), site.conf));
  generator.type = generator.type.as_nullable();
  return make_expr(std::move(generator));
}

}  // namespace

void add_generators(FunctionRegistry& registry) {
  registry.add({"explode", "col", "A row for each element of an array or entry of a map.", bind_explode});
  registry.add({"explode_outer", "col", "As `explode`, but a row of NULLs if there is none.", bind_explode});
  registry.add({"posexplode", "col", "As `explode`, with each element's place.", bind_explode});
  registry.add(
      {"posexplode_outer", "col", "As `posexplode`, but a row of NULLs if there is none.", bind_explode});
  registry.add({"inline", "col", "A row for each struct of an array.", bind_inline});
  registry.add({"inline_outer", "col", "As `inline`, but a row of NULLs if there is none.", bind_inline});
  registry.add({"stack", "*cols", "The arguments after the first, dealt into that many rows.", bind_stack});
}

}  // namespace firedrill::lists
