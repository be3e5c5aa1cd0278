// Functions that keep one value for each group.
#include "engine/column/compare.hpp"
#include "engine/functions/aggregate/fold.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/words.hpp"

namespace firedrill::aggregates {
namespace {

// Combines values that are held as longs or doubles. The buffer is the result.
template <class T, class Combine>
struct Reduce {
  struct State {
    T value{};
    bool seen = false;
  };
  DataType type;

  static bool any_order() { return !std::is_same_v<Combine, std::multiplies<>>; }
  static bool joins(const Batch& /*arguments*/) { return any_order(); }
  static void join(State& state, const State& later) {
    if (later.seen) state = {state.seen ? Combine{}(state.value, later.value) : later.value, true};
  }
  static auto adder(const Batch& arguments) {
    const Column& given = arguments.columns[0];
    return [values = std::is_floating_point_v<T> ? to_doubles(given) : to_words(given)](State& state,
                                                                                        std::int64_t row) {
      if (values.is_null(row)) return;
      const T value = values.template at<T>(row);
      state.value = state.seen ? Combine{}(state.value, value) : value;
      state.seen = true;
    };
  }
  static auto merger(const Batch& buffers) { return adder(buffers); }
  [[nodiscard]] std::vector<Column> buffers(std::span<State> states) const { return {results(states)}; }
  [[nodiscard]] Column results(std::span<State> states) const {
    const auto value_of = [](const State& state) {
      return state.seen ? std::optional(state.value) : std::nullopt;
    };
    if constexpr (std::is_floating_point_v<T>) {
      return type.is(Float) ? column_of<float>(type, states, value_of)
                            : column_of<double>(type, states, value_of);
    } else {
      return from_words(column_of<T>(Long, states, value_of), type);
    }
  }
};

template <int Sign>
struct Extreme {
  template <class T>
  T operator()(T kept, T offered) const {
    if constexpr (std::is_integral_v<T>) return Sign > 0 ? std::max(kept, offered) : std::min(kept, offered);
    return Sign * compare_values(offered, kept) > 0 ? offered : kept;
  }
};

template <class T, class Combine>
ExprPtr bind_reduce(const CallSite& site) {
  const Reduce<T, Combine> op{site.type(0)};
  return bind_aggregate(site, {.result = op.type,
                               .buffers = {{site.name, op.type}},
                               .start = folding(op),
                               .order_matters = !op.any_order()});
}

// Chooses one row of each group, of any types. It keeps the batches that hold the chosen rows.
class Choose {
 public:
  struct State {
    std::int32_t part = -1;
    RowIndex row = 0;
  };
  enum class Rule { First, Last, Least, Greatest };

  // Least and Greatest go by the last column, and skip its NULLs.
  Choose(Rule rule, const Schema& columns, bool ignore_nulls)
      : rule_(rule), ignore_nulls_(ignore_nulls), parts_{Batch::empty(columns)} {}

  [[nodiscard]] bool any_order() const { return compares() && parts_[0].columns.size() == 1; }
  auto adder(const Batch& arguments) {
    return chooser(arguments, ignore_nulls_ ? arguments.columns.back() : Column());
  }
  auto merger(const Batch& buffers) {
    if (compares()) return adder(buffers);
    const Column& is_set = buffers.columns[1];
    const Column eligible(
        {.size = buffers.rows,
         .validity = make_validity(buffers.rows, [&](std::int64_t row) { return is_set.at<bool>(row); })});
    return chooser(buffers.with_columns({buffers.columns[0]}), eligible);
  }

  void settle(std::span<State> states) {
    if (held_rows_ < 2 * std::ssize(states) + 16 * kBatchRows) return;
    parts_ = {chosen(states)};
    held_rows_ = std::ssize(states);
    for (RowIndex group = 0; group < held_rows_; ++group)
      states[group] = {std::min(states[group].part, 0), group};
  }

  [[nodiscard]] std::vector<Column> buffers(std::span<State> states) const {
    std::vector<Column> columns = chosen(states).columns;
    if (!compares())
      columns.push_back(column_of<bool>(Boolean, states, [](State state) { return state.part >= 0; }));
    return columns;
  }
  [[nodiscard]] Column results(std::span<State> states) const { return chosen(states).columns[0]; }

 private:
  struct Chooser {
    const Choose& choose;
    std::int32_t part;
    Column eligible;  // Only its NULLs count.

    void operator()(State& state, std::int64_t row) const {
      const State offered{part, static_cast<RowIndex>(row)};
      if (eligible.is_valid(row) && (state.part < 0 || choose.prefers(offered, state))) state = offered;
    }
  };

  [[nodiscard]] bool compares() const { return rule_ == Rule::Least || rule_ == Rule::Greatest; }

  Chooser chooser(const Batch& rows, Column eligible) {
    parts_.push_back({rows.columns, rows.rows});
    held_rows_ += rows.rows;
    return {*this, static_cast<std::int32_t>(parts_.size() - 1), std::move(eligible)};
  }

