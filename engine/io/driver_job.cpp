#include "engine/io/driver_job.hpp"

#include <numeric>

namespace firedrill {
namespace {

class AnsweringStage final : public Stage {
 public:
  [[nodiscard]] TaskResult compute(int partition) const override {
    TaskResult result;
    try {
      result.rows.push_back({.columns = {answer(partition, result.profile)}});
    } catch (const SparkError& error) {
      result.profile.error = error;
    }
    return result;
  }
  void commit(int partition, TaskResult result) override { answers[partition] = result.rows[0].columns[0]; }

  std::function<Column(int, WorkProfile&)> answer;
  std::vector<Column> answers;
};

}  // namespace

std::vector<Column> run_driver_job(Runtime& runtime, std::string name, int tasks,
                                   std::function<Column(int task, WorkProfile& profile)> compute,
                                   std::string description) {
  if (tasks == 0) return {};
  const auto stage = std::make_shared<AnsweringStage>();
  stage->tasks = tasks;
  stage->operators = {std::move(name)};
  stage->answer = std::move(compute);
  stage->answers.resize(tasks);
  std::vector<int> partitions(tasks);
  std::ranges::iota(partitions, 0);
  runtime.jobs.run({stage, std::move(partitions), std::move(description)});
  return stage->answers;
}

}  // namespace firedrill
