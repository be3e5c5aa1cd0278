#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "sim/kernel/time.hpp"

namespace firedrill::sim {

using Callback = std::move_only_function<void()>;

// Callbacks in order of their instant, and at one instant in the order they were added.
// Half of all events are for the present instant. Those wait in a plain queue, and the others in a heap.
class EventQueue {
 public:
  struct Ticket {
    std::uint64_t number = 0;  // Never used again, unlike the slot.
    std::uint32_t slot = 0;
  };

  [[nodiscard]] Instant now() const { return now_; }  // Of the event last taken.
  [[nodiscard]] bool empty() const { return present_.empty() && future_.empty(); }
  [[nodiscard]] bool has_present() const { return !present_.empty() || heap_has_present(); }

  Ticket add(Instant when, Callback&& callback);  // An instant in the past means now.
  void cancel(Ticket ticket);                     // Does nothing once the event has been taken.
  [[nodiscard]] Callback take();

 private:
  struct Slot {
    std::uint64_t number = 0;  // 0 if it is free.
    Callback callback;
  };
  struct Entry {
    Instant when;
    Ticket ticket;
    [[nodiscard]] bool before(const Entry& other) const {
      return when != other.when ? when < other.when : ticket.number < other.ticket.number;
    }
  };

  [[nodiscard]] bool heap_has_present() const { return !future_.empty() && future_.front().when == now_; }
  [[nodiscard]] bool waits(Ticket ticket) const { return slots_[ticket.slot].number == ticket.number; }
  Callback release(std::uint32_t slot);
  void remove_from_heap(std::size_t place);
  void settle(std::size_t hole, Entry entry);

  Instant now_;
  std::uint64_t added_ = 0;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_slots_;
  std::deque<Ticket> present_;         // Cancelled ones stay until they reach the front.
  std::vector<Entry> future_;          // The heap.
  std::vector<std::uint32_t> places_;  // In the heap, by slot.
};

}  // namespace firedrill::sim
