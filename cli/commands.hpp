#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lab/host.hpp"

namespace firedrill::sim {
struct Overrides;
}

// One function for each command. It returns the exit status, and throws InputError for bad input.
namespace firedrill::cli {

inline constexpr int kSucceeded = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;

using HostOptions = lab::Host;  // What every command that simulates takes.

// What `run` and `submit` share.
struct SimulationOptions {
  HostOptions host;
  std::vector<std::string> conf;
  std::optional<std::int64_t> seed;
  std::filesystem::path event_log;
};

// What every command that reports on a record takes.
struct ViewOptions {
  std::filesystem::path html;
  std::optional<std::int64_t> run;
  std::string task;
  std::string stage;
  // The command as it was typed, for a shell: what it is about, and the options that changed the run.
  std::string command;
  std::string changes;
};

struct SubmitOptions {
  SimulationOptions simulation;
  std::filesystem::path html;
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::vector<std::string> verbatim_arguments;  // Those after "--".
  std::string master;
  std::filesystem::path cluster;
};
int submit(const SubmitOptions& options);

struct RunOptions {
  std::string student;
  SimulationOptions simulation;
  ViewOptions view;
  std::string scenario;
  std::string variant;
  std::vector<std::string> programs;
  std::vector<std::string> then;
  std::optional<std::int64_t> scale;
  std::vector<std::string> allowed_paths;
  bool json = false;
  bool no_findings = false;
};
sim::Overrides overrides_of(const RunOptions& options);
int run(const RunOptions& options);

struct DiagnoseOptions {
  ViewOptions view;
  std::filesystem::path file;
  bool json = false;
};
int diagnose(const DiagnoseOptions& options);

struct SqlOptions {
  RunOptions run;
  std::string query;
  std::int64_t limit = 1000;
};
int query(const SqlOptions& options);

struct TestOptions {
  HostOptions host;
  std::vector<std::string> paths;
  std::vector<std::string> allowed_paths;
  bool update = false;
  std::vector<std::string> filters;
  std::string variant;
  std::filesystem::path junit;
};
int test(const TestOptions& options);

struct GradeOptions {
  HostOptions host;
  std::string exercise;
  std::vector<std::string> submissions;
  std::string format = "text";
  std::string student;
  std::vector<std::string> allowed_paths;
};
int grade(const GradeOptions& options);

struct QuizOptions {
  HostOptions host;
  std::string exercise;  // For an exam, a folder or nothing.
  std::string student;
  std::filesystem::path answers;
  std::filesystem::path html;
  std::int64_t exam = 0;   // How many exercises to draw.
  std::int64_t hints = 0;  // How many to give unasked.
  std::optional<std::int64_t> seed;
  std::vector<std::string> allowed_paths;
};
int quiz(const QuizOptions& options);

struct HandoutOptions {
  HostOptions host;
  std::string exercise;
  std::filesystem::path folder;
  std::string student;
  std::filesystem::path roster;
  std::string format = "student";
  bool exam = false;
  bool hints = false;
  std::vector<std::string> allowed_paths;
};
int handout(const HandoutOptions& options);

int list();
int functions();

}  // namespace firedrill::cli
