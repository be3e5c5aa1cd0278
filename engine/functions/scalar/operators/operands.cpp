#include "engine/functions/scalar/operators/operands.hpp"

#include <fmt/format.h>

#include "engine/functions/cast/errors.hpp"
#include "engine/functions/cast/rules.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::scalars {
namespace {

// An integer literal takes only the digits that it has.
DataType decimal_type_of(const ExprPtr& operand) {
  const auto* constant = operand->as<Literal>();
  if (constant == nullptr || !operand->type.is_integral() || operand->type.is(Byte) ||
      constant->value.is_null(0))
    return decimal_type_for(operand->type);
  return DataType::decimal(
      std::max<int>(1, static_cast<int>(BigDecimal::of(constant->value.integer(0), 0).digits.size())), 0);
}

// Structs compare by position, whatever their fields are called.
std::optional<DataType> operand_type(const DataType& a, const DataType& b, bool ansi) {
  if (!a.is_nested() || a.kind() != b.kind() || a.is(Map)) return tightest_type(a, b, ansi);
  if (a.fields().size() != b.fields().size()) return std::nullopt;
  Schema fields = a.as_nullable().fields();
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const std::optional<DataType> type = operand_type(fields[index].type, b.fields()[index].type, ansi);
    if (!type) return std::nullopt;
    fields[index].type = *type;
  }
  return a.is(Array) ? DataType::array(fields[0].type) : DataType::struct_of(std::move(fields));
}

}  // namespace

void cast_operands(CallSite& site, const DataType& type) {
  for (const std::size_t side : {0, 1}) {
    if (!same_type(site.type(side), type)) cast_argument(site, side, type);
  }
}

bool align_decimals(CallSite& site) {
  const DataType left = site.type(0);
  const DataType right = site.type(1);
  if (!left.is(Decimal) && !right.is(Decimal)) return false;
  if (left.is_floating() || right.is_floating()) cast_operands(site, Double);
  for (const std::size_t side : {0, 1}) {
    if (site.type(side).is_integral()) cast_argument(site, side, decimal_type_of(site[side]));
    if (site.type(side).is(Null)) cast_argument(site, side, site.type(1 - side));
  }
  return site.type(0).is(Decimal) && site.type(1).is(Decimal);
}

DataType unify_operands(CallSite& site) {
  if (same_type(site.type(0), site.type(1))) return site.type(0);
  const std::optional<DataType> type = operand_type(site.type(0), site.type(1), site.conf.ansi());
  if (!type) reject_operand_types(site);
  cast_operands(site, *type);
  return *type;
}

void reject_operand_types(const CallSite& site) {
  site.mismatch(
      "BINARY_OP_DIFF_TYPES",
      fmt::format("the left and right operands of the binary operator have incompatible types ({} and {}).",
                  quoted_type(site.type(0)), quoted_type(site.type(1))));
}

void reject_operand_type(const CallSite& site, Text required) {
  site.mismatch("BINARY_OP_WRONG_TYPE", fmt::format("the binary operator requires the input type {}, not {}.",
                                                    required, quoted_type(site.type(0))));
}

}  // namespace firedrill::scalars
