#include "engine/functions/cast/converter.hpp"

#include <cmath>

#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/cast/type_kinds.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/interval_text.hpp"

// Casts between types other than strings. Integers go through long and floats through double, which loses
// nothing and keeps the number of loops small.
namespace firedrill {
namespace {

using namespace type_kinds;
using MaybeLong = std::optional<std::int64_t>;

// One cast of one column.
class Conversion {
 public:
  Conversion(const Converter& converter, const Column& values, const DataType& to)
      : converter_(converter), values_(values), from_(values.type()), to_(to) {}

  [[nodiscard]] Column run() const {
    if (from_.is(Date) && !to_.is_datetime()) return Column::nulls(to_, values_.size());
    if (to_.is(Boolean)) return to_boolean();
    if (to_.is_integral()) return narrow_longs(to_integer(), to_);
    if (to_.is_floating()) return to_floating();
    if (to_.is(Decimal)) return to_decimal();
    if (to_.is(Binary)) return to_binary();
    if (to_.is_ansi_interval()) return narrow_longs(to_interval(), to_);
    return from_.is_datetime() ? between_datetimes() : seconds_to_timestamp();
  }

 private:
  [[nodiscard]] bool wraps() const { return converter_.mode == CastMode::Legacy; }
  [[nodiscard]] bool raises() const { return converter_.mode == CastMode::Ansi; }

  // With `always`, ANSI off is no excuse.
  [[nodiscard]] auto overflow(bool always = false) const {
    return [this, always](std::int64_t row) {
      if (raises() || (always && wraps())) fail_cast_overflow(values_, row, to_);
    };
  }

  [[nodiscard]] Column doubles() const {
    if (from_.is(Double)) return values_;
    if (from_.is(Float)) return map_values<float>(values_, Double, [](float value) { return double{value}; });
    if (from_.is(Decimal)) {
      return map_values<Int128>(
          values_, Double, [scale = from_.scale()](Int128 value) { return decimal_to_double(value, scale); });
    }
    if (from_.is(Timestamp))
      return map_values<std::int64_t>(values_, Double,
                                      [](std::int64_t micros) { return static_cast<double>(micros) / 1e6; });
    return with_integer_type(from_, [&]<class T>(T) {
      return map_values<T>(values_, Double, [](T value) { return static_cast<double>(value); });
    });
  }

  [[nodiscard]] Column to_boolean() const {
    return map_values<double>(doubles(), to_, [](double value) { return value != 0; });
  }

  [[nodiscard]] Column to_floating() const {
    if (to_.is(Double)) return doubles();
    if (from_.is(Long))
      return map_values<std::int64_t>(values_, to_,
                                      [](std::int64_t value) { return static_cast<float>(value); });
    return map_values<double>(doubles(), to_, [](double value) { return static_cast<float>(value); });
  }

  [[nodiscard]] Column to_integer() const {
    const int width = to_.fixed_width();
    if (from_.is_floating()) return floating_to_integer();
    if (from_.is(Decimal)) {
      const auto whole = [&](Int128 value) -> MaybeLong {
        value /= kPowersOfTen[from_.scale()];
        return wraps() || fits_width(value, width) ? MaybeLong(static_cast<std::int64_t>(value))
                                                   : std::nullopt;
      };
      return convert_rows<Int128>(values_, Long, whole, overflow());
    }
    Column longs = as_longs(values_);
    if (from_.is(Timestamp)) {
      longs = map_values<std::int64_t>(
          longs, Long, [](std::int64_t micros) { return floor_div(micros, kMicrosPerSecond); });
    } else if (from_.is_ansi_interval()) {
      longs = map_values<std::int64_t>(
          longs, Long,
          [unit = interval_unit(from_.end_field())](std::int64_t value) { return value / unit; });
    }
    if (from_.fixed_width() <= width || (wraps() && from_.is_integral())) return longs;
    const auto narrow = [width](std::int64_t value) {
      return fits_width(value, width) ? MaybeLong(value) : std::nullopt;
    };
    return convert_rows<std::int64_t>(longs, Long, narrow, overflow(from_.is_ansi_interval()));
  }

  [[nodiscard]] Column floating_to_integer() const {
    const double most = std::ldexp(1.0, 8 * to_.fixed_width() - 1);
    const auto truncate = [&](double value) -> MaybeLong {
      if (std::abs(value) < most - 1) return static_cast<std::int64_t>(value);
      if (!wraps() && !(std::floor(value) <= most - 1 && std::ceil(value) >= -most)) return std::nullopt;
      return to_.is(Long) ? saturate<std::int64_t>(value) : saturate<std::int32_t>(value);
    };
    return convert_rows<double>(doubles(), Long, truncate, overflow());
  }

  [[nodiscard]] Column to_decimal() const {
    if (from_.is_floating() || from_.is(Timestamp)) {
      const Column reals = doubles();
      return convert_rows<double>(
          reals, to_, [&](double value) { return decimal_from_double(value, to_); },
          [&](std::int64_t row) {
            if (raises() && std::isfinite(reals.at<double>(row)))
              fail_decimal_range(BigDecimal::shortest(reals.at<double>(row)).text(), to_);
          });
    }
    const bool seconds = from_.is(DayTimeInterval) && from_.end_field() == IntervalField::Second;
    const int scale = from_.is(Decimal) ? from_.scale() : seconds ? 6 : 0;
    const std::int64_t unit = from_.is_ansi_interval() && !seconds ? interval_unit(from_.end_field()) : 1;
    const Column unscaled =
        from_.is(Decimal) ? values_
        : unit == 1 ? map_values<std::int64_t>(as_longs(values_), DataType::decimal(38, scale),
                                               [](std::int64_t value) { return Int128{value}; })
                    : map_values<std::int64_t>(as_longs(values_), DataType::decimal(38, scale),
                                               [unit](std::int64_t value) { return Int128{value / unit}; });
    // A type with room for every value needs no test.
    const int whole_digits = decimal_type_for(from_).precision() - scale;
    if (from_.is_numeric() && scale <= to_.scale() && whole_digits <= to_.precision() - to_.scale()) {
      if (scale == to_.scale()) return unscaled.with_type(to_);
      return map_values<Int128>(unscaled, to_, [factor = kPowersOfTen[to_.scale() - scale]](Int128 value) {
        return value * factor;
      });
    }
    return convert_rows<Int128>(
        unscaled, to_, [&](Int128 value) { return rescale_decimal(value, scale, to_); },
        [&](std::int64_t row) {
          if (raises()) fail_decimal_range(decimal_text(unscaled.at<Int128>(row), scale), to_);
        });
  }

