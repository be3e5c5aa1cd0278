// Counts, sums and averages.
#include <cmath>

#include <fmt/format.h>

#include "engine/functions/aggregate/fold.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/rows/words.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::aggregates {
namespace {

struct Count {
  using State = std::int64_t;
  bool only_true = false;

  static bool any_order() { return true; }
  static bool joins(const Batch& /*arguments*/) { return true; }
  static void join(State& count, State later) { count += later; }
  [[nodiscard]] auto adder(const Batch& arguments) const {
    const Column values = where_all_valid(arguments, 0);
    return
        [values, flags = only_true ? values.data<std::uint8_t>() : nullptr](State& count, std::int64_t row) {
          count += static_cast<int>(values.is_valid(row) && (flags == nullptr || flags[row] != 0));
        };
  }
  static auto merger(const Batch& buffers) {
    return
        [counts = buffers.columns[0].data<State>()](State& count, std::int64_t row) { count += counts[row]; };
  }
  static std::vector<Column> buffers(std::span<State> counts) { return {results(counts)}; }
  static Column results(std::span<State> counts) {
    return generate_column<State>(Long, std::ssize(counts), [&](std::int64_t row) { return counts[row]; });
  }
};

enum class Overflow { Wraps, Raises, GivesNull };
enum class SecondBuffer { None, IsEmpty, Count };

// T is int64_t, double, or Int128 for decimals.
template <class T>
struct Sum {
  struct State {
    T sum{};
    std::int64_t count : 63 = 0;
    bool overflowed : 1 = false;
  };
  DataType sum_type;
  SecondBuffer second = SecondBuffer::None;
  Overflow overflow = Overflow::GivesNull;
  std::size_t argument = 0;
  std::function<Column(std::span<State>)> results;

  [[nodiscard]] bool any_order() const { return !std::is_floating_point_v<T>; }

  static void add(State& state, T value, Overflow overflow) {
    if constexpr (std::is_floating_point_v<T>) {
      state.sum += value;
    } else if (__builtin_add_overflow(state.sum, value, &state.sum)) [[unlikely]] {
      if (overflow == Overflow::Raises) fail_overflow("long overflow", "try_add");
      state.overflowed = overflow == Overflow::GivesNull;
    }
  }

  static Column as_terms(const Column& column) {
    if constexpr (std::is_same_v<T, Int128>) return column;
    return std::is_floating_point_v<T> ? to_doubles(column) : to_words(column);
  }

  // Only where no order of adding can round or overflow.
  [[nodiscard]] bool joins(const Batch& arguments) const {
    const Column terms = as_terms(arguments.columns[argument]);
    double total = 0;
    for (std::int64_t row = 0; row < terms.size(); ++row) {
      const double size = terms.is_valid(row) ? std::abs(static_cast<double>(terms.at<T>(row))) : 0;
      if (!(size < 0x1p62) || static_cast<double>(static_cast<std::int64_t>(size)) != size) return false;
      total += size;
    }
    return total < (std::is_floating_point_v<T> ? 0x1p52 : 0x1p62);
  }
  static void join(State& state, const State& later) {
    state.sum += later.sum;
    state.count += later.count;
  }

  [[nodiscard]] auto adder(const Batch& arguments) const {
    return [terms = as_terms(where_all_valid(arguments, argument)), mode = overflow](State& state,
                                                                                     std::int64_t row) {
      if (terms.is_null(row)) return;
      add(state, terms.template at<T>(row), mode);
      ++state.count;
    };
  }

  [[nodiscard]] auto merger(const Batch& buffers) const {
    return [this, sums = as_terms(buffers.columns[0]), &other = buffers.columns.back()](State& state,
                                                                                        std::int64_t row) {
      const std::int64_t count = second == SecondBuffer::Count     ? other.at<std::int64_t>(row)
                                 : second == SecondBuffer::IsEmpty ? static_cast<int>(!other.at<bool>(row))
                                                                   : static_cast<int>(sums.is_valid(row));
      state.count += count;
      if (sums.is_valid(row)) {
        add(state, sums.template at<T>(row), overflow);
      } else if (count > 0) {
        state.overflowed = true;
      }
    };
  }

