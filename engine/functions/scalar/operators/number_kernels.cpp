#include <cmath>

#include <fmt/format.h>

#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/operators/operands.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::scalars {
namespace {

bool is_zero_at(const Column& values, std::int64_t row) {
  if (values.type().is(Decimal)) return values.at<Int128>(row) == 0;
  if (values.type().is(Double)) return values.at<double>(row) == 0;
  return values.type().is(Float) ? values.at<float>(row) == 0 : values.integer(row) == 0;
}

// As fmod, which takes a step for each bit of the quotient. A whole divisor is the common case.
template <class Real>
Real real_remainder(Real a, Real b) {
  constexpr Real kExact = 1ULL << std::numeric_limits<Real>::digits;
  if (!(std::abs(a) < kExact && std::abs(b) < kExact && std::abs(b) >= 1)) return std::fmod(a, b);
  const auto divisor = static_cast<std::int64_t>(b);
  if (static_cast<Real>(divisor) != b) return std::fmod(a, b);
  const std::int64_t multiple = static_cast<std::int64_t>(a) / divisor * divisor;
  return std::copysign(a - static_cast<Real>(multiple), a);
}

// One operator over one batch.
struct Calculation {
  const Arguments& args;
  Arithmetic operation;
  CastMode mode;

  // `compute(a, b, result)` says whether the row is at fault. It runs on every row without a branch on NULL,
  // and again, row by row, only if one was.
  template <class In, class Out = In, class Compute>
  [[nodiscard]] Column run(const Compute& compute) const {
    const In* const left = args[0].data<In>();
    const In* const right = args[1].data<In>();
    bool any_fault = false;
    const Column result = generate_column<Out>(args.result_type, args.rows,
                                               [&](std::int64_t row) {
                                                 Out value{};
                                                 any_fault |= compute(left[row], right[row], value);
                                                 return value;
                                               })
                              .with_nulls_of(args[0])
                              .with_nulls_of(args[1]);
    if (!any_fault) return result;
    return settle(result, [&](std::int64_t row) {
      Out value{};
      return compute(left[row], right[row], value);
    });
  }

  [[nodiscard]] Column settle(const Column& result, const std::function<bool(std::int64_t)>& at_fault) const {
    Column::Layout layout = result.layout();
    layout.validity = make_validity(
        args.rows, [&](std::int64_t row) { return result.is_valid(row) && (!at_fault(row) || wraps(row)); });
    return Column(std::move(layout));
  }

  // Whether a row at fault keeps its value. Otherwise it is NULL, unless this throws.
  [[nodiscard]] bool wraps(std::int64_t row) const {
    const bool by_zero = operation >= Divide && is_zero_at(args[1], row);
    if (mode != CastMode::Ansi) return mode == CastMode::Legacy && !by_zero && !args[0].type().is(Decimal);
    if (by_zero && operation >= Remainder) {
      fail(ErrorClass::Arithmetic, "REMAINDER_BY_ZERO",
           fmt::format(
               "Remainder by zero. Use `try_mod` to tolerate divisor being 0 and return NULL instead. {}",
               kAnsiAdvice));
    }
    if (by_zero) {
      fail(ErrorClass::Arithmetic, "DIVIDE_BY_ZERO",
           fmt::format(
               "Division by zero. Use `try_divide` to tolerate divisor being 0 and return NULL instead. {}",
               kAnsiAdvice));
    }
    fail_on_overflow(row);
  }

  [[noreturn]] void fail_on_overflow(std::int64_t row) const {
    if (operation == Quotient) fail_overflow("Overflow in integral divide", "try_divide");
    const char symbol = Text("+-*/ %%")[std::to_underlying(operation)];
    const std::string written =
        fmt::format("{} {} {}", sql_value(args[0], row), symbol, sql_value(args[1], row));
    if (args.result_type.is(Decimal)) fail_decimal_range("The result of " + written, args.result_type);
    const Text alternative = operation == Add        ? "try_add"
                             : operation == Subtract ? "try_subtract"
                                                     : "try_multiply";
    if (args.result_type.fixed_width() >= 4)
      fail_overflow(args.result_type.is(Long) ? "long overflow" : "integer overflow", alternative);
    fail(ErrorClass::Arithmetic, "BINARY_ARITHMETIC_OVERFLOW",
         fmt::format("{} caused overflow. Use `{}` to ignore overflow problem and return NULL.", written,
                     alternative));
  }

  template <class T>
  [[nodiscard]] Column of_integers() const {
    switch (operation) {
      case Add:
        return run<T>([](T a, T b, T& out) { return __builtin_add_overflow(a, b, &out); });
      case Subtract:
        return run<T>([](T a, T b, T& out) { return __builtin_sub_overflow(a, b, &out); });
      case Multiply:
        return run<T>([](T a, T b, T& out) { return __builtin_mul_overflow(a, b, &out); });
      case Quotient:
        return run<T>([](T a, T b, T& out) {
          if (b == -1) return __builtin_sub_overflow(T{0}, a, &out);
          if (b != 0) out = a / b;
          return b == 0;
        });
      default:
        return run<T>([positive = operation == PositiveRemainder](T a, T b, T& out) {
          if (b == 0 || b == -1) return b == 0;
          out = a % b;
          if (positive && out < 0) out = (out + b) % b;
          return false;
        });
    }
  }

