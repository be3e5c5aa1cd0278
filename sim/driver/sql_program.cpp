#include "sim/driver/sql_program.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sim {
namespace {

void run_sql_statement(Session& session, const std::string& text, const sql::Parameters& parameters,
                       DriverHost& host) {
  const PlanPtr plan = session.sql(text, parameters);
  if (plan->output().empty()) return;
  // Collected first, because show() would run the query with a limit, and so with other jobs.
  const Table result = session.collect(plan);
  host.print(session.show(local_relation(result), {.rows = result.rows.rows, .truncate = 0}));
}

ProgramEnd sql_failure(const Program& program, const sql::ScriptStatement& statement,
                       const SparkError& error) {
  const std::string type(python_class_name(error.type()));
  const std::string_view first_line =
      trim(std::string_view(statement.text).substr(0, statement.text.find('\n')));
  return {
      .exit_status = 1,
      .error = ProgramError{.type = type,
                            .condition = error.condition(),
                            .file = program.file,
                            .line = statement.line,
                            .message = error.what(),
                            .traceback = fmt::format("  File \"{}\", line {}\n    {}\n{}: {}\n", program.file,
                                                     statement.line, first_line, type, error.what()),
                            .origin = error.origin()}};
}

}  // namespace

ProgramEnd run_sql_program(const Program& program, DriverHost& host) {
  const std::vector<int> watched_list = host.watched_lines();
  std::set<int> watched(watched_list.begin(), watched_list.end());
  sql::Parameters parameters;
  for (const auto& [name, value] : program.parameters) parameters.named[name] = sql::text_literal(value);
  sql::ScriptStatement running;
  try {
    Session& session = host.open_session({});
    for (const sql::ScriptStatement& statement : sql::split_script(program.source)) {
      running = statement;
      host.begin_call(
          {.name = "sql", .file = program.file, .line = statement.line, .top_line = statement.line});
      run_sql_statement(session, statement.text, parameters, host);
      const auto last_line = statement.line + std::ranges::count(statement.text, '\n');
      while (!watched.empty() && *watched.begin() <= last_line)
        host.after_line(watched.extract(watched.begin()).value());
    }
  } catch (const SparkError& error) {
    return sql_failure(program, running, error);
  }
  return {};
}

}  // namespace firedrill::sim