  [[nodiscard]] Schema buffer_schema() const {
    Schema schema{{"sum", sum_type}};
    if (second == SecondBuffer::IsEmpty) schema.push_back({"isEmpty", Boolean, false});
    if (second == SecondBuffer::Count) schema.push_back({"count", Long});
    return schema;
  }

  // NULL after an overflow and, unless another buffer tells the two apart, for no rows.
  [[nodiscard]] std::vector<Column> buffers(std::span<State> states) const {
    std::vector<Column> columns{column_of<T>(sum_type, states, [&](const State& state) {
      bool is_null = state.overflowed || (state.count == 0 && second == SecondBuffer::None);
      if constexpr (std::is_same_v<T, Int128>) is_null |= !fits_precision(state.sum, sum_type.precision());
      return is_null ? std::nullopt : std::optional(state.sum);
    })};
    if (second == SecondBuffer::IsEmpty) {
      columns.push_back(
          column_of<bool>(Boolean, states, [](const State& state) { return state.count == 0; }));
    } else if (second == SecondBuffer::Count) {
      columns.push_back(column_of<std::int64_t>(
          Long, states, [](const State& state) -> std::int64_t { return state.count; }));
    }
    return columns;
  }
};

// What is asked for.
struct Total {
  bool is_average = false;
  bool is_try = false;
  std::size_t argument = 0;
};

// `finish(state)` gives the result of a group that has rows.
template <class Out, class T, class Finish>
Definition define_sum(Sum<T> sum, const Total& total, const DataType& result, Finish finish) {
  using State = Sum<T>::State;
  sum.argument = total.argument;
  if (total.is_average) sum.second = SecondBuffer::Count;
  sum.results = [=](std::span<State> states) {
    const DataType held = std::is_same_v<Out, std::int64_t> ? DataType(Long) : result;
    const Column values = column_of<Out>(held, states, [&](const State& state) -> std::optional<Out> {
      if (state.count == 0) return std::nullopt;
      return finish(state);
    });
    return held == result ? values : from_words(values, result);
  };
  return {.result = result,
          .buffers = sum.buffer_schema(),
          .start = folding(sum),
          .order_matters = !sum.any_order()};
}

Definition define_double_total(const Total& total) {
  return define_sum<double>(Sum<double>{Double}, total, Double, [=](const auto& state) {
    return total.is_average ? state.sum / static_cast<double>(state.count) : state.sum;
  });
}

// Of integers and intervals.
Definition define_long_total(const DataType& type, const Total& total, bool ansi) {
  const Overflow overflow = total.is_try                      ? Overflow::GivesNull
                            : ansi || type.is_ansi_interval() ? Overflow::Raises
                                                              : Overflow::Wraps;
  const Sum<std::int64_t> sum{Long, total.is_try ? SecondBuffer::IsEmpty : SecondBuffer::None, overflow};
  return define_sum<std::int64_t>(sum, total, type, [=](const auto& state) -> std::optional<std::int64_t> {
    const bool fits =
        !state.overflowed && (!type.is(YearMonthInterval) || std::in_range<std::int32_t>(state.sum));
    if (!fits && !total.is_try) fail_overflow("integer overflow", "try_add");
    if (!fits) return std::nullopt;
    return total.is_average ? divide_rounding<std::int64_t>(state.sum, state.count, Rounding::HalfUp)
                            : state.sum;
  });
}

// Spark adds up short decimals as longs, and averages them as doubles.
Definition define_decimal_total(const DataType& type, const Total& total, bool ansi) {
  const int scale = type.scale();
  const DataType sum_type = bounded_decimal(type.precision() + 10, scale);
  const DataType result = total.is_average ? bounded_decimal(type.precision() + 4, scale + 4) : sum_type;
  if (total.is_average && result.precision() <= 15) {
    return define_sum<Int128>(Sum<double>{Double}, total, result, [=](const auto& state) {
      return decimal_from_double(
          state.sum / static_cast<double>(state.count) / static_cast<double>(kPowersOfTen[scale]), result);
    });
  }
  if (!total.is_average && fits_word(result)) {
    return define_sum<std::int64_t>(Sum<std::int64_t>{Long}, total, result,
                                    [](const auto& state) { return state.sum; });
  }
  const bool raises = ansi && !total.is_try;
  return define_sum<Int128>(
      Sum<Int128>{sum_type, SecondBuffer::IsEmpty}, total, result, [=](const auto& state) {
        if (state.overflowed && raises)
          fail_overflow("Overflow in sum of decimals", total.is_average ? "try_avg" : "try_sum");
        const std::optional<Int128> value = state.overflowed ? std::nullopt
                                            : total.is_average
                                                ? divide_decimals(state.sum, scale, state.count, 0, result)
                                                : rescale_decimal(state.sum, scale, result);
        if (!value && raises)
          fail_decimal_range(decimal_text(total.is_average ? state.sum / state.count : state.sum, scale),
                             result);
        return value;
      });
}

ExprPtr bind_total(CallSite& site, const Total& total) {
  coerce_to_quantity(site, total.argument);
  const DataType type = site.type(total.argument);
  const bool ansi = site.conf.ansi();
  Definition definition;
  if (type.is(Decimal)) {
    definition = define_decimal_total(type, total, ansi);
  } else if (type.is_ansi_interval()) {
    definition = define_long_total(total.is_average ? type.kind() : type, total, ansi);
  } else if (type.is_integral() && !total.is_average) {
    definition = define_long_total(Long, total, ansi);
  } else {
    definition = define_double_total(total);
  }
  definition.variant = ansi ? "ansi" : "";
  return bind_aggregate(site, std::move(definition));
}

Binder total_of(Total total, std::size_t arguments = 1) {
  return [=](CallSite& site) {
    site.expect_count(arguments);
    return bind_total(site, total);
  };
}

ExprPtr bind_count(const CallSite& site, bool only_true = false) {
  return bind_aggregate(site, {.result = Long,
                               .nullable = false,
                               .buffers = {{"count", Long, false}},
                               .start = folding(Count{only_true})});
}

}  // namespace