  [[nodiscard]] Column to_binary() const {
    ColumnBuilder result(to_, values_.size());
    for (std::int64_t row = 0; row < values_.size(); ++row) {
      std::string bytes;
      for (int at = from_.fixed_width(); at-- > 0;)
        bytes += static_cast<char>(values_.integer(row) >> (8 * at));
      result.append(bytes);
    }
    return result.finish().with_nulls_of(values_);
  }

  [[nodiscard]] Column to_interval() const {
    const std::int64_t unit = interval_unit(to_.end_field());
    if (from_.is_ansi_interval())
      return map_values<std::int64_t>(as_longs(values_), Long,
                                      [unit](std::int64_t value) { return value - value % unit; });
    const DataType wide = DataType::decimal(38, 0);
    const int scale = from_.is(Decimal) ? from_.scale() : 0;
    const auto scaled = [&](Int128 value) -> MaybeLong {
      const std::optional<Int128> total = multiply_decimals(value, scale, unit, 0, wide);
      return total && fits_width(*total, to_.fixed_width()) ? MaybeLong(static_cast<std::int64_t>(*total))
                                                            : std::nullopt;
    };
    return convert_rows<Int128>(from_.is(Decimal) ? values_ : converter_.convert(values_, wide), Long, scaled,
                                overflow(true));
  }

  [[nodiscard]] Column between_datetimes() const {
    const TimeZone zone = from_.is(Timestamp) || to_.is(Timestamp) ? converter_.zone : TimeZone();
    if (to_.is(Date))
      return map_values<std::int64_t>(values_, to_, [&](std::int64_t micros) { return zone.day_of(micros); });
    if (from_.is(Date)) {
      return convert_rows<std::int32_t>(
          values_, to_, [&](std::int32_t days) { return MaybeLong(zone.start_of_day(days)); }, overflow());
    }
    return map_values<std::int64_t>(values_, to_, [&](std::int64_t micros) {
      return to_.is(Timestamp) ? zone.to_utc(micros) : zone.to_local(micros);
    });
  }

  [[nodiscard]] Column seconds_to_timestamp() const {
    if (from_.is(Boolean)) return as_longs(values_).with_type(to_);
    if (from_.is(Decimal)) {
      return map_values<Int128>(values_, to_, [scale = from_.scale()](Int128 value) {
        return static_cast<std::int64_t>(scale > 6 ? value / kPowersOfTen[scale - 6]
                                                   : value * kPowersOfTen[6 - scale]);
      });
    }
    if (from_.is_integral()) {
      return map_values<std::int64_t>(as_longs(values_), to_, [](std::int64_t seconds) {
        return static_cast<std::int64_t>(
            std::clamp<Int128>(Int128{seconds} * kMicrosPerSecond, INT64_MIN, INT64_MAX));
      });
    }
    const Column seconds = doubles();
    const auto to_micros = [&](double value) -> MaybeLong {
      if (!std::isfinite(value) || (!wraps() && std::abs(value * 1e6) > 0x1p63)) return std::nullopt;
      return saturate<std::int64_t>(value * 1e6);
    };
    return convert_rows<double>(seconds, to_, to_micros, [&](std::int64_t row) {
      if (!raises()) return;
      std::isfinite(seconds.at<double>(row)) ? fail_cast_overflow(seconds, row, Long)
                                             : fail_cast_input(seconds, row, to_);
    });
  }

  const Converter& converter_;
  const Column& values_;
  const DataType& from_;
  const DataType& to_;
};

Column convert_nested(const Converter& converter, const Column& values, const DataType& to) {
  const Column source = values.type().is_list() ? values.compacted() : values;
  std::vector<Column> children;
  for (const Field& field : to.fields())
    children.push_back(converter.convert(source.child(children.size()), field.type));
  if (to.is_list()) return source.with_children(to, std::move(children));
  return Column::of_fields(to, std::move(children), values.size()).with_nulls_of(values);
}

}  // namespace

Column as_longs(const Column& values) {
  if (values.type().fixed_width() == 8) return values.with_type(Long);
  return with_integer_type(values.type(), [&]<class T>(T) {
    return map_values<T>(values, Long, [](T value) { return std::int64_t{value}; });
  });
}

Column Converter::convert(const Column& values, const DataType& to) const {
  const DataType& from = values.type();
  if (from.is(Null)) return Column::nulls(to, values.size());
  if (same_type(from, to) || (from.is_bytes() && to.is_bytes())) return values.with_type(to);
  if (to.is(String))
    return to_text(values, mode == CastMode::Legacy ? TextStyle::LegacyCast : TextStyle::Cast, zone);
  if (from.is(String)) return from_text(values, to, *this);
  return from.is_nested() ? convert_nested(*this, values, to) : Conversion(*this, values, to).run();
}

}  // namespace firedrill
