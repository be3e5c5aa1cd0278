#include "engine/execution/cache.hpp"

#include <algorithm>

#include "engine/analyzer/nodes.hpp"
#include "engine/execution/lowering.hpp"
#include "engine/optimizer/optimizer.hpp"

namespace firedrill {
namespace {

bool only_names(const PlanPtr& plan) {
  return plan->is<SubqueryAlias>() || plan->is<HiddenKeys>() || plan->is<Renewed>();
}

const PlanPtr& computing_root(const PlanPtr& plan) {
  return only_names(plan) || plan->is<Hinted>() ? computing_root(plan->child()) : plan;
}

std::string cache_key(const PlanPtr& plan) {
  return fingerprint(rewrite_up(computing_root(plan),
                                [](const PlanPtr& node) { return only_names(node) ? node->child() : node; }));
}

bool reads_cache(const PlanPtr& plan, const CacheEntry& entry) {
  bool reads = false;
  for_each_node(plan, [&](const PlanPtr& node) {
    reads |= node->is<CachedRelation>() && node->as<CachedRelation>()->data->id() == entry.id();
  });
  return reads;
}

}  // namespace

CacheEntry::CacheEntry(Runtime& runtime, IdCounters& ids, const PlanPtr& with_cached_inputs,
                       StorageLevel level)
    : id_(ids.caches++),
      level_(level),
      scope_(runtime, ids),
      query_(scope_, optimize(with_cached_inputs, scope_.conf(), scope_.eval_context()),
             Query::Role::Cached) {}

bool CacheEntry::is_built() const { return source_ && !std::ranges::contains(blocks_, nullptr); }

Statistics CacheEntry::statistics() const {
  if (!is_built()) return estimate(query_.optimized_plan(), scope_.conf());
  Statistics stored{.rows = 0};
  for (const auto& block : blocks_) {
    stored.bytes += static_cast<double>(block->bytes.count());
    for (const Batch& batch : block->rows) *stored.rows += batch.full_size_rows();
  }
  return stored;
}

PhysicalPtr CacheEntry::settled_plan() const { return query_.is_final() ? query_.current_plan() : nullptr; }

const StagePlan& CacheEntry::source() {
  if (!source_) {
    source_ = lower(scope_, query_.final_plan());
    blocks_.resize(partition_count(source_->root));
  }
  return *source_;
}

void CacheManager::add(const PlanPtr& plan, StorageLevel level) {
  if (find(plan) || (!level.use_memory && !level.use_disk)) return;
  cached_.push_back(
      {plan, cache_key(plan), std::make_shared<CacheEntry>(runtime_, ids_, with_cached_data(plan), level)});
}

void CacheManager::remove(const PlanPtr& plan) {
  const std::string key = cache_key(plan);
  remove_if([&](const PlanPtr& candidate) { return cache_key(candidate) == key; });
}

void CacheManager::remove_if(const std::function<bool(const PlanPtr&)>& test) {
  // An entry that has yet to read a dropped one is planned again without it.
  std::vector<std::shared_ptr<CacheEntry>> dropped;
  for (Cached& cached : std::exchange(cached_, {})) {
    const bool is_removed = test(cached.plan);
    const auto is_read = [&](const auto& other) {
      return reads_cache(cached.entry->query().optimized_plan(), *other);
    };
    if (!is_removed && (cached.entry->is_built() || std::ranges::none_of(dropped, is_read))) {
      cached_.push_back(std::move(cached));
      continue;
    }
    release(*dropped.emplace_back(cached.entry));
    if (!is_removed) add(cached.plan, cached.entry->level());
  }
}

void CacheManager::refresh(const PlanRewrite& reread) {
  for (Cached& cached : std::exchange(cached_, {})) {
    const PlanPtr fresh = reread(cached.plan);
    if (fresh == cached.plan) {
      cached_.push_back(std::move(cached));
    } else {
      release(*cached.entry);
      add(fresh, cached.entry->level());
    }
  }
}

void CacheManager::release(const CacheEntry& entry) { runtime_.jobs.spend(work::DropCache{entry.id()}); }

std::shared_ptr<CacheEntry> CacheManager::find(const PlanPtr& plan) const {
  std::string key;
  for (const Cached& cached : cached_) {
    if (computing_root(cached.plan)->name() != computing_root(plan)->name() ||
        cached.plan->output().size() != plan->output().size())
      continue;
    if (key.empty()) key = cache_key(plan);
    if (cached.key == key) return cached.entry;
  }
  return nullptr;
}

PlanPtr CacheManager::with_cached_data(const PlanPtr& plan) const {
  if (cached_.empty()) return plan;
  const ExprRewrite in_subquery = [&](const ExprPtr& expr) {
    if (!expr->is<Subquery>()) return expr;
    Expr copy = *expr;
    std::get<Subquery>(copy.node).plan = with_cached_data(expr->as<Subquery>()->plan);
    return make_expr(std::move(copy));
  };
  return rewrite_down(plan, [&](const PlanPtr& node) {
    const std::shared_ptr<CacheEntry> entry = node == computing_root(node) ? find(node) : nullptr;
    if (!entry)
      return with_expressions(node, [&](const ExprPtr& expr) { return rewrite_up(expr, in_subquery); });
    CachedRelation relation{.columns = node->output(), .data = entry};
    for (std::size_t field = 0; field < relation.columns.size(); ++field) relation.fields.push_back(field);
    return make_plan(std::move(relation));
  });
}

}  // namespace firedrill
