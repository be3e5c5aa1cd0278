#include "sim/driver/python_process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/text.hpp"
#include "sim/driver/installation.hpp"
#include "sim/driver/request.hpp"

namespace firedrill::sim {
namespace {

// System calls that are newer than the headers that we build with.
constexpr long kOpenProcess = 434;
constexpr long kCloseRange = 436;
constexpr unsigned kCloseOnExec = 4;

using FrameSizes = std::array<std::uint64_t, 2>;  // Of the JSON text and of the payload.

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::filesystem::path find_on_path(const std::filesystem::path& program) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* folders = program.has_parent_path() ? nullptr : std::getenv("PATH");
  for (const std::string& folder : split(folders != nullptr ? folders : "", ':')) {
    if (access((folder / program).c_str(), X_OK) == 0) return folder / program;
  }
  return program;
}

std::shared_ptr<const Jail> jail_for(const Program& program, Sandbox sandbox,
                                     const std::filesystem::path& interpreter) {
  if (sandbox == Sandbox::Off || (sandbox == Sandbox::IfPossible && !Jail::is_possible())) return nullptr;
  if (!Jail::is_possible()) {
    fail(ErrorClass::NotSupported, "",
         "This kernel cannot sandbox a program: it lacks Landlock or seccomp. If you trust the program, add "
         "--no-sandbox.");
  }
  std::vector<std::filesystem::path> readable = program.python_path;
  readable.push_back(installation().client);
  return std::make_shared<const Jail>(interpreter, readable);
}

bool changes_python(std::string_view variable) {
  return variable.starts_with("PYTHON") || variable.starts_with("TZ=") || variable.starts_with("LC_") ||
         variable.starts_with("OPENBLAS_NUM_THREADS=");
}

}  // namespace

