#pragma once

#include "engine/functions/cast/cast.hpp"

// What Spark knows about a cast from its types alone.
namespace firedrill {

bool can_cast(const DataType& from, const DataType& to, CastMode mode);
bool can_store(const DataType& from, const DataType& to);         // Under the ANSI store assignment policy.
bool is_lossless_cast(const DataType& from, const DataType& to);  // Spark's up-cast.
bool cast_may_give_null(const DataType& from, const DataType& to);

// The narrowest type that holds both without a string or a wider decimal coming into it.
std::optional<DataType> tightest_type(const DataType& a, const DataType& b, bool ansi);
// With ANSI on, the type that a string takes next to a value of another type.
std::optional<DataType> ansi_type_for_string(const DataType& other);

}  // namespace firedrill
