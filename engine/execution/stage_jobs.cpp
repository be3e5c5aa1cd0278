#include "engine/execution/stage_jobs.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "engine/adaptive/map_status.hpp"
#include "engine/base/limits.hpp"
#include "engine/execution/lowering.hpp"
#include "engine/execution/range_bounds.hpp"
#include "engine/execution/subqueries.hpp"

namespace firedrill {
namespace {

Job shuffle_job(QueryScope& scope, StageOutput& stage) {
  const std::shared_ptr<Shuffle>& shuffle = shuffle_of(scope, stage);
  // The job may outlive the query, if a new plan has no use for it. So it keeps the shuffle alive.
  Job job{std::shared_ptr<Stage>(shuffle, shuffle->map_stage.get())};
  for (int map = 0; map < std::ssize(shuffle->outputs); ++map) {
    if (!shuffle->outputs[map]) job.partitions.push_back(map);
  }
  return job;
}

Job broadcast_job(QueryScope& scope, StageOutput& stage) {
  Job job = whole_job(std::make_shared<PlanStage>(lower(scope, stage.plan->child()), scope.setting));
  job.description = "broadcast exchange";
  stage.collector = job.stage;
  return job;
}

Job cache_job(QueryScope& scope, const StageOutput& stage) {
  const CachedRelation& relation = *stage.plan->as<CachedRelation>();
  if (relation.data->is_built()) return {};
  const RowConsumer discard = [](BatchStream& rows, int /*partition*/) {
    while (rows.next()) {
    }
    return std::vector<Batch>();
  };
  StagePlan scan = lower(scope, make_physical(CachedRelation{.data = relation.data}));
  return whole_job(std::make_shared<PlanStage>(std::move(scan), scope.setting, discard));
}

void finish_shuffle(StageOutput& stage, const Conf& conf) {
  Statistics written{.rows = 0, .measured = true};
  for (const auto& output : stage.shuffle->outputs) {
    written.bytes += static_cast<double>(output->data_size.count());
    *written.rows += output->records;
  }
  stage.statistics = written;
  if (!stage.shuffle->outputs.empty()) stage.partition_bytes = reducer_sizes(*stage.shuffle, conf);
}

void check_broadcast_rows(const BroadcastExchange& exchange, std::int64_t rows) {
  // Keys that pack into one long get a table of their own kind, which has room for more.
  int key_bytes = 0;
  for (const ExprPtr& key : exchange.keys) key_bytes += key->type.is_integral() ? key->type.fixed_width() : 9;
  const std::int64_t limit = key_bytes <= 8 ? 512'000'000 : 357'913'941;
  if (rows >= limit)
    fail(ErrorClass::Spark, "",
         fmt::format("Cannot broadcast the table over {} rows: {} rows.", limit, rows));
}

void finish_broadcast(QueryScope& scope, StageOutput& stage) {
  constexpr Bytes kHashEntry{24};  // A row's length and link, and its slots in the table.
  const BroadcastExchange& exchange = *stage.plan->as<BroadcastExchange>();
  std::vector<Batch> batches =
      std::static_pointer_cast<PlanStage>(std::exchange(stage.collector, nullptr))->take_rows();
  const work::ReceiveRows received = rows_received(batches);
  scope.jobs.spend(received);
  check_broadcast_rows(exchange, received.rows);
  const work::BuildBroadcast build{scope.ids.broadcasts++, received.rows,
                                   received.bytes + kHashEntry * (exchange.keys.empty() ? 0 : received.rows)};
  scope.jobs.spend(build);
  if (const Bytes limit = scope.conf().bytes("spark.sql.maxBroadcastTableSize"); build.bytes >= limit) {
    fail(ErrorClass::Spark, "",
         fmt::format("Cannot broadcast the table that is larger than {}: {}.", spark_size_text(limit),
                     spark_size_text(build.bytes)));
  }
  stage.broadcast = make_broadcast(build.id, schema_of(stage.plan->output()), batches);
  stage.broadcast_id = build.id;
  stage.broadcast_rows = std::move(batches);
  stage.statistics = {static_cast<double>(build.bytes.count()), build.rows, true};
}

void finish_stage(QueryScope& scope, StageOutput& stage) {
  if (const auto* cached = stage.plan->as<CachedRelation>()) {
    stage.statistics = cached->data->statistics();
    stage.statistics->measured = true;
  } else if (stage.plan->is<Exchange>()) {
    finish_shuffle(stage, scope.conf());
  } else {
    finish_broadcast(scope, stage);
  }
}

void start_stage(QueryScope& scope, const std::shared_ptr<StageOutput>& stage) {
  if (stage->statistics || std::ranges::contains(scope.running | std::views::values, stage)) return;
  Job job = stage->plan->is<Exchange>()            ? shuffle_job(scope, *stage)
            : stage->plan->is<BroadcastExchange>() ? broadcast_job(scope, *stage)
                                                   : cache_job(scope, *stage);
  if (job.partitions.empty()) {
    finish_stage(scope, *stage);
  } else {
    scope.running.emplace(scope.jobs.submit(std::move(job)), stage);
  }
}

}  // namespace

void finish_any_stage(QueryScope& scope, const StageOutputs& stages) {
  StageOutputs broadcasts_first = stages;
  std::ranges::stable_partition(broadcasts_first,
                                [](const auto& stage) { return is_broadcast(stage->plan); });
  for (const auto& stage : broadcasts_first) start_stage(scope, stage);
  if (std::ranges::any_of(stages, [](const auto& stage) { return stage->statistics.has_value(); })) return;

  std::vector<JobId> jobs;
  for (const auto& [job, stage] : scope.running) {
    if (std::ranges::contains(stages, stage)) jobs.push_back(job);
  }
  finish_stage(scope, *scope.running.extract(scope.jobs.wait_any(jobs)).mapped());
}

void cancel_stages(QueryScope& scope) {
  for (const auto& [job, stage] : std::exchange(scope.running, {})) scope.jobs.cancel(job);
}

const std::shared_ptr<Shuffle>& shuffle_of(QueryScope& scope, StageOutput& stage) {
  if (stage.shuffle) return stage.shuffle;
  const Exchange& exchange = *stage.plan->as<Exchange>();
  StagePlan input = lower(scope, stage.plan->child());
  ShuffleWrite write{exchange.kind, limits::checked_partitions(exchange.partitions)};
  for (const ExprPtr& key : exchange.keys) write.keys.push_back(with_subquery_values(scope, key));
  if (write.kind == ShuffleWrite::Kind::Range) {
    write.bounds = sample_range_bounds(scope, input, write.keys, write.partitions);
    write.partitions = static_cast<int>(write.bounds.rows) + 1;
  }
  stage.shuffle = make_shuffle(scope, input, std::move(write));
  return stage.shuffle;
}

const StageOutput& finished_broadcast(QueryScope& scope, const QueryStage& stage) {
  if (stage.is_finished()) return *stage.result;
  // Only a plan without AQE gets here, and only such a plan has a time limit.
  const std::int64_t start = scope.jobs.now_micros();
  finish_any_stage(scope, {stage.result});
  const Duration limit = scope.conf().duration("spark.sql.broadcastTimeout");
  if (limit > Duration{} && std::chrono::microseconds(scope.jobs.now_micros() - start) > limit) {
    fail(ErrorClass::Spark, "",
         fmt::format(
             "Could not execute broadcast in {} secs. Raise spark.sql.broadcastTimeout, or turn broadcast "
             "joins off by setting spark.sql.autoBroadcastJoinThreshold to -1.",
             std::chrono::duration_cast<std::chrono::seconds>(limit).count()));
  }
  return *stage.result;
}

std::shared_ptr<Shuffle> make_shuffle(QueryScope& scope, const StagePlan& input, ShuffleWrite write) {
  auto shuffle = std::make_shared<Shuffle>();
  shuffle->id = scope.ids.shuffles++;
  shuffle->reducers = write.partitions;
  auto stage = std::make_shared<PlanStage>(input.then(std::move(write)), scope.setting);
  stage->write_to(*shuffle);
  shuffle->map_stage = std::move(stage);
  return shuffle;
}

}  // namespace firedrill
