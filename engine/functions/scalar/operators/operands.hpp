#pragma once

#include "engine/functions/scalar/binding.hpp"

// How the two sides of an operator come to one type.
namespace firedrill::scalars {

enum class Arithmetic { Add, Subtract, Multiply, Divide, Quotient, Remainder, PositiveRemainder };
using enum Arithmetic;

void cast_operands(CallSite& site, const DataType& type);
// Beside a decimal, an integer becomes a decimal and a float makes both doubles. True if both are now
// decimals.
bool align_decimals(CallSite& site);
// Casts both to their tightest common type, or raises BINARY_OP_DIFF_TYPES.
DataType unify_operands(CallSite& site);
[[noreturn]] void reject_operand_types(const CallSite& site);
[[noreturn]] void reject_operand_type(const CallSite& site, Text required);

// The sides have one numeric type, or are both decimals.
Kernel number_kernel(Arithmetic operation, CastMode mode);
Kernel negate_kernel(bool only_negatives, bool ansi);

// Null unless dates, timestamps or intervals make this operation something else.
ExprPtr bind_datetime_arithmetic(CallSite& site, Arithmetic operation);

}  // namespace firedrill::scalars
