#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <mutex>

#include <sys/types.h>

// What must not outlive this process, such as a temporary file or a child, goes also when a signal ends it.
// The clean-ups run on a thread of their own, so no other code has to look for the signal.
namespace firedrill::host {

// For `main`. From here on Ctrl-C, SIGTERM, SIGHUP and abort() run the clean-ups, and a closed pipe or a file
// size limit is an error of the call that meets it. A program that links the engine keeps its own handlers.
void clean_up_on_signals();

// Runs the clean-ups, the latest first, says why, and dies of the signal, as a shell expects.
[[noreturn]] void end_by_signal(int signal);

[[nodiscard]] bool is_request_to_stop(int signal);

// As fork(). The child has none of our clean-ups, and runs its own without a word, on SIGALRM too.
pid_t fork_with_own_cleanups();

// Sends the signal, and SIGKILL if the child is still there after `patience`. It does not reap the child.
void stop_child(pid_t child, int signal, std::chrono::milliseconds patience);

// A signal takes effect before or after the life of this object. Hold one only for a moment, and wait for no
// other thread meanwhile. Once the clean-ups have begun, the constructor never returns.
class Uninterrupted {
 public:
  Uninterrupted();

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
};

// An action that runs if a signal ends the process during the life of this object, and not otherwise.
class Cleanup {
 public:
  explicit Cleanup(std::function<void()> action);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace firedrill::host
