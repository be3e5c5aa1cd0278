#include "lab/isolation.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "sim/scenario/input_error.hpp"

namespace firedrill::lab {
namespace {

constexpr int kExitRejected = 2;
constexpr int kExitThrew = 3;

void require_call(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

// A nameless file that a child writes and its parent reads.
class Mailbox {
 public:
  Mailbox() { require_call(file_ != nullptr, "tmpfile"); }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  void write(std::string_view bytes) const {
    fmt::print(file_.get(), "{}", bytes);
    require_call(std::fflush(file_.get()) == 0, "write");
  }
  [[nodiscard]] std::string read() const {
    std::string bytes(lseek(descriptor(), 0, SEEK_END), '\0');
    require_call(pread(descriptor(), bytes.data(), bytes.size(), 0) == std::ssize(bytes), "read");
    return bytes;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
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
  int lifeline = -1;  // A pipe that closes when it ends.

  [[noreturn]] void work_and_exit(std::chrono::seconds limit,
                                  const std::function<Words(std::size_t)>& work) const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(errors.descriptor(), STDERR_FILENO);
    alarm(static_cast<unsigned>(limit.count()));
    const auto give_up = [this](const std::exception& error, int status) {
      errors.write(error.what());
      _exit(status);
    };
    try {
      result.write(packed(work(index)));
    } catch (const sim::InputError& error) {
      give_up(error, kExitRejected);
    } catch (const SparkError& error) {  // A setting with which Spark would not start.
      give_up(error, kExitRejected);
    } catch (const std::filesystem::filesystem_error& error) {
      give_up(error, kExitRejected);
    } catch (const std::exception& error) {
      give_up(error, kExitThrew);
    }
    _exit(0);
  }

  [[nodiscard]] Isolated collect(int status, std::chrono::seconds limit) const {
    using enum Isolated::End;
    if (status == 0) return {.words = unpacked(result.read())};
    const std::string said(trim(errors.read()));
    if (WIFEXITED(status))
      return {.end = WEXITSTATUS(status) == kExitRejected ? Rejected : Crashed, .complaint = said};
    if (WTERMSIG(status) == SIGALRM)
      return {.end = TimedOut,
              .complaint = fmt::format("it had not ended after {} s on the host", limit.count())};
    return {.end = Crashed,
            .complaint = said.empty() ? fmt::format("firedrill died of signal {}", WTERMSIG(status)) : said};
  }
};

// Ends those that still run when it is destroyed.
class Children {
 public:
  explicit Children(std::chrono::seconds limit) : limit_(limit) {}
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    for (const auto& [pid, child] : running_) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      close(child.lifeline);
    }
  }

  [[nodiscard]] std::ptrdiff_t size() const { return std::ssize(running_); }

  void start(std::size_t index, const std::function<Words(std::size_t)>& work) {
    Child child{.index = index};
    std::array<int, 2> line{};
    require_call(pipe2(line.data(), O_CLOEXEC) == 0, "pipe");
    const pid_t pid = fork();
    require_call(pid >= 0, "fork");
    if (pid == 0) child.work_and_exit(limit_, work);
    close(line[1]);
    child.lifeline = line[0];
    running_.emplace(pid, std::move(child));
  }

  // Not by waitpid(-1), which would also take the children of an enclosing run.
  std::pair<std::size_t, Isolated> wait_for_one() {
    std::vector<pollfd> lines;
    lines.reserve(running_.size());
    for (const auto& [pid, child] : running_) lines.push_back({.fd = child.lifeline, .events = POLLIN});
    while (poll(lines.data(), lines.size(), -1) < 0) require_call(errno == EINTR, "poll");
    const auto closed = std::ranges::find_if(lines, &pollfd::revents);
    const auto ended = running_.extract(std::next(running_.begin(), closed - lines.begin()));
    close(closed->fd);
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
