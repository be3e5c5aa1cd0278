#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/exercise/key.hpp"
#include "lab/exercise/output.hpp"

namespace firedrill::lab {

// Marks answers to one student's exercise. It runs what it needs once, when it first needs it.
class Examiner {
 public:
  Examiner(Exercise exercise, Host host);

  [[nodiscard]] const Exercise& exercise() const { return exercise_; }
  [[nodiscard]] const Host& host() const { return host_; }
  const Played& original();
  const Key& key(const Question& question);  // Not of a fix.

  // `answer` is null if there is none. Whatever is wrong with it is in the mark's reason.
  Mark mark(const Question& question, const sim::yaml::NodePtr& answer);

  // Throws InputError if a key is ambiguous, a solution loses points, or a question is passed by doing
  // nothing.
  void check();
  void check_false_fixes();  // Likewise, if one of them passes or is refused for another reason.

 private:
  [[nodiscard]] std::vector<std::optional<std::int64_t>> seeds() const;
  const Output& expected_output(const Question& question, std::optional<std::int64_t> seed);
  bool passes_by_printing(const Question& question);
  Mark mark_fix(const Question& question, const sim::yaml::NodePtr& fix);
  Mark mark_variant(const Question& question, const std::string& variant);

  Exercise exercise_;
  Host host_;
  std::optional<Played> original_;
  std::map<std::string, Key> keys_;
  std::map<std::pair<std::string, std::optional<std::int64_t>>, Output> outputs_;  // By variant and seed.
};

}  // namespace firedrill::lab
