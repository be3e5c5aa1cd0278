#include "lab/expect/record_table.hpp"

#include <algorithm>

#include "engine/column/builder.hpp"
#include "lab/expect/json_columns.hpp"
#include "sim/record/json.hpp"

namespace firedrill::lab {
namespace {

// One of everything, with nothing left null, so that a record with no error still has `error.line`.
sim::Record specimen_record() {
  const sim::QueryRecord::Plan plan{.description = {.root = {.rows = 0}}};
  const sim::ApplicationRecord application{
      .settings = {{"", ""}},
      .executors = {{.removed = sim::Instant{}}},
      .jobs = {{.query = 0, .stages = {{.parents = {0}}}, .failure = ""}},
      .queries = {{.plans = {plan, plan}}},
      .stages = {{.operators = {""},
                  .parents = {0},
                  .failure = "",
                  .tasks = {{.failure = sim::TaskFailure{}}},
                  .hot_key = HotKey{}}},
      .calls = {{.jobs = {0}}},
  };
  const sim::AttemptRecord attempt{
      .error = sim::ProgramError{.condition = "-", .origin = std::make_shared<const Origin>()},
      .application = application,
      .iteration = 0,
      .cluster = 0,
      .program = std::make_shared<const sim::Program>(),
      .values = {{"", ""}},
      .child_run = 0};
  return {.runs = {{.tasks = {{.attempts = {attempt}, .outcome = false}},
                    .parent = 0,
                    .parameters = {{"", ""}},
                    .repairs = {{}}}},
          .clusters = {{.run = 0,
                        .termination_code = "",
                        .events = {{}},
                        .nodes = {{.until = sim::Instant{}}},
                        .init_scripts = {{.exit_code = 0}},
                        .libraries = {{}}}},
          .notifications = {{.task = "-", .payload = "\"\""}},
          .findings = {{.place = {.run = 0, .attempt = 0, .stage = 0, .cluster = 0}}}};
}

// Named columns of one length.
class NamedColumns {
 public:
  void add(std::string name, Column values) {
    schema_.push_back({std::move(name), values.type()});
    columns_.push_back(std::move(values));
  }
  void add_fields_of(const Column& structs, const std::function<std::string(const std::string&)>& rename) {
    const Schema& fields = structs.type().fields();
    for (std::size_t at = 0; at < fields.size(); ++at) add(rename(fields[at].name), structs.child(at));
  }
  [[nodiscard]] Column as_structs(std::int64_t rows) const {
    return Column::of_fields(DataType::struct_of(schema_), columns_, rows);
  }
  [[nodiscard]] Table as_row() const { return {schema_, {columns_, 1}}; }

 private:
  Schema schema_;
  std::vector<Column> columns_;
};

const Column& field_of(const Column& structs, std::string_view name) {
  const Schema& fields = structs.type().fields();
  const auto found = std::ranges::find(fields, name, &Field::name);
  FD_CHECK(found != fields.end());
  return structs.child(found - fields.begin());
}

// The elements of the named array, over all the structs.
Column all_in(const Column& structs, std::string_view name) {
  return field_of(structs, name).compacted().child();
}

Column row_or_null(const Column& values, std::int64_t row) {
  return row >= 0 && row < values.size() ? values.slice(row, 1) : Column::nulls(values.type(), 1);
}

Column as_one_array(const Column& elements) {
  const auto offsets =
      generate_column<std::int64_t>(TypeKind::Long, 2, [&](std::int64_t at) { return at * elements.size(); });
  return Column({.type = DataType::array(elements.type()),
                 .size = 1,
                 .offsets = offsets.layout().values,
                 .children = {elements}});
}

// `duration` is then the summary of the tasks' durations, and the stage's own becomes `elapsed`.
Column with_summary_on_top(const Column& stages) {
  NamedColumns flat;
  flat.add_fields_of(stages, [](const std::string& name) {
    return name == "duration" ? "elapsed" : name == "duration_ms" ? "elapsed_ms" : name;
  });
  flat.add_fields_of(field_of(stages, "summary"), std::identity{});
  return flat.as_structs(stages.size());
}

// Each with the start, duration, output and error of its last attempt.
Column tasks_by_key(const Column& tasks) {
  NamedColumns keyed;
  for (std::int64_t row = 0; row < tasks.size(); ++row) {
    const Column attempts = all_in(tasks.slice(row, 1), "attempts");
    NamedColumns task;
    task.add_fields_of(tasks.slice(row, 1), std::identity{});
    for (const char* name : {"start", "start_ms", "duration", "duration_ms", "stdout", "error"}) {
      task.add(name, row_or_null(field_of(attempts, name), attempts.size() - 1));
    }
    keyed.add(std::string(field_of(tasks, "task_key").text(row)), task.as_structs(1));
  }
  return keyed.as_structs(1);
}

// A field of the attempt that ended first, or last, among those in which it is not null.
Column by_time_of_end(const Column& attempts, std::string_view field, bool first) {
  const Column& values = field_of(attempts, field);
  const auto end_of = [&](std::int64_t row) {
    return field_of(attempts, "start_ms").data<std::int64_t>()[row] +
           field_of(attempts, "duration_ms").data<std::int64_t>()[row];
  };
  // A loop or a run_job task ends with the attempt that failed it, and that one has the cause.
  const auto is_code = [&](std::int64_t row) { return !field_of(attempts, "cluster").is_null(row); };
  std::int64_t chosen = -1;
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) continue;
    const bool is_better =
        chosen < 0 || (end_of(row) == end_of(chosen) ? is_code(row) && !is_code(chosen)
                                                     : (end_of(row) < end_of(chosen)) == first);
    if (is_better) chosen = row;
  }
  return row_or_null(values, chosen);
}

Column slowest_of(const Column& stages) {
  const std::span elapsed(field_of(stages, "elapsed_ms").data<std::int64_t>(), stages.size());
  return row_or_null(stages, std::ranges::max_element(elapsed) - elapsed.begin());
}

}  // namespace

Table record_table(const sim::Record& record) {
  const std::vector<const sim::StageRecord*> listed = sim::stages_as_listed(record);
  auto stage = listed.begin();
  const Column whole =
      json_column(sim::record_json_without_tasks(record), sim::record_json(specimen_record()),
                  [&](const sim::TextSink& sink) { sim::write_tasks_json(**stage++, sink); });
  const Column runs = all_in(whole, "runs");
  const auto last = std::ranges::find_if(record.runs.rbegin(), record.runs.rend(),
                                         [](const sim::RunRecord& each) { return !each.parent; });
  const Column run = row_or_null(runs, record.runs.rend() - last - 1);
  const Column tasks = all_in(run, "tasks");
  const Column attempts = all_in(tasks, "attempts");
  const Column stages = with_summary_on_top(all_in(attempts, "stages"));

  NamedColumns row;
  row.add_fields_of(whole, std::identity{});
  row.add("run", run);
  row.add("tasks", tasks_by_key(tasks));
  row.add("error", by_time_of_end(attempts, "error", true));
  row.add("stdout", by_time_of_end(attempts, "stdout", false));
  row.add("slowest_stage", slowest_of(stages));
  row.add("stages", as_one_array(stages));
  for (const char* name : {"calls", "queries", "executors"})
    row.add(name, as_one_array(all_in(attempts, name)));
  return row.as_row();
}

}  // namespace firedrill::lab
