#include "sim/spark/replay/replay.hpp"

namespace firedrill::sim {

Flow Replay::start(SharedResource& resource, Bytes size) {
  return resource.start(size.count(), task_.waiter);
}

Replay::Going Replay::sleep(Duration duration) {
  const Timer timer = loop_.after(duration, task_.waiter.expect());
  co_return co_await wait(task_.waiter);
}

Replay::Going Replay::use(SharedResource& resource, std::int64_t units) {
  if (units == 0) co_return !task_.waiter.interrupted();
  const Flow flow = resource.start(units, task_.waiter);
  co_return co_await wait(task_.waiter);
}

Replay::Going Replay::use_disk(Bytes size) { return use(node_.disk().bandwidth(), size.count()); }

// The bytes pass through the store and the node's link at once, so the slower sets the pace.
Replay::Going Replay::use_store(SharedResource& link, Bytes size) {
  if (size == Bytes{}) co_return true;
  if (!co_await spend_cpu()) co_return false;
  if (!co_await await_network()) co_return false;
  const Flow at_store = start(environment_.store.bandwidth(), size);
  const Flow on_link = start(link, size);
  co_return co_await wait(task_.waiter);
}

Replay::Going Replay::await_network() {
  return node_.reachable() ? Going::ended(!task_.waiter.interrupted()) : outlast_silence();
}

// On a node that is gone, this ends when the driver gives the executor up.
Replay::Going Replay::outlast_silence() {
  while (!node_.reachable()) {
    if (!co_await sleep(node_.silent_until() - loop_.now())) co_return false;
  }
  co_return !task_.waiter.interrupted();
}

Replay::Going Replay::write_scratch_file(Bytes size, std::optional<Disk::File>& file) {
  if (!co_await spend_cpu()) co_return false;
  file = node_.disk().create(size);
  if (!file) co_return raise("java.io.IOException", "No space left on device");
  co_return co_await use_disk(size);
}

}  // namespace firedrill::sim
