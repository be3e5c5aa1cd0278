#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/session/session.hpp"
#include "sim/driver/installed.hpp"
#include "sim/driver/notebook.hpp"

// Runs a user's program in a Python process, and serves its calls from a session.
namespace firedrill::sim {

struct Program {
  enum class Language { Python, Sql };
  Language language = Language::Python;
  std::string source;
  std::string file;  // As tracebacks name it.
  std::vector<std::string> arguments;
  // A scenario's program is given spark, F, dbutils and display, and sees nothing of the host's environment
  // or working folder. A submitted one is a plain script.
  bool in_scenario = false;
  std::vector<std::filesystem::path> python_path;
  std::map<std::string, std::string> parameters;  // A notebook's widgets, or the :names of SQL.
  std::shared_ptr<const Notebook> notebook;       // If set, its cells run, and `source` is only shown.
  Installed installed;
};

enum class Sandbox { Off, IfPossible, Required };

struct DriverOptions {
  std::filesystem::path python;  // Empty for the installation's.
  std::uint64_t seed = 0;
  int threads = 1;  // How many UDF workers may run at once.
  Sandbox sandbox = Sandbox::Off;
};

// A call from the program that reaches Spark.
struct ProgramCall {
  std::string name;  // "filter", "collect", "parquet"
  std::string file;  // The innermost frame of the user's own code.
  int line = 0;
  int top_line = 0;  // The line of the program's top level that is running.
};

// What the program sees of the simulation. All are called on the thread that called run_driver().
class DriverHost {
 public:
  virtual ~DriverHost() = default;

  // For getOrCreate() when there is no session, with the builder's settings, spark.master among them.
  virtual Session& open_session(const Conf::Entries& settings) = 0;
  virtual void stop_session() = 0;
  virtual void begin_call(const ProgramCall& call) = 0;  // Jobs until the next one belong to it.
  virtual void set_job_description(std::optional<std::string> description) = 0;

  virtual std::int64_t read_clock() = 0;  // Microseconds since 1970. Each read takes a little time.
  virtual void sleep(Duration duration) = 0;
  virtual void print(std::string_view text) = 0;
  virtual void print_error(std::string_view text) = 0;

  // The program stops once after each of these lines has run, to call after_line().
  [[nodiscard]] virtual std::vector<int> watched_lines() const = 0;
  virtual void after_line(int line) = 0;

  // dbutils.jobs.taskValues, as JSON.
  virtual void set_task_value(const std::string& key, std::string json) = 0;
  virtual std::optional<std::string> task_value(const std::string& task, const std::string& key) = 0;
};

struct ProgramError {
  std::string type;       // The Python class's bare name.
  std::string condition;  // Spark's, or empty.
  std::string file;       // Where the traceback ends in the user's code.
  int line = 0;
  std::string message;
  std::string traceback;  // All that Python would print. The driver does not print it.
  OriginPtr origin;       // Where the failing expression was built, if Spark says.
};

struct ProgramEnd {
  int exit_status = 0;
  std::optional<ProgramError> error;
};

// Blocks until the program ends. Any exception from the host but a SparkError kills the process and passes
// on.
ProgramEnd run_driver(const Program& program, const DriverOptions& options, DriverHost& host);

}  // namespace firedrill::sim