  // At a tie min and max keep the earlier row, and min_by and max_by take the later.
  [[nodiscard]] bool prefers(State offered, State kept) const {
    if (!compares()) return rule_ == Rule::Last;
    const Column& a = parts_[offered.part].columns.back();
    const Column& b = parts_[kept.part].columns.back();
    const int order = a.type().is_bytes() ? a.text(offered.row).compare(b.text(kept.row))
                                          : compare_rows(a, offered.row, b, kept.row);
    return order == 0 ? parts_[0].columns.size() > 1 : (order > 0) == (rule_ == Rule::Greatest);
  }

  [[nodiscard]] Batch chosen(std::span<const State> states) const {
    Rows firsts{0};
    for (const Batch& part : parts_) firsts.push_back(firsts.back() + static_cast<RowIndex>(part.rows));
    Rows rows;
    rows.reserve(states.size());
    for (const auto [part, row] : states) rows.push_back(part < 0 ? -1 : firsts[part] + row);
    return take(concat(parts_), rows);
  }

  Rule rule_;
  bool ignore_nulls_;
  std::vector<Batch> parts_;
  std::int64_t held_rows_ = 0;
};

template <int Sign>
ExprPtr bind_extreme(CallSite& site) {
  const DataType type = site.type(0);
  require_ordering(site, site.size() - 1);
  if (site.size() == 1 && type.is_floating()) return bind_reduce<double, Extreme<Sign>>(site);
  if (site.size() == 1 && fits_word(type)) return bind_reduce<std::int64_t, Extreme<Sign>>(site);
  Schema buffers{{site.name, type}};
  if (site.size() == 2) buffers = {{"valueWithExtremumOrdering", type}, {"extremumOrdering", site.type(1)}};
  const Choose op(Sign > 0 ? Choose::Rule::Greatest : Choose::Rule::Least, buffers, true);
  return bind_aggregate(
      site, {.result = type, .buffers = buffers, .start = folding(op), .order_matters = !op.any_order()});
}

template <int Sign>
Binder extreme_of(std::size_t arguments) {
  return [=](CallSite& site) {
    site.expect_count(arguments);
    return bind_extreme<Sign>(site);
  };
}

template <int Sign>
ExprPtr bind_boolean_extreme(CallSite& site) {
  site.expect({Boolean});
  return bind_extreme<Sign>(site);
}

Binder by_position(Choose::Rule rule) {
  return [=](CallSite& site) {
    site.expect_count(1, 2);
    if (site.ignore_nulls.value_or(false) && site.name != "any_value")
      site.name = rule == Choose::Rule::First ? "first" : "last";
    const bool ignore_nulls = take_ignore_nulls(site, 1);
    const Field value{rule == Choose::Rule::First ? "first" : "last", site.type(0)};
    return bind_aggregate(site, {.result = value.type,
                                 .buffers = {value, {"valueSet", Boolean}},
                                 .start = folding(Choose(rule, {value}, ignore_nulls)),
                                 .order_matters = true,
                                 .variant = ignore_nulls ? "ignore nulls" : ""});
  };
}

template <class Combine>
ExprPtr bind_bits(CallSite& site) {
  site.expect_count(1);
  if (site.type(0).is(Null)) site.coerce(0, Integer);
  if (!site.type(0).is_integral()) site.wrong_type(0, "INTEGRAL");
  return bind_reduce<std::int64_t, Combine>(site);
}

ExprPtr bind_product(CallSite& site) {
  site.expect({Double});
  return bind_reduce<double, std::multiplies<>>(site);
}

}  // namespace

void add_extremes(FunctionRegistry& registry) {
  using enum Choose::Rule;
  registry.add({"min", "col", "The least value.", extreme_of<-1>(1)});
  registry.add({"max", "col", "The greatest value.", extreme_of<1>(1)});
  registry.add({"min_by", "col, ord", "The value in the row where `ord` is least.", extreme_of<-1>(2)});
  registry.add({"max_by", "col, ord", "The value in the row where `ord` is greatest.", extreme_of<1>(2)});
  registry.add({"first", "col, ignorenulls:lit=False", "The value in the first row.", by_position(First)});
  registry.add({"last", "col, ignorenulls:lit=False", "The value in the last row.", by_position(Last)});
  registry.add(
      {"first_value", "col, ignoreNulls:lit=None", "The value in the first row.", by_position(First)});
  registry.add({"last_value", "col, ignoreNulls:lit=None", "The value in the last row.", by_position(Last)});
  registry.add({"any_value", "col, ignoreNulls:lit=None", "The value in some row.", by_position(First)});
  registry.add({"bool_and", "col", "Whether all values are true.", bind_boolean_extreme<-1>, {"every"}});
  registry.add({"bool_or", "col", "Whether some value is true.", bind_boolean_extreme<1>, {"some"}});
  registry.add({"any", kSqlOnly, "Whether some value is true.", bind_boolean_extreme<1>});
  registry.add({"bit_and", "col", "The bits that all values have.", bind_bits<std::bit_and<>>});
  registry.add({"bit_or", "col", "The bits that some value has.", bind_bits<std::bit_or<>>});
  registry.add({"bit_xor", "col", "The bits that an odd number of values have.", bind_bits<std::bit_xor<>>});
  registry.add({"product", "col", "The product of the values.", bind_product});
}

}  // namespace firedrill::aggregates
