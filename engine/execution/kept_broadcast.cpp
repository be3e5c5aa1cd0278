#include "engine/execution/kept_broadcast.hpp"

#include "engine/column/builder.hpp"
#include "engine/execution/actions.hpp"
#include "engine/execution/lowering.hpp"
#include "engine/expr/build.hpp"

namespace firedrill {
namespace {

// For each broadcast row, whether some streamed row matches it.
std::vector<bool> find_matches(QueryScope& scope, const StagePlan& plan, Batch rows,
                               std::int64_t broadcast_id) {
  const JoinRows& join = *plan.root->as<JoinRows>();
  const StagePlan streamed{plan.root->child(join.build_left ? 1 : 0), plan.shuffles, plan.caches};
  if (!join.condition) return std::vector<bool>(rows.rows, take_rows(scope, streamed, 1).rows > 0);

  std::vector<bool> matched(rows.rows);
  Exprs columns = plan.root->child(join.build_left ? 0 : 1)->output();
  columns.push_back(new_attribute({"row", TypeKind::Long, false}));
  rows.columns.push_back(generate_column<std::int64_t>(TypeKind::Long, rows.rows, std::identity()));
  std::vector<Batch> numbered;
  if (rows.rows > 0) numbered.push_back(std::move(rows));
  StagePlan search = streamed;
  search.root = make_plan(
      JoinRows{.algorithm = join.algorithm,
               .type = JoinType::LeftSemi,
               .condition = join.condition,
               .build_left = true},
      {make_plan(BroadcastRead{columns, make_broadcast(broadcast_id, schema_of(columns), numbered)}),
       streamed.root});
  const auto stage =
      std::make_shared<PlanStage>(search, scope.setting, [](BatchStream& found, int /*partition*/) {
        std::vector<Batch> numbers;
        while (const std::optional<Batch> batch = found.next())
          numbers.push_back({{batch->columns.back()}, batch->rows});
        return numbers;
      });
  run_unless_empty(scope.jobs, whole_job(stage));
  for (const Batch& numbers : stage->take_rows()) {
    for (std::int64_t row = 0; row < numbers.rows; ++row)
      matched[numbers.columns[0].at<std::int64_t>(row)] = true;
  }
  return matched;
}

Batch rows_where(const Batch& rows, const std::vector<bool>& matched, bool wanted) {
  Rows chosen;
  for (RowIndex row = 0; row < rows.rows; ++row) {
    if (matched[row] == wanted) chosen.push_back(row);
  }
  return take(rows, chosen);
}

}  // namespace

PlanPtr join_keeping_broadcast(QueryScope& scope, const StagePlan& join, const StageOutput& broadcast) {
  using enum JoinType;
  JoinRows pairs = *join.root->as<JoinRows>();
  Batch rows = one_batch(broadcast.broadcast_rows, broadcast.plan->output());
  const std::vector<bool> matched = find_matches(scope, join, rows, broadcast.broadcast_id);
  const auto from_driver = [&](Batch batch) {
    return make_plan(LocalScan{join.root->output(), std::move(batch), scope.jobs.default_parallelism()});
  };
  if (pairs.type == Existence) {
    rows.columns.push_back(
        generate_column<bool>(TypeKind::Boolean, rows.rows, [&](std::int64_t row) { return matched[row]; }));
    return from_driver(rows);
  }
  rows = rows_where(rows, matched, pairs.type == LeftSemi);
  if (pairs.type == LeftSemi || pairs.type == LeftAnti) return from_driver(rows);

  std::vector<Column> padding;
  for (const ExprPtr& column : join.root->child(pairs.build_left ? 1 : 0)->output())
    padding.push_back(Column::nulls(column->type, rows.rows));
  rows.columns.insert_range(pairs.build_left ? rows.columns.end() : rows.columns.begin(), padding);
  const JoinType keeping_streamed = pairs.build_left ? RightOuter : LeftOuter;
  pairs.type = pairs.type == FullOuter ? keeping_streamed : Inner;
  return make_plan(UnionRows{}, {make_plan(std::move(pairs), join.root->children()),
                                 one_partition_of(join.root->output(), rows)});
}

}  // namespace firedrill
