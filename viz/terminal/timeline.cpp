#include "viz/terminal/timeline.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostLanes = 10;

struct Lane {
  int executor = 0;
  std::vector<double> busy;  // The mean number of tasks in each cell.
  std::vector<bool> failed;
  sim::Instant last_end;
};

std::vector<Lane> lanes_of(const sim::StageRecord& stage, std::int64_t cells) {
  const double cell = static_cast<double>(stage.duration.count()) / static_cast<double>(cells);
  std::map<int, Lane> lanes;
  for (const sim::TaskRecord& task : stage.tasks) {
    Lane& lane = lanes[task.executor];
    lane.executor = task.executor;
    lane.busy.resize(cells);
    lane.failed.resize(cells);
    lane.last_end = std::max(lane.last_end, task.start + task.duration);
    const double from = static_cast<double>((task.start - stage.start).count()) / cell;
    const double until = from + (static_cast<double>(task.duration.count()) / cell);
    const std::int64_t last = cell_of(task.start + task.duration, stage.start, stage.duration, cells);
    for (std::int64_t at = cell_of(task.start, stage.start, stage.duration, cells); at <= last; ++at)
      lane.busy[at] += std::max(
          0.0, std::min(until, static_cast<double>(at + 1)) - std::max(from, static_cast<double>(at)));
    if (sim::result_name(task) == "FAILED") lane.failed[last] = true;
  }
  return lanes | std::views::values | std::ranges::to<std::vector>();
}

std::string lane_text(const Lane& lane, int cores) {
  std::string text;
  for (std::size_t at = 0; at < lane.busy.size(); ++at)
    text += lane.failed[at] ? "✗" : lane.busy[at] == 0 ? "·" : lane.busy[at] * 2 > cores ? "█" : "▒";
  return text;
}

// The "stuck at 199 of 200" that someone watching would have seen.
std::string stall_text(const sim::StageRecord& stage) {
  std::vector<sim::Instant> ends;
  for (const sim::TaskRecord& task : stage.tasks) {
    if (!task.failure) ends.push_back(task.start + task.duration);
  }
  std::ranges::sort(ends);
  ends.push_back(stage.start + stage.duration);
  for (std::size_t done = 1; done < ends.size(); ++done) {
    const Duration wait = ends[done] - ends[done - 1];
    if (wait > stage.duration / 2 && wait > std::chrono::seconds(5)) {
      return fmt::format("It stood at {} of {} for {}.\n", count_text(static_cast<std::int64_t>(done)),
                         counted(stage.task_count, "task"), duration_text(sim::whole_ms(wait)));
    }
  }
  return {};
}

}  // namespace

std::int64_t cell_of(sim::Instant at, sim::Instant start, Duration span, std::int64_t cells) {
  if (span <= Duration{}) return 0;
  const double share = static_cast<double>((at - start).count()) / static_cast<double>(span.count());
  return std::min(static_cast<std::int64_t>(std::clamp(share, 0.0, 1.0) * static_cast<double>(cells)),
                  cells - 1);
}

std::string stage_timeline_text(const sim::ApplicationRecord& application, const sim::StageRecord& stage,
                                std::size_t width) {
  if (stage.tasks.size() < 2 || stage.duration <= Duration{}) return {};
  constexpr std::int64_t kLabelWidth = 15;
  const std::int64_t cells = static_cast<std::int64_t>(width) - kLabelWidth;
  std::vector<Lane> lanes = lanes_of(stage, cells);
  const std::int64_t all = std::ssize(lanes);
  std::ranges::stable_sort(lanes, std::greater{}, &Lane::last_end);
  lanes.resize(std::min(lanes.size(), kMostLanes));
  std::ranges::sort(lanes, {}, &Lane::executor);

  std::vector<TextRow> rows;
  for (const Lane& lane : lanes) {
    const auto executor = std::ranges::find(application.executors, lane.executor, &sim::ExecutorRecord::id);
    rows.push_back({fmt::format("executor {}", lane.executor),
                    lane_text(lane, executor == application.executors.end() ? 1 : executor->cores)});
  }
  rows.push_back({"", fmt::format("0{:>{}}", duration_text(sim::whole_ms(stage.duration)), cells - 1)});
  const std::int64_t rest = all - std::ssize(lanes);
  return table_text(rows, "ll") +
         (rest == 0 ? "" : fmt::format("and {} that finished earlier\n", counted(rest, "executor"))) +
         wrapped("█ most cores busy  ▒ few busy  · idle  ✗ a task failed\n" + stall_text(stage), width);
}

}  // namespace firedrill::viz