void add_sums(FunctionRegistry& registry) {
  registry.add({"count", "col", "The number of rows in which no argument is NULL.", [](CallSite& site) {
                  site.expect_count(1, CallSite::kAny);
                  return bind_count(site);
                }});
  registry.add({"count_if", "col", "The number of rows for which the condition is true.", [](CallSite& site) {
                  site.expect({Boolean});
                  return bind_count(site, true);
                }});
  registry.add(
      {"regr_count", "y, x", "The number of rows in which neither number is NULL.", [](CallSite& site) {
         site.expect({Double, Double});
         return bind_count(site);
       }});
  registry.add({"sum", "col", "The sum of the values.", total_of({})});
  registry.add(
      {"try_sum", "col", "The sum of the values, or NULL if it overflows.", total_of({.is_try = true})});
  registry.add({"avg", "col", "The mean of the values.", total_of({.is_average = true}), {}, {"mean"}});
  registry.add({"mean", kSqlOnly, "The mean of the values.", total_of({.is_average = true})});
  registry.add({"try_avg", "col", "The mean of the values, or NULL if their sum overflows.",
                total_of({.is_average = true, .is_try = true})});
  registry.add({"regr_avgx", "y, x", "The mean of x where y is not NULL.",
                total_of({.is_average = true, .argument = 1}, 2)});
  registry.add(
      {"regr_avgy", "y, x", "The mean of y where x is not NULL.", total_of({.is_average = true}, 2)});
}

}  // namespace firedrill::aggregates
