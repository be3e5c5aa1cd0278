// Union and coalesce: a task reads several partitions, one after another.
#include "engine/operators/operators.hpp"

namespace firedrill {
namespace {

struct ChainLink {
  PlanPtr plan;
  int partition;
};

class Chain final : public Operator {
 public:
  Chain(std::vector<ChainLink> links, const TaskScope& scope) : links_(std::move(links)), scope_(scope) {}

  std::optional<Batch> next() override {
    for (; link_ < links_.size(); ++link_, current_.reset()) {
      if (!current_) current_ = open_operator(links_[link_].plan, scope_.at(links_[link_].partition));
      if (std::optional<Batch> batch = current_->next()) return batch;
    }
    return std::nullopt;
  }

 private:
  std::vector<ChainLink> links_;
  TaskScope scope_;
  std::size_t link_ = 0;
  OperatorPtr current_;
};

}  // namespace

OperatorPtr open_partitions(const PlanPtr& plan, int begin, int end, const TaskScope& scope) {
  std::vector<ChainLink> links;
  for (int partition = begin; partition < end; ++partition) links.push_back({plan, partition});
  return std::make_unique<Chain>(std::move(links), scope);
}

OperatorPtr open_node(const UnionRows& node, const PlanPtr& plan, const TaskScope& scope) {
  std::vector<ChainLink> links;
  int partition = scope.partition();
  for (const PlanPtr& child : plan->children()) {
    const int count = partition_count(child);
    if (partition >= 0 && partition < count) links.push_back({child, partition});
    if (!node.aligned) partition -= count;
  }
  return std::make_unique<Chain>(std::move(links), scope);
}

OperatorPtr open_node(const Coalesce& /*node*/, const PlanPtr& plan, const TaskScope& scope) {
  const auto [begin, end] =
      even_slice(partition_count(plan->child()), partition_count(plan), scope.partition());
  return open_partitions(plan->child(), static_cast<int>(begin), static_cast<int>(end), scope);
}

}  // namespace firedrill
