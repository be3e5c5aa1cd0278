#include "sim/driver/sandbox/jail.hpp"

#include <algorithm>

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace firedrill::sim {
namespace {

namespace fs = std::filesystem;

// Landlock's interface, which is newer than the headers that we build with. It is the same on every CPU.
constexpr long kCreateRuleset = 444;
constexpr long kAddRule = 445;
constexpr long kRestrictSelf = 446;
constexpr unsigned kAskVersion = 1;
constexpr int kPathBeneath = 1;
constexpr std::uint64_t kExecute = 1;
constexpr std::uint64_t kWriteFile = 2;
constexpr std::uint64_t kReadFile = 4;
constexpr std::uint64_t kReadFolder = 8;
constexpr std::uint64_t kAllFileRights = (1U << 13U) - 1;
struct [[gnu::packed]] PathBeneath {
  std::uint64_t rights;
  std::int32_t descriptor;
};

// A path that does not exist needs no rule.
void allow_path(const Descriptor& rules, const fs::path& path, std::uint64_t rights) {
  const Descriptor opened(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (opened.get() < 0) return;
  const PathBeneath rule{fs::is_directory(path) ? rights | kReadFolder : rights, opened.get()};
  checked_call(syscall(kAddRule, rules.get(), kPathBeneath, &rule, 0), "landlock_add_rule");
}

bool lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_max = std::min(limit.rlim_max, most);
  // The soft limit on CPU comes first, since its signal says what happened.
  limit.rlim_cur = limit.rlim_max - (resource == RLIMIT_CPU ? 1 : 0);
  return setrlimit(resource, &limit) == 0;
}

}  // namespace

bool Jail::is_possible() {
  return syscall(kCreateRuleset, nullptr, 0, kAskVersion) > 0 && prctl(PR_GET_SECCOMP) >= 0;
}

Jail::Jail(const fs::path& interpreter, std::span<const fs::path> readable)
    : rules_(out_of_the_way(syscall(kCreateRuleset, &kAllFileRights, sizeof kAllFileRights, 0))),
      filter_(system_call_filter()) {
  // A virtual environment's interpreter is a link into another installation.
  for (const fs::path& program : {fs::absolute(interpreter), fs::weakly_canonical(interpreter)}) {
    for (const char* part : {"lib", "lib64", "local/lib", "share/zoneinfo", "pyvenv.cfg"}) {
      allow_path(rules_, program.parent_path().parent_path() / part, kReadFile);
    }
  }
  for (const char* loader : {"/lib64/ld-linux-x86-64.so.2", "/lib/ld-linux-aarch64.so.1"})
    allow_path(rules_, loader, kReadFile | kExecute);
  allow_path(rules_, interpreter, kReadFile | kExecute);
  for (const char* path : {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo",
                           "/etc/ld.so.cache", "/dev/urandom"}) {
    allow_path(rules_, path, kReadFile);
  }
  allow_path(rules_, "/dev/null", kReadFile | kWriteFile);
  for (const fs::path& path : readable) allow_path(rules_, path, kReadFile);
}

bool Jail::enter() const {
  using namespace jail_limits;
  const sock_fprog program{static_cast<unsigned short>(filter_.size()),
                           reinterpret_cast<sock_filter*>(const_cast<std::uint64_t*>(filter_.data()))};
  return lower_limit(RLIMIT_CPU, kCpuSeconds) && lower_limit(RLIMIT_AS, kAddressSpace) &&
         lower_limit(RLIMIT_FSIZE, kOutputBytes) && lower_limit(RLIMIT_NOFILE, 256) &&
         lower_limit(RLIMIT_CORE, 0) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(kRestrictSelf, rules_.get(), 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace firedrill::sim
