#include "engine/host/cleanup.hpp"

#include <atomic>
#include <csignal>
#include <string_view>
#include <thread>

#include <poll.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

namespace firedrill::host {
namespace {

struct Registry {
  std::recursive_mutex mutex;
  std::list<std::function<void()>> actions;  // The latest first.
  bool is_forked = false;
};

// Never destroyed, since a signal may come while the process exits.
Registry*& registry() {
  static auto* current = new Registry;
  return current;
}

sem_t signal_has_come;
std::atomic<int> first_signal = 0;

void note_signal(int signal) {
  int none = 0;
  if (first_signal.compare_exchange_strong(none, signal)) sem_post(&signal_has_come);
  // abort() goes on as soon as this returns. The wait is bounded, as this thread may hold a lock.
  if (signal == SIGABRT) poll(nullptr, 0, 2000);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

void start_watching() {
  std::thread([] {
    while (sem_wait(&signal_has_come) != 0) continue;
    end_by_signal(first_signal);
  }).detach();
}

std::string_view last_words(int signal) {
  switch (signal) {
    case SIGINT:
      return "firedrill: interrupted\n";
    case SIGTERM:
      return "firedrill: stopped by SIGTERM\n";
    case SIGHUP:
      return "firedrill: stopped by SIGHUP\n";
    case SIGXCPU:
      return "firedrill: stopped at this computer's limit of CPU time\n";
    case SIGPIPE:
      return "firedrill: stopped, as the pipe for its output was closed\n";
    default:
      return "";
  }
}

// A pager that has stopped reading must not keep us alive.
void say_without_waiting(std::string_view text) {
  pollfd errors{.fd = STDERR_FILENO, .events = POLLOUT};
  if (text.empty() || poll(&errors, 1, 0) != 1) return;
  const std::string line = (isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "") + std::string(text);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
}

bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

void clean_up_on_signals() {
  sem_init(&signal_has_come, 0, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGABRT}) {
    if (!is_ignored(signal)) handle(signal, note_signal);  // As under nohup.
  }
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, SIG_IGN);
  start_watching();
}

void end_by_signal(int signal) {
  const Uninterrupted for_good;
  for (const std::function<void()>& action : registry()->actions) action();
  if (!registry()->is_forked) say_without_waiting(last_words(signal));
  handle(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);  // The first process of a container does not die of its own signals.
}

bool is_request_to_stop(int signal) { return signal == SIGINT || signal == SIGTERM || signal == SIGHUP; }

pid_t fork_with_own_cleanups() {
  std::unique_lock lock(registry()->mutex);
  const pid_t child = fork();
  if (child != 0) return child;
  lock.release();  // It belongs to a thread of the parent.
  registry() = new Registry{.is_forked = true};
  for (const int signal : {SIGTERM, SIGALRM}) handle(signal, note_signal);
  start_watching();
  return 0;
}

void stop_child(pid_t child, int signal, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  kill(child, signal);
  while (!has_ended(child) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  kill(child, SIGKILL);
}

Uninterrupted::Uninterrupted() : lock_(registry()->mutex) {}

Cleanup::Cleanup(std::function<void()> action) {
  const Uninterrupted whole;
  entry_ = registry()->actions.insert(registry()->actions.begin(), std::move(action));
}

Cleanup::~Cleanup() {
  const Uninterrupted whole;
  registry()->actions.erase(entry_);
}

}  // namespace firedrill::host
