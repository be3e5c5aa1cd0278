#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/execution/plan_stage.hpp"
#include "engine/execution/query.hpp"
#include "engine/execution/query_runner.hpp"

namespace firedrill {

// A cached DataFrame. Its plan is fixed when it is cached, and its blocks come as tasks first read them.
class CacheEntry final : public CachedData {
 public:
  CacheEntry(Runtime& runtime, IdCounters& ids, const PlanPtr& with_cached_inputs, StorageLevel level);

  [[nodiscard]] std::int64_t id() const override { return id_; }
  [[nodiscard]] bool is_built() const override;
  [[nodiscard]] bool is_adaptive() const override { return query_.is_adaptive(); }
  [[nodiscard]] Statistics statistics() const override;
  [[nodiscard]] PhysicalPtr settled_plan() const override;

  [[nodiscard]] const StorageLevel& level() const { return level_; }
  [[nodiscard]] const Query& query() const { return query_; }
  const StagePlan& source();  // What makes a block. Under AQE, the first call runs the stages before it.
  [[nodiscard]] const std::vector<std::shared_ptr<const CacheBlock>>& blocks() const { return blocks_; }
  void store(const std::shared_ptr<const CacheBlock>& block) { blocks_[block->id.partition] = block; }

 private:
  std::int64_t id_;
  StorageLevel level_;
  QueryScope scope_;
  Query query_;
  std::optional<StagePlan> source_;
  std::vector<std::shared_ptr<const CacheBlock>> blocks_;
};

// Mirrors Spark's CacheManager. All plans are analysed ones, and match if they compute the same.
class CacheManager {
 public:
  CacheManager(Runtime& runtime, IdCounters& ids) : runtime_(runtime), ids_(ids) {}

  void add(const PlanPtr& plan, StorageLevel level);
  void remove(const PlanPtr& plan);
  void remove_if(const std::function<bool(const PlanPtr&)>& test);
  void refresh(const PlanRewrite& reread);

  [[nodiscard]] std::shared_ptr<CacheEntry> find(const PlanPtr& plan) const;
  [[nodiscard]] PlanPtr with_cached_data(const PlanPtr& plan) const;

 private:
  struct Cached {
    PlanPtr plan;
    std::string key;
    std::shared_ptr<CacheEntry> entry;
  };
  void release(const CacheEntry& entry);

  Runtime& runtime_;
  IdCounters& ids_;
  std::vector<Cached> cached_;  // Oldest first, so an entry comes after those that it reads.
};

}  // namespace firedrill
