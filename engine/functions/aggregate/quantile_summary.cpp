#include "engine/functions/aggregate/quantile_summary.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/column/compare.hpp"

namespace firedrill::aggregates {
namespace {

constexpr std::size_t kMostPending = 50'000;
constexpr std::size_t kSamplesBeforeCompressing = 10'000;
constexpr std::size_t kSummaryHeaderBytes = 24;

std::int64_t rank_slack(double error, std::int64_t count) {
  return static_cast<std::int64_t>(2 * error * static_cast<double>(count));
}

}  // namespace

void QuantileSummary::insert(double value, double error) {
  pending_.push_back(value);
  if (pending_.size() < kMostPending) return;
  insert_pending(error);
  if (samples_.size() >= kSamplesBeforeCompressing) merge_neighbours(error);
}

void QuantileSummary::compress(double error) {
  if (pending_.empty() && compressed_) return;
  insert_pending(error);
  merge_neighbours(error);
}

void QuantileSummary::insert_pending(double error) {
  std::ranges::sort(pending_, [](double a, double b) { return compare_values(a, b) < 0; });
  std::vector<Sample> merged;
  merged.reserve(samples_.size() + pending_.size());
  auto old = samples_.begin();
  for (const double& value : pending_) {
    while (old != samples_.end() && old->value <= value) merged.push_back(*old++);
    const bool is_extreme = merged.empty() || (old == samples_.end() && &value == &pending_.back());
    ++count_;
    merged.push_back({value, 1, is_extreme ? 0 : rank_slack(error, count_)});
  }
  merged.insert(merged.end(), old, samples_.end());
  samples_ = std::move(merged);
  pending_.clear();
  compressed_ = false;
}

// From the greatest down. The least sample always stays.
void QuantileSummary::merge_neighbours(double error) {
  compressed_ = true;
  if (samples_.size() < 2) return;
  const double threshold = 2 * error * static_cast<double>(count_);
  std::size_t head = samples_.size() - 1;
  for (std::size_t at = head - 1; at >= 1; --at) {
    if (static_cast<double>(samples_[at].gap + samples_[head].gap + samples_[head].slack) < threshold) {
      samples_[head].gap += samples_[at].gap;
    } else {
      samples_[--head] = samples_[at];
    }
  }
  samples_.erase(samples_.begin() + (samples_[0].value <= samples_[head].value ? 1 : 0),
                 samples_.begin() + static_cast<std::ptrdiff_t>(head));
}

void QuantileSummary::merge(const QuantileSummary& other, double error) {
  if (other.empty()) return;
  if (empty()) {
    *this = other;
    return;
  }
  // A sample that lies among the other side's is less sure of its rank.
  std::vector<Sample> merged;
  auto own = samples_.begin();
  auto theirs = other.samples_.begin();
  while (own != samples_.end() && theirs != other.samples_.end()) {
    if (own->value < theirs->value) {
      merged.push_back(*own++);
      if (theirs != other.samples_.begin()) merged.back().slack += rank_slack(error, other.count_);
    } else {
      merged.push_back(*theirs++);
      if (own != samples_.begin()) merged.back().slack += rank_slack(error, count_);
    }
  }
  merged.insert(merged.end(), own, samples_.end());
  merged.insert(merged.end(), theirs, other.samples_.end());
  samples_ = std::move(merged);
  count_ += other.count_;
  merge_neighbours(error);
}

double QuantileSummary::quantile(double fraction, double error) const {
  if (fraction <= error) return samples_.front().value;
  if (fraction >= 1 - error) return samples_.back().value;
  std::int64_t tolerance = 0;
  for (const Sample& sample : samples_) tolerance = std::max(tolerance, (sample.gap + sample.slack) / 2);
  const auto rank = static_cast<std::int64_t>(std::ceil(fraction * static_cast<double>(count_)));
  std::int64_t least_rank = 0;
  for (const Sample& sample : samples_) {
    least_rank += sample.gap;
    if (least_rank + sample.slack - tolerance <= rank && rank <= least_rank + tolerance) return sample.value;
  }
  return samples_.back().value;
}

std::string QuantileSummary::serialize() const {
  std::string bytes(kSummaryHeaderBytes, '\0');
  std::memcpy(bytes.data(), &count_, sizeof count_);
  return bytes.append(reinterpret_cast<const char*>(samples_.data()), samples_.size() * sizeof(Sample));
}

QuantileSummary QuantileSummary::deserialize(std::string_view bytes) {
  QuantileSummary summary;
  std::memcpy(&summary.count_, bytes.data(), sizeof count_);
  bytes.remove_prefix(kSummaryHeaderBytes);
  summary.samples_.resize(bytes.size() / sizeof(Sample));
  std::ranges::copy(bytes, reinterpret_cast<char*>(summary.samples_.data()));
  return summary;
}

}  // namespace firedrill::aggregates
