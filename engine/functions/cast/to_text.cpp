#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/column/builder.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/values/datetime_text.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/interval_text.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

// Calls `visit(T{}, write)` if values of the type have a function `write(out, value)` that spells them in
// place, and tells whether they do.
template <class Visit>
bool with_writer(const DataType& type, TextStyle style, const TimeZone& zone, const Visit& visit) {
  using enum TypeKind;
  constexpr int kLargestPlainScale = 6;  // Past it, Java may give a decimal an exponent.
  if (type.is_integral()) {
    with_integer_type(type, [&]<class T>(T tag) {
      visit(tag, [](char* out, T value) { return write_integer(out, value); });
    });
  } else if (type.is(Boolean)) {
    visit(std::uint8_t{},
          [](char* out, std::uint8_t value) { return write_text(out, value != 0 ? "true" : "false"); });
  } else if (type.is_floating()) {
    type.is(Float) ? visit(float{}, write_float) : visit(double{}, write_double);
  } else if (type.is(Decimal) && (style != TextStyle::LegacyCast || type.scale() <= kLargestPlainScale)) {
    visit(Int128{},
          [scale = type.scale()](char* out, Int128 value) { return write_decimal(out, value, scale); });
  } else if (type.is(Date)) {
    visit(std::int32_t{}, write_date);
  } else if (type.is_datetime()) {
    visit(std::int64_t{}, [clock = type.is(Timestamp) ? zone : TimeZone()](char* out, std::int64_t micros) {
      return write_timestamp(out, clock.to_local(micros));
    });
  } else {
    return false;
  }
  return true;
}

struct ValueWriter {
  TextStyle style;
  const TimeZone& zone;
  ColumnBuilder& out;

  void write(const Column& values, std::int64_t row) const {
    if (values.is_null(row)) return out.append_bytes(style == TextStyle::Show ? "NULL" : "null");
    if (values.type().is_nested()) return write_nested(values, row);
    const auto write_value = [&]<class T>(T /*tag*/, const auto& write) {
      out.append_written(kValueTextRoom, [&](char* first) { return write(first, values.at<T>(row)); });
    };
    if (with_writer(values.type(), style, zone, write_value)) return;
    out.append_bytes(plain_text(values, row));
  }

  void write_nested(const Column& values, std::int64_t row) const {
    const DataType& type = values.type();
    const std::int64_t count = type.is_list() ? values.length(row) : std::ssize(type.fields());
    out.append_bytes(type.is(TypeKind::Array) ? "[" : "{");
    for (std::int64_t at = 0; at < count; ++at) {
      if (at > 0) out.append_bytes(", ");
      type.is_list() ? write(values.child(), values.begin(row) + at) : write(values.child(at), row);
      if (!type.is(TypeKind::Map)) continue;
      out.append_bytes(" -> ");
      write(values.child(1), values.begin(row) + at);
    }
    out.append_bytes(type.is(TypeKind::Array) ? "]" : "}");
  }

  [[nodiscard]] std::string plain_text(const Column& values, std::int64_t row) const {
    using enum TypeKind;
    switch (values.type().kind()) {
      case Decimal:
        return java_decimal_text(values.at<Int128>(row), values.type().scale());
      case YearMonthInterval:
      case DayTimeInterval:
        return ansi_interval_text(values.integer(row), values.type());
      case CalendarInterval:
        return calendar_interval_text(values.at<firedrill::CalendarInterval>(row));
      default:
        if (values.type().is(String) || style != TextStyle::Show) return std::string(values.text(row));
        return fmt::format(
            "[{:02X}]",
            fmt::join(std::span(values.data<std::uint8_t>() + values.begin(row), values.length(row)), " "));
    }
  }
};

}  // namespace

Column to_text(const Column& values, TextStyle style, const TimeZone& zone) {
  Column texts;
  const auto spell = [&]<class T>(T /*tag*/, const auto& write) {
    texts = spell_values<T>(values, kValueTextRoom, write);
  };
  if (style != TextStyle::Show && with_writer(values.type(), style, zone, spell)) return texts;
  ColumnBuilder out(TypeKind::String, values.size());
  const ValueWriter writer{.style = style, .zone = zone, .out = out};
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (values.is_valid(row) || style == TextStyle::Show) writer.write(values, row);
    out.end_string();
  }
  return style == TextStyle::Show ? out.finish() : out.finish().with_nulls_of(values);
}

}  // namespace firedrill
