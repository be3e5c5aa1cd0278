#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "lab/exercise/examiner.hpp"

namespace firedrill::lab {

struct Submission {
  std::filesystem::path file;
  std::string student;
  sim::yaml::NodePtr answers;  // A map, or null.
  std::string problem;         // Why the file could not be read.

  [[nodiscard]] sim::yaml::NodePtr answer_to(const Question& question) const;  // Its id may be in any case.
};
Submission read_submission(const std::filesystem::path& file);

struct Graded {
  std::string student;  // Or else the file's name.
  std::filesystem::path file;
  std::vector<Mark> marks;  // One for each question.

  [[nodiscard]] double earned() const;
  [[nodiscard]] double points() const;
};

// Marks in processes of their own, under limits of time and memory, so a submission that is endless or hungry
// loses its own points and nothing else. The examiner must use one thread.
std::vector<Graded> grade(Examiner& examiner, std::span<const Submission> submissions, int processes);

}  // namespace firedrill::lab
