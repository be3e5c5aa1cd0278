#pragma once

#include <optional>
#include <set>
#include <string>

#include "lab/exercise/exercise.hpp"
#include "lab/play.hpp"

namespace firedrill::lab {

struct Mark {
  std::string id;
  double points = 0;
  double earned = 0;
  std::string reason;  // For what was lost.
};

// The answer to a question without a fix, computed from the run.
struct Key {
  std::string text;  // As it is shown.
  std::optional<double> amount;
  std::string unit;  // Of the amount: "bytes", "ms" or empty.
  double tolerance = 0;
  std::set<std::string>
      words;  // Else: the right choices, or the value's elements, as typed_word() gives them.
  bool is_list = false;
};

// Throws InputError if the run gives no answer, or more than one.
Key compute_key(const Question& question, const Played& original);
Mark mark_answer(const Question& question, const Key& key, const std::string& typed);

}  // namespace firedrill::lab
