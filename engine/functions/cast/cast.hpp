#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/base/conf.hpp"
#include "engine/expr/expr.hpp"

// Spark's casts and type coercion.
namespace firedrill {

enum class CastMode {
  Legacy,  // ANSI off: a bad value gives NULL, an overflow wraps.
  Ansi,
  Try,
};
inline CastMode cast_mode(const Conf& conf) { return conf.ansi() ? CastMode::Ansi : CastMode::Legacy; }

// A cast that the user wrote. Throws DATATYPE_MISMATCH if the mode has no such cast.
ExprPtr explicit_cast(const ExprPtr& value, const DataType& type, CastMode mode, const Conf& conf);
// A cast that the analyzer adds; `value` itself if it has the type already.
ExprPtr implicit_cast(const ExprPtr& value, const DataType& type, const Conf& conf,
                      const OriginPtr& origin = nullptr);
// As INSERT casts a value for the table's column `name`, under the ANSI store assignment policy.
ExprPtr cast_for_insert(const ExprPtr& value, const DataType& type, const std::string& name,
                        const Conf& conf);
// Whether a function that wants `to` accepts `from`.
bool can_cast_implicitly(const DataType& from, const DataType& to, const Conf& conf);

// The type in which values of these types meet, as in a UNION, CASE or array(); none if there is none.
std::optional<DataType> common_type(std::span<const DataType> types, const Conf& conf);

Column cast_column(const Column& values, const DataType& type, CastMode mode, const Conf& conf);
// As show() prints values: like a cast to string, but with NULL spelled out and binary in hex.
Column display_column(const Column& values, const Conf& conf);

}  // namespace firedrill
