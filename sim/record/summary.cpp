#include "sim/record/summary.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace firedrill::sim {
namespace {

constexpr std::int64_t as_number(std::int64_t count) { return count; }
constexpr std::int64_t as_number(Bytes size) { return size.count(); }
constexpr std::int64_t as_number(Duration time) { return whole_ms(time); }

template <auto Field>
std::int64_t metric_field(const TaskRecord& task) {
  return as_number(task.metrics.*Field);
}

using enum Metric::Unit;

constexpr auto kMetrics = std::to_array<Metric>({
    {"duration_ms", Milliseconds, [](const TaskRecord& task) { return whole_ms(task.duration); }},
    {"gc_ms", Milliseconds, metric_field<&TaskMetrics::gc_time>},
    {"fetch_wait_ms", Milliseconds, metric_field<&TaskMetrics::fetch_wait_time>},
    {"input_records", Records, metric_field<&TaskMetrics::input_records>},
    {"input_bytes", Size, metric_field<&TaskMetrics::input_bytes>},
    {"shuffle_read_records", Records, metric_field<&TaskMetrics::shuffle_read_records>},
    {"shuffle_read_bytes", Size,
     [](const TaskRecord& task) {
       return (task.metrics.shuffle_local_bytes + task.metrics.shuffle_remote_bytes).count();
     }},
    {"shuffle_write_records", Records, metric_field<&TaskMetrics::shuffle_write_records>},
    {"shuffle_write_bytes", Size, metric_field<&TaskMetrics::shuffle_write_bytes>},
    {"output_records", Records, metric_field<&TaskMetrics::output_records>},
    {"output_bytes", Size, metric_field<&TaskMetrics::output_bytes>},
    {"spill_memory_bytes", Size, metric_field<&TaskMetrics::spill_memory_bytes>},
    {"spill_disk_bytes", Size, metric_field<&TaskMetrics::spill_disk_bytes>},
    {"peak_memory_bytes", Size, metric_field<&TaskMetrics::peak_memory_bytes>},
});

}  // namespace

std::span<const Metric> task_metrics() { return kMetrics; }

Summary summarize(const StageRecord& stage, const Metric& metric) {
  std::vector<std::int64_t> values;
  values.reserve(stage.tasks.size());
  for (const TaskRecord& task : stage.tasks) {
    if (!task.failure && !task.running) values.push_back(metric.of(task));
  }
  if (values.empty()) return {};
  const auto [least, most] = std::ranges::minmax(values);
  auto settled = values.begin();  // None before it is larger than any from it on.
  const auto quartile = [&](std::int64_t which) {
    const auto place = values.begin() + which * std::ssize(values) / 4;
    if (least < most) std::nth_element(std::exchange(settled, place), place, values.end());
    return *place;
  };
  return {.min = least,
          .p25 = quartile(1),
          .median = quartile(2),
          .p75 = quartile(3),
          .max = most,
          .total = std::reduce(values.begin(), values.end())};
}

std::string failure_text(const TaskFailure& failure) {
  if (failure.kind == TaskFailure::Kind::ExecutorLost) {
    return fmt::format("ExecutorLostFailure (executor {} exited {} the running tasks) Reason: {}",
                       failure.executor, failure.counts ? "caused by one of" : "unrelated to",
                       failure.message);
  }
  return failure.exception_class.empty() ? failure.message
                                         : fmt::format("{}: {}", failure.exception_class, failure.message);
}

}  // namespace firedrill::sim