  template <class T>
  [[nodiscard]] Column of_floats() const {
    switch (operation) {
      case Add:
        return run<T>([](T a, T b, T& out) { return out = a + b, false; });
      case Subtract:
        return run<T>([](T a, T b, T& out) { return out = a - b, false; });
      case Multiply:
        return run<T>([](T a, T b, T& out) { return out = a * b, false; });
      case Divide:
        return run<T>([](T a, T b, T& out) { return out = a / b, b == 0; });
      default:
        return run<T>([positive = operation == PositiveRemainder](T a, T b, T& out) {
          out = real_remainder(a, b);
          if (positive && out < 0) out = std::fmod(out + b, b);
          return b == 0;
        });
    }
  }

  [[nodiscard]] std::optional<Int128> decimal_result(Int128 a, int a_scale, Int128 b, int b_scale) const {
    const DataType& to = args.result_type;
    if (operation <= Subtract) return add_decimals(a, a_scale, operation == Add ? b : -b, b_scale, to);
    if (operation == Multiply) return multiply_decimals(a, a_scale, b, b_scale, to);
    if (b == 0) return std::nullopt;
    if (operation == Divide) return divide_decimals(a, a_scale, b, b_scale, to);
    const std::optional<Int128> rest = remainder_of_decimals(a, a_scale, b, b_scale, to);
    if (operation == Remainder || rest >= 0 || !rest || b < 0) return rest;
    return add_decimals(*rest, to.scale(), b, b_scale, to);
  }

  [[nodiscard]] Column of_decimals() const {
    const int a_scale = args[0].type().scale();
    const int b_scale = args[1].type().scale();
    if (operation == Quotient) {
      return run<Int128, std::int64_t>(
          [&, whole = DataType::decimal(38, 0)](Int128 a, Int128 b, std::int64_t& out) {
            const auto quotient =
                b == 0 ? std::nullopt : divide_decimals(a, a_scale, b, b_scale, whole, Rounding::Down);
            out = static_cast<std::int64_t>(quotient.value_or(0));
            return !quotient;
          });
    }
    // Below 38 digits, the result type has room for the exact result.
    if (operation <= Multiply && args.result_type.precision() < DataType::kMaxPrecision) {
      if (operation == Multiply)
        return run<Int128>([](Int128 a, Int128 b, Int128& out) { return out = a * b, false; });
      const Int128 a_factor = kPowersOfTen[args.result_type.scale() - a_scale];
      const Int128 b_factor = kPowersOfTen[args.result_type.scale() - b_scale] * (operation == Add ? 1 : -1);
      return run<Int128>(
          [=](Int128 a, Int128 b, Int128& out) { return out = a * a_factor + b * b_factor, false; });
    }
    const bool is_exact_product = operation == Multiply && args.result_type.scale() == a_scale + b_scale;
    return run<Int128>([&](Int128 a, Int128 b, Int128& out) {
      // The product of two longs has at most 38 digits.
      if (is_exact_product && fits_width(a, 8) && fits_width(b, 8)) return out = a * b, false;
      const std::optional<Int128> result = decimal_result(a, a_scale, b, b_scale);
      out = result.value_or(0);
      return !result;
    });
  }
};

template <class T>
Column negate_values(const Column& values, bool only_negatives) {
  return map_values<T>(values, values.type(), [only_negatives](T value) -> T {
    if constexpr (std::is_floating_point_v<T>) return only_negatives ? std::abs(value) : -value;
    return only_negatives && value >= 0 ? value : static_cast<T>(-value);
  });
}

void require_negatable(const Column& values) {
  const DataType& type = values.type();
  const int width = type.fixed_width();
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (fits_width(-Int128{values.integer(row)}, width) || values.is_null(row)) continue;
    fail_overflow(fmt::format("{} overflow", width == 8   ? "long"
                                             : width == 4 ? "integer"
                                             : width == 2 ? "short"
                                                          : "byte"));
  }
}

}  // namespace

Kernel number_kernel(Arithmetic operation, CastMode mode) {
  return [operation, mode](const Arguments& args) {
    const Calculation calculation{args, operation, mode};
    const DataType& type = args[0].type();
    if (type.is(Decimal)) return calculation.of_decimals();
    if (type.is(Double)) return calculation.of_floats<double>();
    if (type.is(Float)) return calculation.of_floats<float>();
    return with_integer_type(type, [&]<class T>(T) { return calculation.of_integers<T>(); });
  };
}

Kernel negate_kernel(bool only_negatives, bool ansi) {
  return [only_negatives, ansi](const Arguments& args) {
    const DataType& type = args.result_type;
    if (type.is(Decimal)) return negate_values<Int128>(args[0], only_negatives);
    if (type.is(Double)) return negate_values<double>(args[0], only_negatives);
    if (type.is(Float)) return negate_values<float>(args[0], only_negatives);
    if (type.is(TypeKind::CalendarInterval)) {
      using Interval = firedrill::CalendarInterval;
      return map_values<Interval>(args[0], type, [](Interval value) {
        return Interval{-value.months, -value.days, -value.microseconds};
      });
    }
    if (ansi || type.is_ansi_interval()) require_negatable(args[0]);
    return with_integer_type(type, [&]<class T>(T) { return negate_values<T>(args[0], only_negatives); });
  };
}

}  // namespace firedrill::scalars
