#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/expr/expr.hpp"

namespace firedrill {

// A node as explain() shows it.
struct ShownNode {
  std::string name;
  std::string line;
  std::vector<std::string> details;  // For the formatted mode, as is `note`.
  std::string note;
  bool in_codegen = false;
  bool starts_codegen_below = false;
  int codegen_id = 0;
  bool is_heading = false;        // Such as "== Final Plan ==", over its one child.
  std::vector<ShownNode> nested;  // Subqueries and cached plans.
  std::vector<ShownNode> children;
  std::optional<std::int64_t> rows;  // That it has put out so far.
};

// Numbers the runs of operators that Spark would compile into one function.
void number_codegen_stages(ShownNode& root);

std::string tree_text(const ShownNode& root);
std::string formatted_text(const ShownNode& root);

std::string listed(const Exprs& exprs, std::string_view separator = ", ");  // "[a#1, b#2]"
std::string counted(std::string_view title, const Exprs& exprs);            // "Input [2]: [a#1, b#2]"

}  // namespace firedrill
