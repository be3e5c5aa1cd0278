#include "sim/driver/python_process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/driver/installation.hpp"

namespace firedrill::sim {
namespace {

// The child's descriptors. python/_firedrill/channel.py knows them too.
constexpr int kChildSocket = 3;
constexpr int kChildLifeline = 4;

using FrameSizes = std::array<std::uint64_t, 2>;  // Of the JSON text and of the payload.

int checked_call(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// Moves a descriptor above those that the child is given, so that no dup2 overwrites another's source.
Descriptor out_of_the_way(int number) {
  const Descriptor original(checked_call(number, "open"));
  return Descriptor(checked_call(fcntl(original.get(), F_DUPFD_CLOEXEC, kChildLifeline + 1), "fcntl"));
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool changes_python(std::string_view variable) {
  return variable.starts_with("PYTHON") || variable.starts_with("TZ=") || variable.starts_with("LC_") ||
         variable.starts_with("OPENBLAS_NUM_THREADS=");
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

PythonLaunch::PythonLaunch(const Program& program, const DriverOptions& options)
    : interpreter(options.python.empty() ? installation().python : options.python),
      reads_input(!program.in_scenario) {
  environment = {
      "PYTHONPATH=" + installation().client.string(),
      fmt::format("PYTHONHASHSEED={}", options.seed % (1ULL << 32)),
      "PYTHONUTF8=1",
      "LC_ALL=C.UTF-8",
      "TZ=UTC",
      "OPENBLAS_NUM_THREADS=1",  // The order of NumPy's sums must not follow the host's cores.
  };
  if (program.in_scenario) return;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!changes_python(*variable)) environment.emplace_back(*variable);
  }
}

PythonProcess::Capture::Capture() : file(out_of_the_way(memfd_create("python", MFD_CLOEXEC))) {
  checked_call(fcntl(file.get(), F_SETFL, O_APPEND), "fcntl");
}

std::string PythonProcess::Capture::take(off_t end) {
  std::string text;
  std::array<char, 4096> chunk{};
  while (taken < end) {
    const ssize_t size = pread(file.get(), chunk.data(), std::min<off_t>(chunk.size(), end - taken), taken);
    if (size <= 0) break;
    text.append(chunk.data(), size);
    taken += size;
  }
  return text;
}

PythonProcess::PythonProcess(const PythonLaunch& launch, std::string_view module) {
  std::array<int, 2> ends{};
  checked_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = Descriptor(ends[0]);
  const Descriptor their_socket = out_of_the_way(ends[1]);
  checked_call(pipe2(ends.data(), O_CLOEXEC), "pipe");
  lifeline_ = Descriptor(ends[1]);
  const Descriptor their_lifeline = out_of_the_way(ends[0]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!launch.reads_input) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output_.file.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors_.file.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_socket.get(), kChildSocket);
  posix_spawn_file_actions_adddup2(&actions, their_lifeline.get(), kChildLifeline);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  // -I would do, but it ignores PYTHONHASHSEED.
  std::vector<std::string> arguments{launch.interpreter.string(), "-P", "-S", "-c",
                                     fmt::format("from _firedrill.{} import main; main()", module)};
  std::vector<std::string> environment = launch.environment;
  const int failure = posix_spawnp(&pid_, arguments[0].c_str(), &actions, &attributes,
                                   c_strings(arguments).data(), c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot run " + arguments[0]);

  // When our end of the pipe closes, however we die, the kernel kills the child's whole process group.
  fcntl(their_lifeline.get(), F_SETOWN, -pid_);
  fcntl(their_lifeline.get(), F_SETSIG, SIGKILL);
  fcntl(their_lifeline.get(), F_SETFL, O_ASYNC);
}

PythonProcess::~PythonProcess() {
  kill();
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
}

void PythonProcess::kill() const { ::kill(-pid_, SIGKILL); }

PythonProcess::Exit PythonProcess::wait() {
  // The destructor reaps it. Until then its id cannot pass to a process that kill() would hit.
  siginfo_t info{};
  while (waitid(P_PID, pid_, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) continue;
  return info.si_code == CLD_EXITED ? Exit{.status = info.si_status} : Exit{.signal = info.si_status};
}

std::string PythonProcess::Exit::text() const {
  return signal != 0 ? fmt::format("was killed by signal {}", signal)
                     : fmt::format("exited with status {}", status);
}

void PythonProcess::send(const Json& message, std::string_view payload) {
  const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const FrameSizes sizes{text.size(), payload.size()};
  const std::string head = std::string(reinterpret_cast<const char*>(sizes.data()), sizeof sizes) + text;
  for (std::string_view rest : {std::string_view(head), payload}) {
    while (!rest.empty()) {
      const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }
}

bool PythonProcess::read_exactly(char* into, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = read(socket_.get(), into + done, size - done);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(got, 0);
  }
  return true;
}

std::optional<Json> PythonProcess::receive(std::string& payload) {
  constexpr std::uint64_t kLargestPart = 1ULL << 34;
  FrameSizes sizes{};
  if (!read_exactly(reinterpret_cast<char*>(sizes.data()), sizeof sizes)) return std::nullopt;
  if (sizes[0] < kLargestPart && sizes[1] < kLargestPart) {
    std::string text(sizes[0], '\0');
    payload.resize(sizes[1]);
    if (!read_exactly(text.data(), text.size()) || !read_exactly(payload.data(), payload.size()))
      return std::nullopt;
    Json message = Json::parse(text, nullptr, false);
    if (message.is_object()) return message;
  }
  kill();  // The program wrote to our socket itself.
  return std::nullopt;
}

}  // namespace firedrill::sim
