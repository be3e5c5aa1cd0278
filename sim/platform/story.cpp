#include "sim/platform/story.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/platform/faults.hpp"
#include "sim/platform/jobs/limits.hpp"

namespace firedrill::sim {
namespace {

std::string describe_action(const Action& action) {
  return std::visit(Overloaded{
                        [](const action::ChangeFiles& change) { return change.description; },
                        [](const action::ChangeClusters& change) { return change.description; },
                        [](const action::Strike& strike) { return describe_fault(strike); },
                        [](const action::StartRun& run) { return "run " + run.job; },
                        [](const action::Repair& repair) { return "repair " + repair.job; },
                        [](const action::Cancel& cancel) { return "cancel " + cancel.job; },
                        [](const action::EditJob& edit) { return "edit " + edit.job.key; },
                        [](const action::Flaky& flaky) {
                          return fmt::format("{} fails with probability {}",
                                             flaky.task.empty() ? "each task" : flaky.task,
                                             flaky.probability);
                        },
                    },
                    action);
}

bool names_or_any(const std::string& wanted, const std::string& key) {
  return wanted.empty() || wanted == key;
}

}  // namespace

Story::Story(Workspace& workspace, ProgressListener listener)
    : workspace_(workspace), listener_(std::move(listener)) {
  workspace.observer = this;
  for (const Event& event : workspace.simulation.events) events_.push_back({&event});
}

// As an event of its own, since a trigger may fire in the middle of the scheduler's work.
template <class Kind>
void Story::fire_where(const auto& matches) {
  for (Armed& armed : events_) {
    const Kind* trigger = std::get_if<Kind>(&armed.event->trigger);
    if (armed.fired || trigger == nullptr || !matches(*trigger)) continue;
    armed.fired = true;
    armed.timer = loop_.after({}, [this, &armed] { apply(armed.event->action); });
  }
}

void Story::play() {
  arm();
  const bool starts_runs = std::ranges::any_of(events_, [](const Armed& armed) {
    return std::holds_alternative<action::StartRun>(armed.event->action) &&
           !std::holds_alternative<trigger::AfterAll>(armed.event->trigger) &&
           !std::holds_alternative<trigger::AfterRun>(armed.event->trigger);
  });
  loop_.post([&] { jobs_.begin(!starts_runs); });
  loop_.run_for(last_planned_moment() - loop_.now());
  wait_for_runs();
  for (Armed& armed : events_) {
    if (!std::holds_alternative<trigger::AfterAll>(armed.event->trigger)) continue;
    armed.fired = true;
    apply(armed.event->action);
    wait_for_runs();
  }

  if (loop_.now() == Instant::max())
    workspace_.notice(
        "Virtual time reached its limit of 292 years. What came later shows as taking no time.");
  for (const Armed& armed : events_) {
    if (!armed.fired) deferred_.push_back(&armed.event->action);
  }
  for (const Action* action : deferred_) {
    const std::string description = describe_action(*action);
    if (!description.empty())
      workspace_.notice(fmt::format("The run ended before this event could happen: {}.", description));
  }
}

void Story::wait_for_runs() {
  loop_.run_until([this] { return jobs_.idle(); });
}

// Only what may lead to a run is waited for. Anything else would just keep a shared cluster up.
Instant Story::last_planned_moment() const {
  const bool has_sequel = std::ranges::any_of(events_, [](const Armed& armed) {
    return std::holds_alternative<trigger::AfterAll>(armed.event->trigger);
  });
  Duration last = workspace_.simulation.until;
  for (const auto& [trigger, action] : workspace_.simulation.events) {
    const bool runs =
        std::holds_alternative<action::StartRun>(action) || std::holds_alternative<action::Repair>(action);
    if (const auto* at = std::get_if<trigger::At>(&trigger); at != nullptr && (runs || has_sequel))
      last = std::max(last, at->offset);
  }
  return Instant{last};
}

void Story::arm() {
  fire_where<trigger::BeforeStart>([](auto) { return true; });
  for (Armed& armed : events_) {
    if (const auto* at = std::get_if<trigger::At>(&armed.event->trigger)) {
      armed.due = Instant{at->offset};
      armed.timer = loop_.at(armed.due, [this, &armed] {
        armed.fired = true;
        apply(armed.event->action);
      });
    } else if (const auto* every = std::get_if<trigger::Every>(&armed.event->trigger)) {
      FD_CHECK(every->period > Duration{});
      repeat(armed, every->routine_from.value_or(every->period));
    }
  }
}

// Without `until`, it repeats for as long as anything runs.
void Story::repeat(Armed& armed, Duration wait) {
  const auto& every = std::get<trigger::Every>(armed.event->trigger);
  const Duration until = every.routine_from ? Duration{} : workspace_.simulation.until;
  const Instant next = later(loop_.now(), wait);
  if (next == Instant::max() || (until > Duration{} && next > Instant{until})) return;
  if (++armed.times > kMaxFirings) {
    return workspace_.notice(fmt::format("This event was repeated {} times, which is the limit: {}.",
                                         kMaxFirings, describe_action(armed.event->action)));
  }
  armed.due = next;
  armed.timer = loop_.at(next, [this, &armed, period = every.period] {
    armed.fired = true;
    apply(armed.event->action);
    repeat(armed, period);
  });
}

Instant Story::next_timed_event() const {
  Instant next = Instant::max();
  for (const Armed& armed : events_) {
    if (armed.due >= loop_.now()) next = std::min(next, armed.due);
  }
  return next;
}

std::vector<int> Story::watched_lines(const std::string& task) const {
  std::vector<int> lines;
  for (const Armed& armed : events_) {
    const auto* after = std::get_if<trigger::AfterLine>(&armed.event->trigger);
    if (armed.fired || after == nullptr || !names_or_any(after->task, task)) continue;
    if (!std::ranges::contains(lines, after->line)) lines.push_back(after->line);
  }
  return lines;
}

void Story::after_line(const std::string& task, int line) {
  fire_where<trigger::AfterLine>(
      [&](const auto& after) { return after.line == line && names_or_any(after.task, task); });
  loop_.run_for({});
}

void Story::report_progress(std::string_view subject, std::optional<int> stage, double share) const {
  if (!listener_) return;
  const Duration until = workspace_.simulation.until;
  if (until > Duration{}) share = std::chrono::duration<double>(loop_.now().time_since_epoch()) / until;
  listener_({loop_.now(), share, subject, stage});
}

void Story::stage_progressed(const std::string& task, int stage, double progress) {
  report_progress(task, stage, progress);
  fire_where<trigger::AtStage>([&](const auto& at) {
    return at.id == stage && at.progress <= progress && names_or_any(at.task, task);
  });
}

void Story::run_ended(const std::string& job) {
  report_progress(job, std::nullopt, 1);
  const std::deque<RunRecord>& runs = workspace_.record.runs;
  for (Armed& armed : events_) {
    const auto* after = std::get_if<trigger::AfterRun>(&armed.event->trigger);
    if (after == nullptr || !names_or_any(after->job, job)) continue;
    // Once for each run, however often it is repaired; and never so often that events feed on their own runs.
    const std::int64_t ended = std::ranges::count_if(runs, [&](const RunRecord& run) {
      return run.job == job && !run.tasks.empty() && (run.ended || !run.repairs.empty());
    });
    const std::int64_t prompted =
        std::ranges::count(runs, std::optional<std::int64_t>(), &RunRecord::parent) - sequels_;
    if (armed.times >= std::min(ended, prompted)) continue;
    ++armed.times;
    armed.fired = true;
    loop_.post([this, &action = armed.event->action] {
      sequels_ += std::holds_alternative<action::StartRun>(action) ? 1 : 0;
      apply(action);
    });
  }
}

void Story::executors_started() {
  for (const Action* action : std::exchange(deferred_, {})) apply(*action);
}

bool Story::strike(const Action& action) {
  const auto& fault = std::get<action::Strike>(action);
  Cluster* const cluster = workspace_.clusters.find_active(fault.cluster);
  if (cluster == nullptr) {
    if (!std::ranges::contains(deferred_, &action)) deferred_.push_back(&action);
    return false;
  }
  if (inflict(fault, *cluster)) return true;
  workspace_.notice(
      fmt::format("This event found no such worker, and did nothing: {}.", describe_fault(fault)));
  return false;
}

void Story::apply(const Action& action) {
  if (std::holds_alternative<action::Strike>(action) && !strike(action)) return;
  if (std::string description = describe_action(action); !description.empty()) {
    workspace_.record.actions.push_back({loop_.now(), std::move(description)});
  }
  std::visit(Overloaded{
                 [&](const action::ChangeFiles& change) {
                   workspace_.lookahead.discard_all();
                   ++workspace_.activity;
                   change.apply(loop_.now());
                 },
                 [&](const action::ChangeClusters& change) { change.apply(workspace_.clusters); },
                 [](const action::Strike&) {},
                 [&](const auto& request) { jobs_.perform(request); },
             },
             action);
}

}  // namespace firedrill::sim
