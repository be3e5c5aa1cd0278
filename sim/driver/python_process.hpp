#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>
#include <sys/types.h>

#include "engine/host/cleanup.hpp"
#include "sim/driver/driver.hpp"
#include "sim/driver/sandbox/jail.hpp"

namespace firedrill::sim {

using Json = nlohmann::ordered_json;

// How to start Python for one program: the same for its driver and its workers.
struct PythonLaunch {
  // Throws SparkError if a sandbox is required and the kernel has none.
  PythonLaunch(const Program& program, const DriverOptions& options);

  std::filesystem::path interpreter;
  std::vector<std::string> environment;
  bool reads_input;
  std::shared_ptr<const Jail> jail;  // Null if it is not sandboxed.
};

// A Python process that runs one module of python/_firedrill, and the socket to it. A message is a JSON
// value and a payload of bytes. The process and its own children die with this object, or with us.
class PythonProcess {
 public:
  PythonProcess(const PythonLaunch& launch, std::string_view module);  // Throws std::system_error.
  PythonProcess(const PythonProcess&) = delete;
  PythonProcess& operator=(const PythonProcess&) = delete;
  ~PythonProcess();

  void send(const Json& message, std::string_view payload = {});  // A dead peer shows in receive().
  std::optional<Json> receive(std::string& payload);              // None once the process has gone.

  // What was written straight to descriptors 1 and 2 since the last time, past Python's own streams.
  // `end` counts from the first byte ever written.
  static constexpr off_t kAll = std::numeric_limits<off_t>::max();
  std::string take_raw_output(off_t end = kAll) { return output_.take(end); }
  std::string take_raw_errors(off_t end = kAll) { return errors_.take(end); }

  struct Exit {
    int status = 0;
    int signal = 0;
    std::string limit;                       // Of the sandbox, if it went past one.
    [[nodiscard]] std::string text() const;  // "was killed by signal 11"
  };
  Exit wait();
  void kill() const;  // From any thread.

 private:
  // A file in memory: unlike a pipe it never blocks the writer, so nobody has to watch it.
  struct Capture {
    Capture();
    std::string take(off_t end);
    Descriptor file;
    off_t taken = 0;
  };
  void spawn(const PythonLaunch& launch, std::string_view module, int socket, int lifeline);
  void reap() const;
  bool read_exactly(char* into, std::size_t size);

  pid_t pid_ = 0;
  bool jailed_;
  bool fell_silent_ = false;
  Descriptor socket_;
  Descriptor lifeline_;
  Capture output_;
  Capture errors_;
  std::optional<host::Cleanup> cleanup_;
};

}  // namespace firedrill::sim
