#include "sim/kernel/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace firedrill::sim {
namespace {

constexpr std::size_t kHeapChildren = 4;
constexpr std::uint32_t kNotInHeap = UINT32_MAX;

}  // namespace

EventQueue::Ticket EventQueue::add(Instant when, Callback&& callback) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(slots_.size()));
    slots_.emplace_back();
    places_.push_back(kNotInHeap);
  }
  const Ticket ticket{++added_, free_slots_.back()};
  free_slots_.pop_back();
  slots_[ticket.slot].number = ticket.number;
  slots_[ticket.slot].callback = std::move(callback);
  if (when <= now_) {
    present_.push_back(ticket);
  } else {
    future_.emplace_back();
    settle(future_.size() - 1, {when, ticket});
  }
  return ticket;
}

void EventQueue::cancel(Ticket ticket) {
  if (waits(ticket)) release(ticket.slot);
}

// What the heap has for this instant was added at an earlier one, so it goes first.
Callback EventQueue::take() {
  if (!present_.empty() && !heap_has_present()) return release(present_.front().slot);
  now_ = future_.front().when;
  return release(future_.front().ticket.slot);
}

Callback EventQueue::release(std::uint32_t slot) {
  slots_[slot].number = 0;
  free_slots_.push_back(slot);
  if (places_[slot] != kNotInHeap) {
    remove_from_heap(std::exchange(places_[slot], kNotInHeap));
  } else {
    while (!present_.empty() && !waits(present_.front())) present_.pop_front();
  }
  return std::move(slots_[slot].callback);
}

void EventQueue::remove_from_heap(std::size_t place) {
  const Entry last = future_.back();
  future_.pop_back();
  if (place < future_.size()) settle(place, last);
}

// Moves the hole up or down to where the entry belongs.
void EventQueue::settle(std::size_t hole, Entry entry) {
  const auto fill = [&](const Entry& with) {
    future_[hole] = with;
    places_[with.ticket.slot] = static_cast<std::uint32_t>(hole);
  };
  while (hole > 0) {
    const std::size_t parent = (hole - 1) / kHeapChildren;
    if (!entry.before(future_[parent])) break;
    fill(future_[parent]);
    hole = parent;
  }
  for (std::size_t first = 0; (first = hole * kHeapChildren + 1) < future_.size();) {
    std::size_t earliest = first;
    const std::size_t end = std::min(first + kHeapChildren, future_.size());
    for (std::size_t child = first + 1; child < end; ++child) {
      if (future_[child].before(future_[earliest])) earliest = child;
    }
    if (!future_[earliest].before(entry)) break;
    fill(future_[earliest]);
    hole = earliest;
  }
  fill(entry);
}

}  // namespace firedrill::sim
