#include "lab/isolation.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <memory>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/text.hpp"
#include "engine/host/cleanup.hpp"
#include "lab/complaint.hpp"
#include "sim/driver/descriptor.hpp"
#include "sim/scenario/input_error.hpp"

namespace firedrill::lab {
namespace {

constexpr int kExitRejected = 2;
constexpr int kExitThrew = 3;

void require_call(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

// A file in memory that a child writes and its parent reads.
class Mailbox {
 public:
  [[nodiscard]] int descriptor() const { return file_.get(); }
  [[nodiscard]] bool write(std::string_view bytes) const {
    return ::write(descriptor(), bytes.data(), bytes.size()) == std::ssize(bytes);
  }
  [[nodiscard]] std::string read() const {
    std::string bytes(lseek(descriptor(), 0, SEEK_END), '\0');
    require_call(pread(descriptor(), bytes.data(), bytes.size(), 0) == std::ssize(bytes), "read");
    return bytes;
  }

 private:
  sim::Descriptor file_{sim::checked_call(memfd_create("mailbox", MFD_CLOEXEC), "memfd_create")};
};

std::string packed(const Words& words) {
  std::string bytes;
  for (const std::string& word : words) bytes += fmt::format("{}:{}", word.size(), word);
  return bytes;
}

Words unpacked(std::string_view bytes) {
  Words words;
  while (!bytes.empty()) {
    const std::size_t colon = bytes.find(':');
    words.emplace_back(bytes.substr(colon + 1, std::stoull(std::string(bytes.substr(0, colon)))));
    bytes.remove_prefix(colon + 1 + words.back().size());
  }
  return words;
}

struct Child {
  std::size_t index = 0;
  Mailbox result;
  Mailbox errors;
  sim::Descriptor lifeline{-1};  // A pipe that closes when it ends.
  std::unique_ptr<host::Cleanup> cleanup;

  [[noreturn]] void work_and_exit(std::chrono::seconds limit,
                                  const std::function<Words(std::size_t)>& work) const noexcept {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(errors.descriptor(), STDERR_FILENO);
    alarm(static_cast<unsigned>(limit.count()));
    try {
      if (!result.write(packed(work(index))))
        throw sim::InputError("cannot hand a result back: it is over this computer's limit on a file's size");
    } catch (const std::exception& error) {
      const Complaint complaint = complaint_about(error);
      _exit(errors.write(complaint.text) && complaint.is_rejection ? kExitRejected : kExitThrew);
    }
    _exit(0);
  }

  [[nodiscard]] Isolated collect(int status, std::chrono::seconds limit) const {
    using enum Isolated::End;
    if (status == 0) return {.words = unpacked(result.read())};
    const std::string said(trim(errors.read()));
    if (WIFEXITED(status))
      return {.end = WEXITSTATUS(status) == kExitRejected ? Rejected : Crashed, .complaint = said};
    // Ctrl-C reaches the whole process group, and a child may be the first to act on it.
    if (host::is_request_to_stop(WTERMSIG(status))) host::end_by_signal(WTERMSIG(status));
    if (WTERMSIG(status) == SIGALRM)
      return {.end = TimedOut,
              .complaint = fmt::format("it had not ended after {} s on the host", limit.count())};
    return {.end = Crashed,
            .complaint = said.empty() ? fmt::format("firedrill died of signal {}", WTERMSIG(status)) : said};
  }
};

void stop_and_reap(pid_t child) {
  host::stop_child(child, SIGTERM, std::chrono::seconds(5));
  waitpid(child, nullptr, 0);
}

// Ends those that still run when it is destroyed.
class Children {
 public:
  explicit Children(std::chrono::seconds limit) : limit_(limit) {}
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    const host::Uninterrupted whole;
    for (const auto& [pid, child] : running_) stop_and_reap(pid);
    running_.clear();
  }

  [[nodiscard]] std::ptrdiff_t size() const { return std::ssize(running_); }

  void start(std::size_t index, const std::function<Words(std::size_t)>& work) {
    Child child{.index = index};
    std::array<int, 2> line{};
    require_call(pipe2(line.data(), O_CLOEXEC) == 0, "pipe");
    const host::Uninterrupted whole;
    const pid_t pid = host::fork_with_own_cleanups();
    require_call(pid >= 0, "fork");
    if (pid == 0) child.work_and_exit(limit_, work);
    close(line[1]);
    child.lifeline = sim::Descriptor(line[0]);
    child.cleanup = std::make_unique<host::Cleanup>([pid] { stop_and_reap(pid); });
    running_.emplace(pid, std::move(child));
  }

  // Not by waitpid(-1), which would also take the children of an enclosing run.
  std::pair<std::size_t, Isolated> wait_for_one() {
    std::vector<pollfd> lines;
    lines.reserve(running_.size());
    for (const auto& [pid, child] : running_) lines.push_back({.fd = child.lifeline.get(), .events = POLLIN});
    while (poll(lines.data(), lines.size(), -1) < 0) require_call(errno == EINTR, "poll");
    const auto closed = std::ranges::find_if(lines, &pollfd::revents);
    const host::Uninterrupted whole;
    const auto ended = running_.extract(std::next(running_.begin(), closed - lines.begin()));
    ended.mapped().cleanup.reset();  // Before its id is free for another process.
    int status = 0;
    require_call(waitpid(ended.key(), &status, 0) >= 0, "waitpid");
    return {ended.mapped().index, ended.mapped().collect(status, limit_)};
  }

 private:
  std::chrono::seconds limit_;
  std::map<pid_t, Child> running_;
};

}  // namespace

const Words& Isolated::value() const {
  if (end == End::Rejected) throw sim::InputError(complaint);
  if (end != End::Returned) throw std::runtime_error(complaint);
  return words;
}

void run_isolated(std::size_t count, const IsolationLimits& limits,
                  const std::function<Words(std::size_t)>& work,
                  const std::function<void(std::size_t, Isolated)>& take) {
  Children children(limits.time);
  std::map<std::size_t, Isolated> finished;
  for (std::size_t started = 0, taken = 0; taken < count;) {
    while (started < count && children.size() < limits.processes) children.start(started++, work);
    finished.insert(children.wait_for_one());
    while (auto next = finished.extract(taken)) take(taken++, std::move(next.mapped()));
  }
}

Isolated run_isolated(std::chrono::seconds time_limit, const std::function<Words()>& work) {
  Isolated only;
  run_isolated(
      1, {.time = time_limit}, [&](std::size_t) { return work(); },
      [&](std::size_t, Isolated result) { only = std::move(result); });
  return only;
}

Host share_of(Host host, std::size_t count) {
  host.threads = static_cast<int>(std::max<std::size_t>(1, host.threads / std::max<std::size_t>(count, 1)));
  return host;
}

}  // namespace firedrill::lab
