#include "sim/driver/driver.hpp"

#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/text.hpp"
#include "engine/functions/registry.hpp"
#include "engine/host/output.hpp"
#include "sim/driver/installation.hpp"
#include "sim/driver/spark_service.hpp"
#include "sim/driver/sql_program.hpp"

namespace firedrill::sim {
namespace {

Json describe_installed(const Installed& installed) {
  Json json{
      {"packages", Json::array()}, {"data_sources", Json::object()}, {"variables", installed.variables}};
  for (const auto& [folder, name, version, files] : installed.packages) {
    json["packages"].push_back({{"folder", folder}, {"name", name}, {"version", version}, {"files", *files}});
  }
  for (const auto& [name, source] : installed.data_sources) {
    json["data_sources"][name] = {{"stores", source.stores}, {"error", source.error}};
  }
  return json;
}

// What the driver and its workers both need to know.
Json process_settings(const Program& program, const DriverOptions& options,
                      const std::optional<host::Temporary>& scratch) {
  std::vector<std::string> folders;
  const auto add = [&](const std::filesystem::path& folder) {
    folders.push_back(std::filesystem::absolute(folder.empty() ? "." : folder).lexically_normal());
  };
  std::ranges::for_each(program.python_path, add);
  if (!program.in_scenario) {
    add(std::filesystem::path(program.file).parent_path());
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    if (const char* inherited = std::getenv("PYTHONPATH")) std::ranges::for_each(split(inherited, ':'), add);
  }
  return {{"seed", options.seed},
          {"user_folders", folders},
          {"installed", describe_installed(program.installed)},
          // Another interpreter finds its own.
          {"packages", options.python.empty() ? Json(installation().python_packages.string()) : Json()},
          {"working_folder", program.in_scenario ? Json(scratch ? scratch->path().string() : "/") : Json()},
          {"file", program.file}};
}

Json notebook_json(const Notebook& notebook) {
  Json cells = Json::array();
  for (const auto& [kind, file, line, text, shown] : notebook.cells)
    cells.push_back({std::to_underlying(kind), file, line, text, shown});
  return {{"cells", cells}, {"sources", notebook.sources}};
}

ProgramEnd driver_failure(const Program& program, const std::string& message) {
  return {.exit_status = 1,
          .error = ProgramError{.type = "DriverError",
                                .file = program.file,
                                .message = message,
                                .traceback = fmt::format("DriverError: {}\n", message)}};
}

struct PastLimit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Serves one Python process until it ends.
class Conversation {
 public:
  Conversation(const Program& program, PythonProcess& python, DriverHost& host, SparkService& spark,
               bool limited)
      : program_(program), python_(python), host_(host), spark_(spark), limited_(limited) {}

  ProgramEnd run() {
    std::string payload;
    while (const std::optional<Json> message = python_.receive(payload)) {
      if (take_notice(*message, payload)) continue;
      if (limited_ && ++requests_ > jail_limits::kRequests) {
        throw PastLimit(fmt::format("{} calls to Spark and to the clock", jail_limits::kRequests));
      }
      forward_raw_output();
      reply_to(*message, payload);
    }
    const PythonProcess::Exit exit = python_.wait();
    if (!has_started_) {
      return driver_failure(program_,
                            fmt::format("Python {} before it ran the program. It must be 3.12 or later.\n{}",
                                        exit.text(), python_.take_raw_errors()));
    }
    forward_raw_output();
    if (exit.signal != 0)
      return driver_failure(program_, fmt::format("The program's Python process {}.", exit.text()));
    if (exit.status != 0 && !has_ended_ && !error_) {
      ProgramEnd end = driver_failure(
          program_,
          fmt::format("The program's Python process {} in the middle of the program.", exit.text()));
      end.exit_status = exit.status;
      return end;
    }
    return {.exit_status = exit.status, .error = std::move(error_)};
  }

 private:
  void forward_raw_output(off_t output_end = PythonProcess::kAll, off_t errors_end = PythonProcess::kAll) {
    if (const std::string text = python_.take_raw_output(output_end); !text.empty()) host_.print(text);
    if (const std::string text = python_.take_raw_errors(errors_end); !text.empty()) host_.print_error(text);
  }

