#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/column/builder.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/values/datetime_text.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/interval_text.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

struct ValueWriter {
  TextStyle style;
  const TimeZone& zone;
  ColumnBuilder& out;

  void write(const Column& values, std::int64_t row) const {
    if (values.is_null(row)) return out.append_bytes(style == TextStyle::Show ? "NULL" : "null");
    if (values.type().is_nested()) return write_nested(values, row);
    if (values.type().is_integral()) {
      const fmt::format_int digits(values.integer(row));
      return out.append_bytes({digits.data(), digits.size()});
    }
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
      case Boolean:
        return values.at<bool>(row) ? "true" : "false";
      case Float:
        return float_text(values.at<float>(row));
      case Double:
        return double_text(values.at<double>(row));
      case Decimal:
        return (style == TextStyle::LegacyCast ? java_decimal_text : decimal_text)(values.at<Int128>(row),
                                                                                   values.type().scale());
      case Date:
        return date_text(values.at<std::int32_t>(row));
      case Timestamp:
        return timestamp_text(values.at<std::int64_t>(row), zone);
      case TimestampNtz:
        return timestamp_text(values.at<std::int64_t>(row));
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
  ColumnBuilder out(TypeKind::String, values.size());
  const ValueWriter writer{.style = style, .zone = zone, .out = out};
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (values.is_valid(row) || style == TextStyle::Show) writer.write(values, row);
    out.end_string();
  }
  return style == TextStyle::Show ? out.finish() : out.finish().with_nulls_of(values);
}

}  // namespace firedrill
