#pragma once

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace firedrill::sim {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

inline int checked_call(long result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return static_cast<int>(result);
}

// A child has its socket as descriptor 3, and then this one. python/_firedrill/channel.py knows them too.
inline constexpr int kChildLifeline = 4;

// Moves a descriptor above those that a child is given, so that no dup2 overwrites it.
inline Descriptor out_of_the_way(long number) {
  const Descriptor original(checked_call(number, "open"));
  return Descriptor(checked_call(fcntl(original.get(), F_DUPFD_CLOEXEC, kChildLifeline + 1), "fcntl"));
}

}  // namespace firedrill::sim
