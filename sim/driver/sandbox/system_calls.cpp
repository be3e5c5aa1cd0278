// The system calls that Python, NumPy, pandas and PyArrow need. Any other fails.
#include <memory>
#include <vector>

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "engine/base/check.hpp"
#include "engine/base/text.hpp"
#include "sim/driver/sandbox/jail.hpp"

namespace firedrill::sim {
namespace {

// Landlock decides which files these may open or run.
constexpr std::string_view kHarmlessCalls =
    "read readv pread64 write writev lseek close close_range dup dup2 dup3 pipe pipe2 eventfd2 sendto "
    "recvfrom getsockname "
    "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd "
    "chdir fchdir execve "
    "brk mmap munmap mremap mprotect madvise futex membarrier rseq set_robust_list set_tid_address "
    "arch_prctl "
    "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait nanosleep clock_nanosleep "
    "sched_yield "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group "
    "getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom sched_getaffinity getcpu "
    "clock_gettime clock_getres gettimeofday time times getrusage getrlimit";

class FilterRules {
 public:
  // A call that this CPU lacks is passed over.
  void add(const std::string& name, std::initializer_list<scmp_arg_cmp> tests = {},
           std::uint32_t action = SCMP_ACT_ALLOW) {
    const int number = seccomp_syscall_resolve_name(name.c_str());
    if (number >= 0)
      FD_CHECK(seccomp_rule_add_array(rules_.get(), action, number, tests.size(), tests.begin()) == 0);
  }

  [[nodiscard]] std::vector<std::uint64_t> compile() const {
    std::size_t bytes = 0;
    FD_CHECK(seccomp_export_bpf_mem(rules_.get(), nullptr, &bytes) == 0);
    std::vector<std::uint64_t> program(bytes / sizeof(std::uint64_t));
    FD_CHECK(seccomp_export_bpf_mem(rules_.get(), program.data(), &bytes) == 0);
    return program;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> rules_{seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release};
};

scmp_arg_cmp argument_is(unsigned index, std::uint64_t value, std::uint64_t mask = UINT32_MAX) {
  return {index, SCMP_CMP_MASKED_EQ, mask, value};
}

std::vector<std::uint64_t> compile_filter() {
  FilterRules rules;
  for (const std::string& name : split(kHarmlessCalls, ' ')) rules.add(name);
  // Early Landlock does not see a file being emptied.
  rules.add("open", {argument_is(1, 0, O_TRUNC)});
  rules.add("openat", {argument_is(2, 0, O_TRUNC)});
  rules.add("clone", {argument_is(0, CLONE_THREAD, CLONE_THREAD)});
  rules.add("clone3", {},
            SCMP_ACT_ERRNO(ENOSYS));  // Its flags are out of sight, so the C library uses clone.
  rules.add("prlimit64", {argument_is(0, 0), argument_is(2, 0, UINT64_MAX)});
  rules.add("socketpair", {argument_is(0, AF_UNIX), argument_is(1, SOCK_STREAM, 0xf)});
  // Not F_SETOWN, with which a file can be made to signal any process.
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL})
    rules.add("fcntl", {argument_is(1, command)});
  for (const int request : {FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, TCGETS, TIOCGWINSZ})
    rules.add("ioctl", {argument_is(1, request)});
  return rules.compile();
}

}  // namespace

std::span<const std::uint64_t> system_call_filter() {
  static const std::vector<std::uint64_t> program = compile_filter();
  return program;
}

}  // namespace firedrill::sim
