#include "engine/functions/aggregate/binding.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"

namespace firedrill::aggregates {
namespace {

class DefinedFunction final : public AggregateFunction {
 public:
  explicit DefinedFunction(Definition definition) : start_(std::move(definition.start)) {
    buffer_schema = std::move(definition.buffers);
    keeps_objects = definition.keeps_objects;
    spark_buffer_schema = keeps_objects ? Schema{{"buf", Binary}} : buffer_schema;
    order_matters = definition.order_matters;
    growth = definition.growth;
    variant = std::move(definition.variant);
  }

  [[nodiscard]] std::unique_ptr<Accumulator> start() const override { return start_(); }

 private:
  decltype(Definition::start) start_;
};

}  // namespace

ExprPtr bind_aggregate(const CallSite& site, Definition definition) {
  refuse_within_group(site);
  if (site.ignore_nulls.value_or(false)) {
    fail_analysis("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                  fmt::format("Invalid SQL syntax: The function {} does not support IGNORE NULLS.",
                              backquoted(site.name)));
  }
  Expr call{.children = site.arguments,
            .type = definition.result,
            .nullable = definition.nullable,
            .origin = site.origin};
  if (!definition.spelling.empty()) call.spelling = [text = definition.spelling] { return text; };
  call.node =
      AggregateCall{site.name, std::make_shared<DefinedFunction>(std::move(definition)), site.distinct};
  return make_expr(std::move(call));
}

void refuse_within_group(const CallSite& site) {
  if (site.within_group.empty()) return;
  fail_analysis(
      "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
      fmt::format("Invalid SQL syntax: The function {} does not support WITHIN GROUP (ORDER BY ...).",
                  backquoted(site.name)));
}

void coerce_to_quantity(CallSite& site, std::size_t index) {
  const DataType type = site.type(index);
  if (type.is_numeric() || type.is_ansi_interval()) return;
  if (!type.is(String) && !type.is(Null)) site.wrong_type(index, R"("NUMERIC" or "ANSI INTERVAL")");
  site.coerce(index, Double);
}

void require_ordering(const CallSite& site, std::size_t index) {
  if (site.type(index).is_orderable()) return;
  site.mismatch("INVALID_ORDERING_TYPE", fmt::format(R"(The {} does not support ordering on type "{}".)",
                                                     backquoted(site.name), site.type(index).sql_name()));
}

bool take_ignore_nulls(CallSite& site, std::size_t index) {
  bool ignore = false;
  if (site.size() > index) {
    site.coerce(index, Boolean);
    ignore = !true_rows(site.constant(index)).empty();
    site.arguments.resize(index);
  }
  return std::exchange(site.ignore_nulls, std::nullopt).value_or(false) || ignore;
}

Column to_doubles(const Column& column) {
  if (column.type().is(Double)) return column;
  return with_value_type(column.type(), [&]<class T>(T) -> Column {
    if constexpr (std::is_constructible_v<double, T>) {
      const T* values = column.data<T>();
      return generate_column<double>(Double, column.size(),
                                     [=](std::int64_t row) { return static_cast<double>(values[row]); })
          .with_nulls_of(column);
    } else {
      invariant_broken("a column of numbers");
    }
  });
}

}  // namespace firedrill::aggregates

namespace firedrill {

void add_aggregate_functions(FunctionRegistry& registry) {
  using namespace aggregates;
  registry.begin_family("Aggregates");
  add_sums(registry);
  add_extremes(registry);
  add_collections(registry);
  add_approximate_count(registry);
  registry.begin_family("Statistical aggregates");
  add_statistics(registry);
  add_percentiles(registry);
  add_approximate_percentile(registry);
  registry.begin_family("Window functions");
  add_window_functions(registry);
  registry.begin_family("Row hashes");
  add_hashes(registry);
}

}  // namespace firedrill
