#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "sim/hardware/disk.hpp"
#include "sim/hardware/node_type.hpp"

namespace firedrill::sim {

// A machine.
// Models: cores of one speed, a disk, a full-duplex link, being slow, and being cut off from the network.
// Omits: hyper-threads, memory bandwidth, racks and the switches between them, and burst credits.
class Node {
 public:
  Node(EventLoop& loop, int id, std::string host, const NodeType& type)
      : loop_(loop),
        id_(id),
        host_(std::move(host)),
        type_(type),
        cores_(loop, type.cores * std::nano::den, std::nano::den),
        disk_(loop, type.disk, type.disk_size),
        inbound_(loop, type.network.per_second.count()),
        outbound_(loop, type.network.per_second.count()) {}

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] const std::string& host() const { return host_; }
  [[nodiscard]] const NodeType& type() const { return type_; }

  [[nodiscard]] SharedResource& cores() { return cores_; }  // In nanoseconds of one core.
  [[nodiscard]] Disk& disk() { return disk_; }
  [[nodiscard]] SharedResource& inbound() { return inbound_; }
  [[nodiscard]] SharedResource& outbound() { return outbound_; }

  void slow_down(double factor) {
    cores_.slow_down(factor);
    disk_.bandwidth().slow_down(factor);
  }

  // To the others, a machine that is gone is one that is cut off for ever.
  void cut_off(Duration lasts) {
    if (reachable()) silent_since_ = loop_.now();
    silent_until_ = std::max(silent_until_, later(loop_.now(), lasts));
  }
  [[nodiscard]] bool gone() const { return silent_until_ == Instant::max(); }
  [[nodiscard]] bool reachable() const { return !gone() && loop_.now() >= silent_until_; }
  [[nodiscard]] Instant silent_since() const { return silent_since_; }
  [[nodiscard]] Instant silent_until() const { return silent_until_; }

 private:
  EventLoop& loop_;
  int id_;
  std::string host_;
  NodeType type_;
  SharedResource cores_;
  Disk disk_;
  SharedResource inbound_;
  SharedResource outbound_;
  Instant silent_since_;
  Instant silent_until_;
};

}  // namespace firedrill::sim
