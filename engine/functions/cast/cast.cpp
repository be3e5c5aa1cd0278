#include "engine/functions/cast/cast.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/functions/call_site.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/cast/rules.hpp"
#include "engine/functions/cast/type_kinds.hpp"
#include "engine/values/datetime_text.hpp"

namespace firedrill {
namespace {

using namespace type_kinds;

// The zone database is read only if it matters.
TimeZone zone_for(const DataType& from, const DataType& to, const Conf& conf) {
  return from.contains(Timestamp) || to.contains(Timestamp) ? TimeZone::of_session(conf) : TimeZone();
}

[[noreturn]] void reject_cast(const CallSite& site, const DataType& to, CastMode mode) {
  const DataType& from = site.type(0);
  const std::string what = fmt::format("cannot cast {} to {}", quoted_type(from), quoted_type(to));
  if (mode != CastMode::Legacy &&
      ((from.is_numeric() && to.is(Date)) || (from.is(Date) && to.is_numeric()))) {
    site.mismatch(
        "CAST_WITH_FUNC_SUGGESTION",
        fmt::format("{}.\nTo convert values from {} to {}, you can use the functions `{}` instead.", what,
                    quoted_type(from), quoted_type(to), to.is(Date) ? "DATE_FROM_UNIX_DATE" : "UNIX_DATE"));
  }
  if (mode == CastMode::Ansi && can_cast(from, to, CastMode::Legacy)) {
    site.mismatch("CAST_WITH_CONF_SUGGESTION",
                  fmt::format("{} with ANSI mode on.\nIf you have to cast {} to {}, you can set "
                              "\"spark.sql.ansi.enabled\" as 'false'.",
                              what, quoted_type(from), quoted_type(to)));
  }
  site.mismatch("CAST_WITHOUT_SUGGESTION", what + ".");
}

// 'epoch', 'now', 'today', 'yesterday' and 'tomorrow' are dates and times, but only as literals.
Kernel special_datetime(const ExprPtr& value, const DataType& to, const Conf& conf) {
  const auto* constant = value->as<Literal>();
  if (constant == nullptr || !value->type.is(String) || !to.is_datetime()) return nullptr;
  const std::string word = to_lower(trim(constant->value.text(0)));
  if (word != "epoch" && word != "now" && word != "today" && word != "yesterday" && word != "tomorrow")
    return nullptr;
  return [word, zone = TimeZone::of_session(conf)](const Arguments& args) {
    std::int64_t micros = args.context.query_start_micros;
    if (word == "epoch") {
      micros = args.result_type.is(Timestamp) ? 0 : zone.start_of_day(0);
    } else if (word != "now") {
      micros = zone.start_of_day(zone.day_of(micros) + (word == "yesterday"  ? -1
                                                        : word == "tomorrow" ? 1
                                                                             : 0));
    }
    return repeat(Converter{.zone = zone}.convert(scalar(Timestamp, micros), args.result_type), 0, args.rows);
  };
}

bool names_time_of_day(const ExprPtr& value, const DataType& to) {
  const auto* constant = value->as<Literal>();
  return constant != nullptr && value->type.is(String) && to.is(Timestamp) &&
         !parse_timestamp(constant->value.text(0), {});
}

ScalarFunction cast_function(const ExprPtr& value, const DataType& to, CastMode mode, const Conf& conf) {
  const DataType& from = value->type;
  const bool lossless = is_lossless_cast(from, to);
  const bool makes_nulls = mode == CastMode::Try ? !lossless && !to.is(Binary) : cast_may_give_null(from, to);
  const TimeZone zone = zone_for(from, to, conf);
  const Kernel special = special_datetime(value, to, conf);
  const Kernel usual = [mode, zone](const Arguments& args) {
    return Converter{mode, zone, args.context.query_start_micros}.convert(args[0], args.result_type);
  };
  return {.kernel = special ? special : usual,
          .nulls = makes_nulls ? Nulls::PropagateOrProduce : Nulls::Propagate,
          .can_fail = !lossless && !to.is(String) && (mode == CastMode::Ansi || to.is_ansi_interval()),
          .constant_foldable = !special && !names_time_of_day(value, to),
          .one_to_one = lossless || from.is(String) || (from.is_integral() && to.is_numeric()),
          .variant = fmt::format("{} {}", std::to_underlying(mode), zone.id())};
}

CallSite cast_site(const ExprPtr& value, const DataType& type, CastMode mode, const Conf& conf) {
  const bool tries = mode == CastMode::Try;
  CallSite site{.name = tries ? "try_cast" : "cast", .arguments = {value}, .conf = conf};
  site.display = [tries, type](std::span<const std::string> text) {
    if (type.is_nested()) return text[0];
    return fmt::format("{}CAST({} AS {})", tries ? "TRY_" : "", text[0], type.sql_name());
  };
  return site;
}

}  // namespace

ExprPtr explicit_cast(const ExprPtr& value, const DataType& type, CastMode mode, const Conf& conf) {
  const CallSite site = cast_site(value, type, mode, conf);
  if (!can_cast(value->type, type, mode)) reject_cast(site, type, mode);
  return site.scalar(mode == CastMode::Try ? type.as_nullable() : type,
                     cast_function(value, type, mode, conf));
}

ExprPtr implicit_cast(const ExprPtr& value, const DataType& type, const Conf& conf, const OriginPtr& origin) {
  if (value->type == type) return value;
  CallSite site = cast_site(value, type, cast_mode(conf), conf);
  site.origin = origin;
  if (!can_cast(value->type, type.as_nullable(), cast_mode(conf))) reject_cast(site, type, cast_mode(conf));
  ScalarFunction function = cast_function(value, type, cast_mode(conf), conf);
  function.implicit = true;
  return site.scalar(type, std::move(function));
}

ExprPtr cast_for_insert(const ExprPtr& value, const DataType& type, const std::string& name,
                        const Conf& conf) {
  if (value->type == type) return value;
  if (!can_store(value->type, type)) {
    fail_analysis("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
                  fmt::format("Cannot write incompatible data for the table: Cannot safely cast {} {} to {}.",
                              backquoted(name), quoted_type(value->type), quoted_type(type)));
  }
  ScalarFunction function = cast_function(value, type, CastMode::Ansi, conf);
  function.implicit = true;
  function.kernel = [cast = std::move(function.kernel), name](const Arguments& args) {
    try {
      return cast(args);
    } catch (const SparkError& error) {
      if (error.type() != ErrorClass::Arithmetic) throw;
      fail(ErrorClass::Arithmetic, "CAST_OVERFLOW_IN_TABLE_INSERT",
           fmt::format(
               "Fail to assign a value of {} type to the {} type column or variable {} due to an overflow. "
               "Use `try_cast` on the input value to tolerate overflow and return NULL instead.",
               quoted_type(args[0].type()), quoted_type(args.result_type), backquoted(name)));
    }
  };
  return cast_site(value, type, CastMode::Ansi, conf).scalar(type, std::move(function));
}

Column cast_column(const Column& values, const DataType& type, CastMode mode, const Conf& conf) {
  return Converter{.mode = mode, .zone = zone_for(values.type(), type, conf)}.convert(values, type);
}

Column display_column(const Column& values, const Conf& conf) {
  return to_text(values, TextStyle::Show, zone_for(values.type(), String, conf));
}

}  // namespace firedrill
