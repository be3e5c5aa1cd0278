#include <algorithm>
#include <utility>

#include "engine/base/error.hpp"

namespace firedrill {
namespace {

// The SQLSTATE that Spark gives each condition that we raise.
constexpr std::pair<std::string_view, std::string_view> kSqlStates[] = {
    {"ARITHMETIC_OVERFLOW", "22003"},
    {"CAST_INVALID_INPUT", "22018"},
    {"DATATYPE_MISMATCH", "42K09"},
    {"DIVIDE_BY_ZERO", "22012"},
    {"FAILED_READ_FILE", "KD001"},
    {"PARSE_SYNTAX_ERROR", "42601"},
    {"INSUFFICIENT_PERMISSIONS", "42501"},
    {"DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE", "21506"},
    {"PATH_NOT_FOUND", "42K03"},
    {"UNRESOLVED_COLUMN", "42703"},
};

}  // namespace

std::string_view SparkError::sql_state() const {
  const std::string_view family = std::string_view(condition()).substr(0, condition().find('.'));
  const auto* found =
      std::ranges::find_if(kSqlStates, [&](const auto& entry) { return entry.first == family; });
  return found == std::end(kSqlStates) ? std::string_view() : found->second;
}

}  // namespace firedrill
