#include "sim/platform/faults.hpp"

#include <fmt/format.h>

namespace firedrill::sim {

std::string describe_fault(const action::Strike& strike) {
  return std::visit(
      Overloaded{
          [](const action::KillExecutor& kill) { return fmt::format("kill executor {}", kill.executor); },
          [](const action::LoseNode& loss) { return fmt::format("lose node {}", loss.node); },
          [](const action::SlowNode& slow) {
            return fmt::format("slow the node of executor {} by a factor of {}", slow.executor, slow.factor);
          },
          [](const action::FillDisk& fill) {
            return fmt::format("fill the disk of executor {}, leaving {}", fill.executor,
                               spark_size_text(fill.leave));
          },
          [](const action::PartitionNetwork& cut) {
            return fmt::format("cut executor {} off for {} s", cut.executor,
                               std::chrono::duration<double>(cut.lasts).count());
          },
      },
      strike.fault);
}

bool inflict(const action::Strike& strike, Cluster& cluster) {
  Executors& executors = *cluster.executors();
  const auto alive = [&](int id) {
    Executor* const executor = executors.find(id);
    return executor != nullptr && executor->registered ? executor : nullptr;
  };
  const auto remote = [&](int id) {
    return alive(id) != nullptr && &alive(id)->node != &cluster.driver() ? alive(id) : nullptr;
  };
  const auto to = [](auto* target, const auto& effect) {
    if (target != nullptr) effect(*target);
    return target != nullptr;
  };
  return std::visit(Overloaded{
                        [&](const action::KillExecutor& kill) {
                          return to(remote(kill.executor), [&](Executor& executor) {
                            executors.remove(executor, {"Command exited with code 137"});
                          });
                        },
                        [&](const action::LoseNode& loss) {
                          return to(cluster.find_worker(loss.node), [&](Node& node) { cluster.lose(node); });
                        },
                        [&](const action::SlowNode& slow) {
                          return to(alive(slow.executor),
                                    [&](Executor& executor) { executor.node.slow_down(slow.factor); });
                        },
                        [&](const action::FillDisk& fill) {
                          return to(alive(fill.executor),
                                    [&](Executor& executor) { executor.node.disk().fill(fill.leave); });
                        },
                        [&](const action::PartitionNetwork& cut) {
                          return to(remote(cut.executor), [&](Executor& executor) {
                            executor.node.cut_off(cut.lasts);
                            executors.expect_timeout(executor.node);
                          });
                        },
                    },
                    strike.fault);
}

}  // namespace firedrill::sim
