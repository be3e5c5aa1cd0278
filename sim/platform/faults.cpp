#include "sim/platform/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace firedrill::sim {
namespace {

std::string describe_action(const Action& action) {
  return std::visit(
      Overloaded{
          [](const action::ChangeFiles& change) { return change.description; },
          [](const action::KillExecutor& kill) { return fmt::format("kill executor {}", kill.executor); },
          [](const action::LoseNode& loss) { return fmt::format("lose node {}", loss.node); },
          [](const action::SlowNode& slow) {
            return fmt::format("slow the node of executor {} by a factor of {}", slow.executor, slow.factor);
          },
          [](const action::FillDisk& fill) {
            return fmt::format("fill the disk of executor {}, leaving {}", fill.executor, spark_size_text(fill.leave));
          },
          [](const action::PartitionNetwork& cut) {
            return fmt::format("cut executor {} off for {} s", cut.executor,
                               std::chrono::duration<double>(cut.lasts).count());
          },
      },
      action);
}

}  // namespace

Faults::Faults(EventLoop& loop, Lookahead& lookahead, const std::vector<Event>& events, Record& record)
    : loop_(loop), lookahead_(lookahead), record_(record) {
  for (const Event& event : events) events_.push_back({&event});
}

// As an event of its own, since a trigger may fire in the middle of the scheduler's work.
template <class Kind>
void Faults::fire_where(const auto& matches) {
  for (Armed& armed : events_) {
    const Kind* trigger = std::get_if<Kind>(&armed.event->trigger);
    if (armed.fired || trigger == nullptr || !matches(*trigger)) continue;
    armed.fired = true;
    armed.timer = loop_.after({}, [this, &armed] { apply(armed.event->action); });
  }
}

void Faults::begin() {
  fire_where<trigger::BeforeStart>([](auto) { return true; });
  for (Armed& armed : events_) {
    if (const auto* at = std::get_if<trigger::At>(&armed.event->trigger)) {
      armed.timer = loop_.at(Instant{at->offset}, [this, &armed] {
        armed.fired = true;
        apply(armed.event->action);
      });
    } else if (const auto* every = std::get_if<trigger::Every>(&armed.event->trigger)) {
      FD_CHECK(every->period > Duration{});
      repeat(armed, every->period);
    }
  }
  loop_.run_for({});
}

void Faults::repeat(Armed& armed, Duration period) {
  if (later(loop_.now(), period) == Instant::max()) return;
  armed.timer = loop_.after(period, [this, &armed, period] {
    armed.fired = true;
    apply(armed.event->action);
    repeat(armed, period);
  });
}

void Faults::aim_at(Application* application, Cluster* cluster) {
  application_ = application;
  cluster_ = cluster;
  if (application == nullptr) return;
  for (const Action* action : std::exchange(deferred_, {})) apply(*action);
}

std::vector<int> Faults::watched_lines() const {
  std::vector<int> lines;
  for (const Armed& armed : events_) {
    const auto* after = std::get_if<trigger::AfterLine>(&armed.event->trigger);
    if (after != nullptr && !std::ranges::contains(lines, after->line)) lines.push_back(after->line);
  }
  return lines;
}

void Faults::after_line(int line) {
  fire_where<trigger::AfterLine>([&](trigger::AfterLine after) { return after.line == line; });
  loop_.run_for({});
}

void Faults::stage_progressed(int stage, double progress) {
  fire_where<trigger::AtStage>([&](trigger::AtStage at) { return at.id == stage && at.progress <= progress; });
}

void Faults::end() {
  fire_where<trigger::AfterRun>([](auto) { return true; });
  loop_.run_for({});
  const auto never_happened = [this](const Action& action) {
    notice(fmt::format("The run ended before this event could happen: {}.", describe_action(action)));
  };
  for (Armed& armed : events_) {
    armed.timer = {};
    if (!armed.fired) never_happened(armed.event->action);
  }
  for (const Action* action : deferred_) never_happened(*action);
}

void Faults::apply(const Action& action) {
  if (application_ == nullptr && !std::holds_alternative<action::ChangeFiles>(action)) {
    if (!std::ranges::contains(deferred_, &action)) deferred_.push_back(&action);
  } else if (strike(action)) {
    record_.actions.push_back({loop_.now(), describe_action(action)});
  } else {
    notice(fmt::format("This event found no such worker, and did nothing: {}.", describe_action(action)));
  }
}

bool Faults::strike(const Action& action) {
  const auto to = [](auto* target, const auto& effect) {
    if (target != nullptr) effect(*target);
    return target != nullptr;
  };
  return std::visit(
      Overloaded{
          [&](const action::ChangeFiles& change) {
            lookahead_.discard_all();
            change.apply(loop_.now());
            return true;
          },
          [&](const action::KillExecutor& kill) {
            return to(find_remote_executor(kill.executor), [&](Executor& executor) {
              application_->executors().remove(executor, {"Command exited with code 137"});
            });
          },
          [&](const action::LoseNode& loss) {
            return to(cluster_ == nullptr ? nullptr : cluster_->find_worker(loss.node),
                      [&](Node& node) { cluster_->lose(node); });
          },
          [&](const action::SlowNode& slow) {
            return to(find_executor(slow.executor), [&](Executor& executor) { executor.node.slow_down(slow.factor); });
          },
          [&](const action::FillDisk& fill) {
            return to(find_executor(fill.executor), [&](Executor& executor) { executor.node.disk().fill(fill.leave); });
          },
          [&](const action::PartitionNetwork& cut) {
            return to(find_remote_executor(cut.executor), [&](Executor& executor) {
              executor.node.cut_off(cut.lasts);
              application_->executors().expect_timeout(executor.node);
            });
          },
      },
      action);
}

Executor* Faults::find_executor(int id) {
  Executor* const executor = application_->executors().find(id);
  return executor != nullptr && executor->registered ? executor : nullptr;
}

Executor* Faults::find_remote_executor(int id) {
  Executor* const executor = find_executor(id);
  return executor != nullptr && cluster_ != nullptr && &executor->node != &cluster_->driver() ? executor : nullptr;
}

void Faults::notice(std::string text) {
  if (!std::ranges::contains(record_.notices, text)) record_.notices.push_back(std::move(text));
}

}  // namespace firedrill::sim
