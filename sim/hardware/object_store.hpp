#pragma once

#include "sim/hardware/shared_resource.hpp"

namespace firedrill::sim {

// Where a program's files are. This is only their cost; the files themselves are in a FileSystem.
// Models: a latency for each request, a limit for each connection, and a total that all nodes share.
// Omits: throttling of request rates, tail latency, and caches on the nodes.
class ObjectStore {
 public:
  struct Speed {
    Duration request{};
    Rate connection;
    Rate total;
  };

  ObjectStore(EventLoop& loop, const Speed& speed)
      : request_(speed.request),
        bandwidth_(loop, speed.total.per_second.count(), speed.connection.per_second.count()) {}

  [[nodiscard]] Duration request_time() const { return request_; }
  [[nodiscard]] SharedResource& bandwidth() { return bandwidth_; }

 private:
  Duration request_;
  SharedResource bandwidth_;
};

}  // namespace firedrill::sim
