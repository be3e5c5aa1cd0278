#include "engine/execution/range_bounds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/base/spark_random.hpp"
#include "engine/column/builder.hpp"
#include "engine/expr/build.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {
namespace {

std::int32_t scrambled_seed(std::uint32_t value) {
  constexpr std::uint32_t kGoldenRatio = 0x9e3775cdU;
  return static_cast<std::int32_t>(std::byteswap(value * kGoldenRatio) * kGoldenRatio);
}

// A sample travels as its keys and one more column: how many rows each of them stands for.
std::vector<Batch> weighted_sample(Batch keys, const std::function<double(std::int64_t)>& weight_of) {
  keys.columns.push_back(generate_column<double>(TypeKind::Double, keys.rows, weight_of));
  keys.weights = {};
  return {std::move(keys)};
}

class Reservoir {
 public:
  Reservoir(std::int64_t capacity, std::int32_t seed) : capacity_(capacity), random_(seed) {}

  void add(const Batch& batch) {
    Rows entering;
    for (RowIndex row = 0; row < batch.rows; ++row) {
      ++seen_;
      const auto slot = seen_ <= capacity_
                            ? seen_ - 1
                            : static_cast<std::int64_t>(random_.next_double() * static_cast<double>(seen_));
      if (slot >= capacity_) continue;
      if (slot == std::ssize(slots_)) slots_.emplace_back();
      slots_[slot] = candidate_count_++;
      entering.push_back(row);
    }
    full_size_ += batch.full_size_rows();
    if (!entering.empty()) candidates_.push_back(take(batch, entering));
  }

  [[nodiscard]] std::vector<Batch> sample() const {
    if (slots_.empty()) return {};
    const Batch kept = take(concat(candidates_), slots_);
    const auto share =
        static_cast<float>(static_cast<double>(full_size_) / static_cast<double>(kept.full_size_rows()));
    return weighted_sample(
        kept, [&](std::int64_t row) { return share * static_cast<double>(kept.weights.at(row)); });
  }

 private:
  std::int64_t capacity_;
  XorShiftRandom random_;
  std::int64_t seen_ = 0;
  std::int64_t full_size_ = 0;
  std::vector<Batch> candidates_;  // All rows that ever held a slot.
  RowIndex candidate_count_ = 0;
  Rows slots_;
};

std::vector<Batch> bernoulli_sample(BatchStream& rows, double fraction, std::int32_t seed) {
  XorShiftRandom random(seed);
  std::vector<Batch> sample;
  while (const std::optional<Batch> batch = rows.next()) {
    Rows chosen;
    for (RowIndex row = 0; row < batch->rows; ++row) {
      if (random.next_double() < fraction * static_cast<double>(batch->weights.at(row)))
        chosen.push_back(row);
    }
    if (chosen.empty()) continue;
    sample.append_range(weighted_sample(take(*batch, chosen), [&](std::int64_t row) {
      return std::max(1 / fraction, static_cast<double>(batch->weights.at(chosen[row])));
    }));
  }
  return sample;
}

double total_weight(std::span<const Batch> sample) {
  double total = 0;
  for (const Batch& batch : sample) {
    for (std::int64_t row = 0; row < batch.rows; ++row) total += batch.columns.back().at<double>(row);
  }
  return total;
}

std::vector<Batch> sample_keys(QueryScope& scope, const StagePlan& keys, int partitions) {
  const auto wanted = static_cast<double>(std::min<std::int64_t>(
      scope.conf().integer("spark.sql.execution.rangeExchange.sampleSizePerPartition") * partitions,
      1'000'000));
  const double per_task = std::ceil(3 * wanted / partition_count(keys.root));
  // Spark seeds with an RDD's id, which depends on all that the program did before. The shuffle's id stands
  // in.
  const auto salt = static_cast<std::uint32_t>(scope.ids.shuffles + 1) << 16U;
  const auto sketch = std::make_shared<PlanStage>(keys, scope.setting, [=](BatchStream& rows, int partition) {
    Reservoir reservoir(static_cast<std::int64_t>(per_task),
                        scrambled_seed(salt ^ static_cast<std::uint32_t>(partition)));
    while (const std::optional<Batch> batch = rows.next()) reservoir.add(*batch);
    return reservoir.sample();
  });
  scope.jobs.run(whole_job(sketch));

  std::vector<std::vector<Batch>> sketches;
  double rows = 0;
  for (int task = 0; task < sketch->tasks; ++task)
    rows += total_weight(sketches.emplace_back(sketch->take_rows(task)));
  const double fraction = std::min(wanted / std::max(rows, 1.0), 1.0);
  std::vector<Batch> sample;
  std::vector<int> oversized;
  for (int task = 0; task < sketch->tasks; ++task) {
    if (fraction * total_weight(sketches[task]) > per_task) {
      oversized.push_back(task);
    } else {
      sample.append_range(sketches[task]);
    }
  }
  if (oversized.empty()) return sample;
  const auto again = std::make_shared<PlanStage>(keys, scope.setting, [=](BatchStream& input, int partition) {
    return bernoulli_sample(input, fraction, scrambled_seed(~salt ^ static_cast<std::uint32_t>(partition)));
  });
  scope.jobs.run({again, oversized});
  sample.append_range(again->take_rows());
  return sample;
}

// The keys at which the sorted sample's weight passes each equal share.
Batch choose_bounds(Batch sample, const Exprs& keys, int partitions) {
  const std::int64_t parts = std::min<std::int64_t>(partitions, sample.rows);
  const double step = total_weight({&sample, 1}) / static_cast<double>(parts);
  const Column weights = sample.columns.back();
  sample.columns.pop_back();
  const RowOrder order = RowOrder::of(sample.columns, keys);
  Rows bounds;
  double passed = 0;
  double target = step;
  for (const RowIndex row : sort_rows(order, all_rows(sample.rows))) {
    if (std::ssize(bounds) + 1 == parts) break;
    passed += weights.at<double>(row);
    if (passed < target || (!bounds.empty() && order.compare(row, sample.columns, bounds.back()) <= 0))
      continue;
    bounds.push_back(row);
    target += step;
  }
  return take(sample, bounds);
}

}  // namespace

Batch sample_range_bounds(QueryScope& scope, const StagePlan& input, const Exprs& keys, int partitions) {
  Exprs values;
  for (const ExprPtr& key : keys) values.push_back(alias(key->children[0], "key"));
  if (partitions <= 1 || partition_count(input.root) == 0) return one_batch({}, values);
  const std::vector<Batch> sample = sample_keys(scope, input.then(Project{values}), partitions);
  return sample.empty() ? one_batch({}, values) : choose_bounds(concat(sample), keys, partitions);
}

}  // namespace firedrill
