#pragma once

#include <cstddef>
#include <functional>

#include <pthread.h>

namespace firedrill::host {

// For `main`. Gives later std::threads the stack that the deepest allowed plan needs, whatever `ulimit -s`
// says, and keeps threads from reserving so many addresses for malloc that few fit under a cap on memory.
void set_up_threads();

// As std::jthread, which cannot choose the size of its stack.
class Thread {
 public:
  Thread(std::size_t stack_bytes, std::function<void()> body);  // Throws std::system_error.
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

 private:
  std::function<void()> body_;
  pthread_t thread_{};
};

}  // namespace firedrill::host
