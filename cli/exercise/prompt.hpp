#pragma once

#include "lab/exercise/examiner.hpp"

namespace firedrill::cli {

// Asks one exercise's questions on standard input, and gives hints and other views of the evidence on
// request.
class Prompt {
 public:
  Prompt(lab::Examiner& examiner, bool gives_hints) : examiner_(examiner), gives_hints_(gives_hints) {}

  void introduce() const;
  void give_hint();
  sim::yaml::NodePtr ask(const lab::Question& question);  // Null if it is skipped, or the input has ended.

 private:
  void show(const std::string& request);
  [[nodiscard]] sim::yaml::NodePtr read_fix(const lab::FixQuestion& fix, const std::string& typed) const;

  lab::Examiner& examiner_;
  bool gives_hints_;
  std::size_t hints_given_ = 0;
};

void say(std::string_view text);  // Printable, and wrapped to the screen.

}  // namespace firedrill::cli