  // Handles the messages that get no reply.
  bool take_notice(const Json& message, std::string_view payload) {
    const Json& op = member(message, "op");
    // The program runs on meanwhile, so it says how much had been written before this.
    if (const Json& ends = member(message, "raw_ends"); !ends.is_null())
      forward_raw_output(ends.at(0), ends.at(1));
    if (op == "print" || op == "print_error") printed_ += payload.size();
    if (limited_ && printed_ > jail_limits::kOutputBytes) {
      throw PastLimit(fmt::format("{} MiB of output", jail_limits::kOutputBytes >> 20U));
    }
    if (op == "print") {
      host_.print(payload);
    } else if (op == "print_error") {
      host_.print_error(payload);
    } else if (op == "started") {
      has_started_ = true;
    } else if (op == "exiting") {
      has_ended_ = true;
    } else if (op == "failed") {
      const Json& origin = member(message, "origin");
      error_ = {.type = message.at("type"),
                .condition = message.at("condition"),
                .file = message.at("file"),
                .line = message.at("line"),
                .message = message.at("message"),
                .traceback = message.at("traceback"),
                .origin = origin.is_null() ? nullptr : origins_.at(origin)};
    } else {
      return false;
    }
    return true;
  }

  void reply_to(const Json& message, std::string& payload) {
    try {
      const Json value = answer(message, payload);
      python_.send({{"value", value}}, payload);
    } catch (const SparkError& error) {
      send_error(error);
    } catch (const Json::exception& error) {
      send_error(
          {ErrorClass::IllegalArgument, "", fmt::format("An argument has the wrong type: {}", error.what())});
    }
  }

  Json answer(const Json& message, std::string& payload) {
    const Json& op = member(message, "op");
    if (op == "read_clock") return host_.read_clock();
    if (op == "sleep") {
      host_.sleep(std::chrono::microseconds(message.at("micros").get<std::int64_t>()));
    } else if (op == "after_line") {
      host_.after_line(message.at("line"));
    } else {
      return spark_.answer(message, payload);
    }
    return nullptr;
  }

  void send_error(const SparkError& error) {
    Json details{{"class", python_class_name(error.type())},
                 {"condition", error.condition()},
                 {"sql_state", error.sql_state()},
                 {"message", error.message()},
                 {"text", error.what()}};
    if (const OriginPtr& origin = error.origin()) {
      details["origin"] = origins_.size();
      origins_.push_back(origin);
      details["context"] = {
          {"is_sql", origin->sql != nullptr},
          {"fragment",
           origin->sql ? origin->sql->substr(origin->begin, origin->end - origin->begin) : origin->call},
          {"call_site", origin->sql ? "" : fmt::format("{}:{}", origin->file, origin->line)},
          {"start", origin->begin},
          {"summary", origin_note(*origin)}};
    }
    python_.send({{"error", details}});
  }

  const Program& program_;
  PythonProcess& python_;
  DriverHost& host_;
  SparkService& spark_;
  bool limited_;
  std::int64_t requests_ = 0;
  std::size_t printed_ = 0;
  bool has_started_ = false;
  bool has_ended_ = false;          // By sys.exit(), and not by os._exit() or a library's exit().
  std::vector<OriginPtr> origins_;  // Of the errors sent so far. An uncaught one comes back by its index.
  std::optional<ProgramError> error_;
};

}  // namespace

ProgramEnd run_driver(const Program& program, const DriverOptions& options, DriverHost& host) {
  if (program.language == Program::Language::Sql) return run_sql_program(program, host);

  const PythonLaunch launch(program, options);
  std::optional<host::Temporary> scratch;  // The empty working folder of a program that may write files.
  if (program.in_scenario && !launch.jail)
    scratch.emplace(host::Temporary::Kind::PrivateFolder, std::filesystem::temp_directory_path());
  std::optional<PythonProcess> python;
  try {
    python.emplace(launch, "driver");
  } catch (const std::system_error& error) {
    return driver_failure(program, error.what());
  }

  Json settings = process_settings(program, options, scratch);
  SparkService spark(host, std::make_shared<WorkerPool>(launch, settings));
  settings["arguments"] = program.arguments;
  settings["parameters"] = program.parameters;
  settings["notebook"] = program.notebook ? notebook_json(*program.notebook) : Json();
  settings["in_scenario"] = program.in_scenario;
  settings["watched_lines"] = host.watched_lines();
  python->send(settings, program.source);
  builtin_functions();  // Fills the registry while Python starts.
  try {
    return Conversation(program, *python, host, spark, launch.jail != nullptr).run();
  } catch (const PastLimit& limit) {
    return driver_failure(program,
                          fmt::format("The program was stopped at the sandbox's limit of {}.", limit.what()));
  } catch (const Json::exception&) {
    return driver_failure(program, "The program wrote to the driver's socket.");
  } catch (const std::out_of_range&) {
    return driver_failure(program, "The program wrote to the driver's socket.");
  }
}

}  // namespace firedrill::sim
