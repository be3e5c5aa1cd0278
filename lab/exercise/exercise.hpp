#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/scenario/scenario.hpp"

// A scenario's `exercise` block, for one student.
namespace firedrill::lab {

// A number, a duration, a line, a task or any other value of the record.
struct ValueQuestion {
  sim::ExpectLine answer;
  std::string unit;       // "bytes", "ms" or empty. By default, as the answer's last name ends.
  std::string tolerance;  // "5%", or an amount. Empty for none.
  sim::Place tolerance_place;
};

struct ChoiceQuestion {
  struct Option {
    std::string id;
    std::string text;
    sim::ExpectLine when;  // It is right if this holds.
    std::string why;
  };
  std::vector<Option> options;
  bool multiple = false;
};

struct FixQuestion {
  std::vector<std::string> may_change;
  std::vector<std::string> may_do;
  std::optional<std::string> same_output;  // As this variant's, or the original's if it is empty.
  sim::yaml::NodePtr require;              // A list of expectations, or null.
  std::string solution;                    // A variant.
  // Variants that must not earn full marks, each with words that the reason must have.
  std::vector<std::pair<std::string, std::string>> false_fixes;
};

struct Question {
  std::string id;
  double points = 1;
  std::string ask;
  std::string why;  // Shown once it is answered.
  sim::Place place;
  std::variant<ValueQuestion, ChoiceQuestion, FixQuestion> kind;
};

struct Exercise {
  std::filesystem::path file;
  sim::Overrides overrides;     // With the student.
  sim::yaml::NodePtr document;  // The whole scenario, as this student gets it.
  bool varies = false;          // From student to student.
  std::string ticket;
  std::vector<std::string> hints;
  std::vector<Question> questions;

  [[nodiscard]] std::string name() const { return file.stem().string(); }
};

bool is_exercise(const std::filesystem::path& file, const sim::Overrides& overrides = {});
Exercise load_exercise(const std::filesystem::path& file,
                       const sim::Overrides& overrides);  // Throws InputError.

}  // namespace firedrill::lab
