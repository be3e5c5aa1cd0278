#pragma once

#include <any>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/expr/scalar_function.hpp"

// The evaluator's own form of expressions, and the machine that runs them.
namespace firedrill::evaluation {

// What a step has made of the dictionary that its column came with last.
struct DictionaryResults {
  Column dictionary;
  std::int64_t rows_seen = 0;
  bool tried = false;
  std::optional<Column> values;  // One for each entry, unless one of them failed.
};

// An expression, ready to run. Equal expressions share one.
struct Step {
  ExprPtr expr;
  std::vector<Step*> children;
  std::vector<Step*> parameters;  // Of a lambda.
  const ScalarFunction* function = nullptr;
  int uses = 0;
  bool deterministic = true;
  // Either lets it run on rows that Spark would not run it on. Both are cleared if that fails.
  bool harmless = true;               // It is not expected to fail.
  bool cheap = true;                  // To run it on all rows costs less than to pick some out.
  bool constant = false;              // It depends on no column and no context.
  const Step* sole_column = nullptr;  // Set if it depends on this one alone.
  std::any state;
  Column repeated;  // A literal, for the largest batch so far.
  Column choices;   // Of a CASE whose values are all literals.
  DictionaryResults by_entry;
};

// The rows that steps run on: a batch, or some rows of another frame.
struct Frame {
  std::int64_t size = 0;
  Frame* parent = nullptr;
  std::span<const RowIndex> parent_rows;
  std::unordered_map<const Step*, Column> values;

  const Column* find(const Step* step) {
    if (const auto known = values.find(step); known != values.end()) return &known->second;
    const Column* above = parent != nullptr ? parent->find(step) : nullptr;
    return above != nullptr ? &values.emplace(step, take(*above, parent_rows)).first->second : nullptr;
  }
};

// One value for each row of the frame, which has some.
Column run_step(Step& step, Frame& frame, const EvalContext& context);

}  // namespace firedrill::evaluation
