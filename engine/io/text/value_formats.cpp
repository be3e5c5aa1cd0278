#include "engine/io/text/value_formats.hpp"

#include "engine/functions/cast/cast.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/io/text/java_numbers.hpp"
#include "engine/values/datetime_text.hpp"
#include "engine/values/interval_text.hpp"

namespace firedrill {

const DatetimePattern& ValueFormats::Format::pattern(DatetimePattern::Use use) {
  if (!compiled) compiled.emplace(given ? *given : otherwise, use);
  return *compiled;
}

ValueFormats::ValueFormats(const Options& options, const Conf& conf) : conf_(conf) {
  const OptionReader reader(options);
  reader.refuse_unless("locale", {"en-US", "en"});
  zone_ = TimeZone::of(reader.text("timeZone", conf.time_zone()));
  lenient_ = reader.flag("enableDateTimeParsingFallback", false);
  date_ = {reader.find("dateFormat"), "yyyy-MM-dd"};
  timestamp_ = {reader.find("timestampFormat"), "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]"};
  timestamp_ntz_ = {reader.find("timestampNTZFormat"), "yyyy-MM-dd'T'HH:mm:ss[.SSS]"};
}

std::optional<std::int32_t> ValueFormats::date(std::string_view text) {
  if (const auto parsed = date_.given ? date_.parse(text) : std::nullopt) return parsed->days();
  return !date_.given || lenient_ ? parse_date(text) : std::nullopt;
}

std::optional<std::int64_t> ValueFormats::timestamp(std::string_view text, bool lenient) {
  if (const auto parsed = timestamp_.given ? timestamp_.parse(text) : std::nullopt)
    return parsed->instant(zone_);
  return !timestamp_.given || lenient ? parse_timestamp(text, zone_) : std::nullopt;
}

std::optional<std::int64_t> ValueFormats::timestamp_ntz(std::string_view text) {
  if (!timestamp_ntz_.given) return parse_timestamp_ntz(text, /*allow_zone=*/false);
  const auto parsed = timestamp_ntz_.parse(text);
  return parsed && !parsed->zone ? std::optional(parsed->local_micros) : std::nullopt;
}

bool ValueFormats::append_temporal(std::string_view text, ColumnBuilder& values) {
  switch (values.type().kind()) {
    case TypeKind::Date:
      return append_parsed(date(text), values);
    case TypeKind::Timestamp:
      return append_parsed(timestamp(text, lenient_), values);
    case TypeKind::TimestampNtz:
      return append_parsed(timestamp_ntz(text), values);
    case TypeKind::DayTimeInterval:
      return append_parsed(parse_ansi_interval(text, values.type()), values);
    case TypeKind::YearMonthInterval: {
      const auto narrow = [](std::int64_t months) { return static_cast<std::int32_t>(months); };
      return append_parsed(parse_ansi_interval(text, values.type()).transform(narrow), values);
    }
    default:
      return append_parsed(
          parse_units_interval(text).transform([](const UnitsInterval& read) { return read.value; }), values);
  }
}

bool ValueFormats::is_date(std::string_view text) { return date_.parse(text).has_value(); }

bool ValueFormats::dates_read_as_timestamps() const {
  constexpr std::string_view kCastable[] = {"yyyy-MM-dd", "yyyy-M-d", "yyyy-M-dd", "yyyy-MM-d",
                                            "yyyy-MM",    "yyyy-M",   "yyyy"};
  const std::string_view format = date_.given ? *date_.given : date_.otherwise;
  return timestamp_.given ? format == *timestamp_.given : std::ranges::contains(kCastable, format);
}

Column ValueFormats::texts(const Column& values) {
  const auto spell = [&]<class T>(Format& how, const TimeZone& zone, T /*tag*/) {
    // A bad pattern fails only if there is a value for it.
    std::int64_t row = 0;
    while (row < values.size() && values.is_null(row)) ++row;
    if (row == values.size()) return Column::nulls(TypeKind::String, values.size());
    const DatetimePattern& pattern = how.pattern(DatetimePattern::Use::Format);
    return spell_values<T>(values, pattern.room(), [&](char* out, T value) {
      return pattern.write(out, std::is_same_v<T, std::int32_t> ? zone.start_of_day(value) : value, zone);
    });
  };
  switch (values.type().kind()) {
    case TypeKind::String:
      return values;
    case TypeKind::Binary:
      return display_column(values, conf_).with_nulls_of(values);
    case TypeKind::Date:
      if (!date_.given) break;
      return spell(date_, zone_, std::int32_t{});
    case TypeKind::Timestamp:
      return spell(timestamp_, zone_, std::int64_t{});
    case TypeKind::TimestampNtz:
      return spell(timestamp_ntz_, {}, std::int64_t{});
    default:
      break;
  }
  return cast_column(values, TypeKind::String, CastMode::Legacy, conf_);
}

bool append_integer(std::string_view text, ColumnBuilder& values) {
  switch (values.type().kind()) {
    case TypeKind::Byte:
      return append_parsed(java_integer<std::int8_t>(text), values);
    case TypeKind::Short:
      return append_parsed(java_integer<std::int16_t>(text), values);
    case TypeKind::Integer:
      return append_parsed(java_integer<std::int32_t>(text), values);
    default:
      return append_parsed(java_integer<std::int64_t>(text), values);
  }
}

}  // namespace firedrill
