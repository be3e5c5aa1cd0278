#pragma once

#include "engine/types/data_type.hpp"

// Short names for the kinds. Unlike `using enum`, `using namespace` may be repeated within a unity build.
// CalendarInterval is not here, since it also names the type of its values.
namespace firedrill::type_kinds {
using TypeKind::Null, TypeKind::Boolean, TypeKind::Byte, TypeKind::Short, TypeKind::Integer, TypeKind::Long,
    TypeKind::Float, TypeKind::Double, TypeKind::Decimal, TypeKind::String, TypeKind::Binary, TypeKind::Date,
    TypeKind::Timestamp, TypeKind::TimestampNtz, TypeKind::YearMonthInterval, TypeKind::DayTimeInterval,
    TypeKind::Array, TypeKind::Map, TypeKind::Struct;
}  // namespace firedrill::type_kinds