PythonLaunch::PythonLaunch(const Program& program, const DriverOptions& options)
    : interpreter(options.python.empty() ? installation().python : find_on_path(options.python)),
      reads_input(!program.in_scenario),
      jail(jail_for(program, options.sandbox, interpreter)) {
  environment = {
      "PYTHONPATH=" + installation().client.string(),
      fmt::format("PYTHONHASHSEED={}", options.seed % (1ULL << 32)),
      "PYTHONUTF8=1",
      "LC_ALL=C.UTF-8",
      "TZ=UTC",
      "OPENBLAS_NUM_THREADS=1",  // The order of NumPy's sums must not follow the host's cores.
  };
  if (jail) environment.emplace_back("MALLOC_ARENA_MAX=2");  // Each arena takes address space.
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

// posix_spawn has no place to enter the sandbox, and fork would copy the tables of all our memory.
void PythonProcess::spawn(const PythonLaunch& launch, std::string_view module, int socket, int lifeline) {
  // -I would do, but it ignores PYTHONHASHSEED.
  std::vector<std::string> arguments{
      launch.interpreter.string(), "-P", "-S", "-c",
      fmt::format("import gc; gc.disable(); from _firedrill.{} import main; main()", module)};
  std::vector<std::string> environment = launch.environment;
  const std::vector<char*> argv = c_strings(arguments);
  const std::vector<char*> envp = c_strings(environment);
  const Descriptor nothing = out_of_the_way(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const std::array given{launch.reads_input ? STDIN_FILENO : nothing.get(), output_.file.get(),
                         errors_.file.get(), socket, lifeline};

  volatile int failure = 0;
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions): the child only makes system calls.
  if (child == 0) {
    setsid();
    for (int number = 0; number < std::ssize(given); ++number) dup2(given[number], number);
    if (launch.jail) syscall(kCloseRange, kChildLifeline + 1, ~0U, kCloseOnExec);
    if (!launch.jail || launch.jail->enter()) execve(argv[0], argv.data(), envp.data());
    failure = errno;
    _exit(1);
  }
  pid_ = checked_call(child, "vfork");
  if (failure == 0) return;
  waitpid(pid_, nullptr, 0);
  throw std::system_error(failure, std::generic_category(), "cannot run " + arguments[0]);
}

PythonProcess::PythonProcess(const PythonLaunch& launch, std::string_view module)
    : jailed_(launch.jail != nullptr) {
  std::array<int, 2> ends{};
  checked_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = Descriptor(ends[0]);
  const Descriptor their_socket = out_of_the_way(ends[1]);
  checked_call(pipe2(ends.data(), O_CLOEXEC), "pipe");
  lifeline_ = Descriptor(ends[1]);
  const Descriptor their_lifeline = out_of_the_way(ends[0]);

  if (jailed_) {
    const timeval patience{.tv_sec = jail_limits::kSilence.count()};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(socket_.get(), SOL_SOCKET, option, &patience, sizeof patience);
  }
  const host::Uninterrupted whole;
  spawn(launch, module, their_socket.get(), their_lifeline.get());
  // A submitted program gets a KeyboardInterrupt first, to remove temporary files of its own.
  cleanup_.emplace([this, is_submitted = launch.reads_input] {
    if (is_submitted) host::stop_child(pid_, SIGINT, std::chrono::seconds(1));
    kill();
    reap();
  });

  // When our end of the pipe closes, however we die, the kernel kills the child's whole process group.
  fcntl(their_lifeline.get(), F_SETOWN, -pid_);
  fcntl(their_lifeline.get(), F_SETSIG, SIGKILL);
  fcntl(their_lifeline.get(), F_SETFL, O_ASYNC);
}

PythonProcess::~PythonProcess() {
  kill();
  cleanup_.reset();
  reap();
}

void PythonProcess::reap() const {
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
}

void PythonProcess::kill() const { ::kill(-pid_, SIGKILL); }

PythonProcess::Exit PythonProcess::wait() {
  // The destructor reaps it. Until then its id cannot pass to a process that kill() would hit.
  if (jailed_) {
    const Descriptor process(static_cast<int>(syscall(kOpenProcess, pid_, 0)));
    pollfd ending{.fd = process.get(), .events = POLLIN};
    fell_silent_ =
        fell_silent_ || poll(&ending, 1, std::chrono::milliseconds(jail_limits::kSilence).count()) == 0;
    if (fell_silent_) kill();
  }
  siginfo_t info{};
  while (waitid(P_PID, pid_, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) continue;
  if (info.si_code == CLD_EXITED) return {.status = info.si_status};
  Exit exit{.signal = info.si_status};
  if (fell_silent_) {
    exit.limit = fmt::format("{} s without a sign of life", jail_limits::kSilence.count());
  } else if (jailed_ && exit.signal == SIGXCPU) {
    exit.limit = "CPU time";
  }
  return exit;
}

std::string PythonProcess::Exit::text() const {
  if (!limit.empty()) return fmt::format("was stopped at the sandbox's limit of {}", limit);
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
      if (sent < 0 && errno == EAGAIN) kill();
      if (sent < 0 && errno != EINTR) return;
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }
}

bool PythonProcess::read_exactly(char* into, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = read(socket_.get(), into + done, size - done);
    fell_silent_ = got < 0 && errno == EAGAIN;
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(got, 0);
  }
  return true;
}

std::optional<Json> PythonProcess::receive(std::string& payload) {
  const std::uint64_t largest_part = jailed_ ? jail_limits::kMessageBytes : 1ULL << 34;
  FrameSizes sizes{};
  if (!read_exactly(reinterpret_cast<char*>(sizes.data()), sizeof sizes)) return std::nullopt;
  if (sizes[0] < largest_part / 16 && sizes[1] < largest_part) {
    std::string text(sizes[0], '\0');
    payload.resize(sizes[1]);
    if (!read_exactly(text.data(), text.size()) || !read_exactly(payload.data(), payload.size()))
      return std::nullopt;
    if (std::optional<Json> message = parse_message(text)) return message;
  }
  kill();  // The program wrote to our socket itself.
  return std::nullopt;
}

}  // namespace firedrill::sim
