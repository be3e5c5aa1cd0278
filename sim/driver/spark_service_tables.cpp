// The requests of streams and of `delta.tables`.
#include <nlohmann/json.hpp>

#include "engine/session/commands.hpp"
#include "engine/streaming/file_stream.hpp"
#include "engine/types/type_json.hpp"
#include "sim/driver/spark_service.hpp"

namespace firedrill::sim {
namespace {

std::vector<sql::Assignment> request_assignments(const Request& request, const Json& pairs) {
  std::vector<sql::Assignment> assignments;
  for (const Json& pair : pairs)
    assignments.push_back(
        {sql::parse_table_name(pair.at(0).get<std::string>()), request.needed_expression(pair.at(1))});
  return assignments;
}

sql::Merge::Clause request_clause(const Request& request, const Json& clause) {
  using When = sql::Merge::When;
  using Then = sql::Merge::Then;
  const Json& values = clause.at("values");
  const Then then = clause.at("then") == "delete"   ? Then::Delete
                    : clause.at("then") == "update" ? Then::Update
                                                    : Then::Insert;
  return {then == Then::Insert           ? When::NotMatched
          : is_true(clause, "by_source") ? When::NotMatchedBySource
                                         : When::Matched,
          request.expression(clause.at("condition")), then, then != Then::Delete && values.is_null(),
          request_assignments(request, values)};
}

}  // namespace

Json SparkService::change_table(const Request& request) {
  const ast::Path table = request["table"];
  const std::string alias = request.text("alias");
  const ast::ExpressionPtr condition = request.expression(request["condition"]);
  const std::string what = request.text("what");
  if (what == "delete") return hold(local_relation(run(session(), sql::Delete{table, alias, condition})));
  if (what == "update")
    return hold(local_relation(run(
        session(), sql::Update{table, alias, request_assignments(request, request["values"]), condition})));
  sql::Merge merge{table, alias, resolved(request.plan()), condition, {}, request.flag("evolves_schema")};
  for (const Json& clause : request["clauses"]) merge.clauses.push_back(request_clause(request, clause));
  return hold(local_relation(run(session(), merge)));
}

Json SparkService::stream(const Request& request) {
  using streaming::FileStream;
  const std::string what = request.text("what");
  if (what == "is_streaming") return streaming::is_streaming(request.plan());
  if (what == "read_table")
    return hold(streaming::read_table(session(), sql::parse_table_name(request.text("table")),
                                      request["options"].get<Options>()));
  if (what == "read") {
    ReadRequest source{.format = request.text("format"),
                       .paths = request["paths"],
                       .options = request["options"].get<Options>()};
    if (!request["schema"].is_null()) source.schema = type_from_json(request["schema"]).fields();
    return hold(streaming::read_files(session(), std::move(source)));
  }
  if (what == "start") {
    const auto extent = request.flag("once")      ? FileStream::Extent::Once
                        : request.flag("endless") ? FileStream::Extent::Endless
                                                  : FileStream::Extent::AvailableNow;
    streams_.push_back(
        std::make_shared<FileStream>(session(), request.plan(), request.text("checkpoint"), extent));
    return {streams_.size() - 1, streams_.back()->id()};
  }
  FileStream& running = *streams_.at(request["stream"].get<std::size_t>());
  session();  // Throws if it has been stopped.
  if (what == "finish") {
    running.finish_batch();
    return nullptr;
  }
  const std::optional<FileStream::MicroBatch> batch = running.next();
  if (!batch) return nullptr;
  return {{"id", batch->id},
          {"plan", hold(batch->rows)},
          {"files", batch->files},
          {"backlog", running.backlog()}};
}

}  // namespace firedrill::sim
