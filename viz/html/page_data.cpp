#include "viz/html/page_data.hpp"

#include <set>

#include "sim/record/baseline.hpp"
#include "sim/record/summary.hpp"
#include "viz/focus.hpp"
#include "viz/line_marks.hpp"

namespace firedrill::viz {
namespace {

using sim::JsonWriter;

void write_program(JsonWriter& json, const sim::AttemptRecord& attempt) {
  json.field("file", attempt.program->file).field("source", attempt.program->source);
  json.objects("marks", line_marks(attempt), [&](JsonWriter&, const auto& entry) {
    const auto& [line, mark] = entry;
    json.field("line", line)
        .field("kind", kind_name(mark.kind))
        .field("failed", mark.failed)
        .field("culprit", mark.culprit);
    json.field("jobs", std::vector(mark.jobs.begin(), mark.jobs.end()));
  });
}

void write_attempt(JsonWriter& json, const sim::AttemptRecord& attempt, Spoilers spoilers) {
  json.field("number", attempt.number).field("repair", attempt.repair).field("iteration", attempt.iteration);
  json.field("result", result_name(attempt.result)).field("code", attempt.termination_code);
  write_page_span(json, attempt.start, attempt.duration);
  json.field("setup", sim::whole_ms(attempt.setup))
      .field("cluster", attempt.cluster)
      .field("childRun", attempt.child_run);
  json.field("stdout", attempt.stdout_text).field("stderr", attempt.stderr_text);
  write_page_pairs(json, "values", attempt.values);
  if (const auto& error = attempt.error) {
    json.object("error", [&] {
      json.field("type", error->type).field("condition", error->condition).field("message", error->message);
      json.field("file", error->file).field("line", error->line).field("traceback", error->traceback);
    });
  }
  if (attempt.program) json.object("program", [&] { write_program(json, attempt); });
  write_page_application(json, attempt.application, spoilers);
}

void write_pass(JsonWriter& json, const sim::PassRecord& pass) {
  write_page_span(json, pass.start, pass.duration);
  json.field("result", result_name(pass.result)).field("tasks", pass.tasks);
}

// As the parameters of a link.
void write_focus(JsonWriter& json, const Focus& focus) {
  json.object("focus", [&] {
    if (focus.run != nullptr) json.field("run", focus.run_number);
    if (focus.task != nullptr) json.field("task", focus.task->task_key);
    if (focus.attempt != nullptr) json.field("attempt", focus.attempt - focus.task->attempts.data() + 1);
    if (focus.stage != nullptr) json.field("stage", stage_label(*focus.stage));
  });
}

void write_run(JsonWriter& json, const sim::RunRecord& run, Spoilers spoilers) {
  json.field("id", run.id)
      .field("job", run.job)
      .field("result", result_name(run.result))
      .field("trigger", run.trigger);
  write_page_span(json, run.start, run.duration);
  json.field("working", sim::working_ms(run))
      .field("queued", sim::whole_ms(run.queued))
      .field("runAs", run.run_as);
  json.field("blockers", run.blockers);
  write_page_pairs(json, "parameters", run.parameters);
  json.object("original", [&] { write_pass(json, run.original); })
      .objects("repairs", run.repairs, write_pass);
  json.objects("tasks", run.tasks, [&](JsonWriter&, const sim::JobTaskRecord& task) {
    json.field("key", task.task_key)
        .field("result", result_name(task.result))
        .field("dependsOn", task.depends_on);
    json.field("runIf", task.run_if).field("loop", task.loop).field("outcome", task.outcome);
    json.objects("attempts", task.attempts,
                 [&](JsonWriter&, const auto& attempt) { write_attempt(json, attempt, spoilers); });
  });
}

void write_runs(JsonWriter& json, const sim::Record& record, Spoilers spoilers) {
  std::map<std::string, std::optional<sim::Baseline>> baselines;
  for (const sim::RunRecord& run : record.runs) {
    if (!baselines.contains(run.job)) baselines[run.job] = sim::job_baseline(record, run.job);
  }
  json.objects("jobs", baselines, [&](JsonWriter&, const auto& entry) {
    json.field("key", entry.first);
    if (const std::optional<sim::Baseline>& baseline = entry.second) {
      json.object("baseline", [&] {
        json.field("median", baseline->median_ms)
            .field("low", baseline->low_ms)
            .field("high", baseline->high_ms)
            .field("runs", baseline->runs);
      });
    }
  });
  int number = 0;
  json.objects("runs", record.runs, [&](JsonWriter&, const sim::RunRecord& run) {
    const std::optional<sim::Baseline>& baseline = baselines[run.job];
    json.field("number", ++number).field("slow", baseline && sim::is_jump(*baseline, sim::working_ms(run)));
    write_focus(json, find_focus(record, {.run = number}, spoilers == Spoilers::Shown));
    write_run(json, run, spoilers);
  });
}

void write_page_cluster(JsonWriter& json, const sim::ClusterRecord& cluster) {
  json.field("key", cluster.key)
      .field("run", cluster.run)
      .field("nodeType", cluster.node_type)
      .field("workers", cluster.workers);
  json.field("driverType", cluster.driver_node_type).field("version", cluster.spark_version);
  json.field("code", cluster.termination_code).field("message", cluster.termination_message);
  json.objects("events", cluster.events, [&](JsonWriter&, const sim::ClusterEvent& event) {
    json.field("at", sim::whole_ms(event.at)).field("type", event.type).field("message", event.message);
  });
  json.objects("scripts", cluster.init_scripts, [&](JsonWriter&, const sim::InitScriptRecord& script) {
    json.field("path", script.path).field("status", script.status).field("exitCode", script.exit_code);
    json.field("stdout", script.stdout_text).field("stderr", script.stderr_text);
    write_page_span(json, script.start, script.duration);
  });
  json.objects("libraries", cluster.libraries, [&](JsonWriter&, const sim::LibraryRecord& library) {
    json.field("name", library.name).field("requested", library.requested).field("version", library.version);
    json.field("scope", library.scope).field("status", library.status).field("hides", library.hides);
    json.field("message", library.message).field("at", sim::whole_ms(library.at));
  });
}

void write_notification(JsonWriter& json, const sim::NotificationRecord& sent) {
  json.field("event", sent.event).field("job", sent.job).field("run", sent.run).field("task", sent.task);
  json.field("at", sim::whole_ms(sent.at))
      .field("destination", sent.destination)
      .field("payload", sent.payload);
}

void write_finding(JsonWriter& json, const sim::Finding& finding) {
  json.field("cause", finding.cause).field("title", finding.title).field("evidence", finding.evidence);
  json.field("fixes", finding.fixes).field("falseFixes", finding.false_fixes);
  const sim::FindingPlace& place = finding.place;
  json.object("place", [&] {
    if (place.run) json.field("run", *place.run + 1);
    if (!place.task.empty()) json.field("task", place.task);
    if (place.attempt) json.field("attempt", *place.attempt + 1);
    if (place.stage) json.field("stage", stage_label({.id = *place.stage, .attempt = place.stage_attempt}));
    if (place.cluster) json.field("cluster", *place.cluster + 1);
  });
}

void write_spoilers(JsonWriter& json, const sim::Record& record, const Caption& caption) {
  json.field("about", caption.about).field("variantAbout", caption.variant_about);
  json.objects("findings", record.findings, write_finding);
  json.objects("actions", record.actions, [&](JsonWriter&, const sim::ActionRecord& action) {
    json.field("at", sim::whole_ms(action.at)).field("text", action.description);
  });
  json.objects("expectations", record.expectations, [&](JsonWriter&, const sim::Expectation& expectation) {
    json.field("text", expectation.text)
        .field("holds", expectation.holds)
        .field("compared", expectation.compared);
  });
  json.field("notices", record.notices);  // They name events that could not happen.
}

void write_exhibit(JsonWriter& json, const Exhibit& exhibit, Spoilers spoilers) {
  const auto& [record, caption] = exhibit;
  json.field("title", caption.title)
      .field("variant", caption.variant)
      .field("weight", caption.largest_weight);
  json.field("epoch", record->start_micros / 1000);
  write_focus(json, find_focus(*record, {}, spoilers == Spoilers::Shown));
  write_runs(json, *record, spoilers);
  json.objects("clusters", record->clusters, write_page_cluster)
      .objects("notifications", record->notifications, write_notification);
  if (spoilers == Spoilers::Shown) {
    write_spoilers(json, *record, caption);
  } else {
    write_spoilers(json, {}, {});
  }
}

}  // namespace

void write_page_span(JsonWriter& json, sim::Instant start, Duration duration) {
  json.field("start", sim::whole_ms(start)).field("duration", sim::whole_ms(duration));
}

std::string page_data(std::span<const Exhibit> exhibits, Spoilers spoilers) {
  JsonWriter json;
  json.objects("metrics", sim::task_metrics(), [&](JsonWriter&, const sim::Metric& metric) {
    using enum sim::Metric::Unit;
    json.field("name", metric.name)
        .field("unit", metric.unit == Milliseconds ? "time"
                       : metric.unit == Size       ? "size"
                                                   : "count");
  });
  json.objects("exhibits", exhibits,
               [&](JsonWriter&, const Exhibit& exhibit) { write_exhibit(json, exhibit, spoilers); });
  return '{' + json.text() + '}';
}

}  // namespace firedrill::viz
