#include <nlohmann/json.hpp>

#include "engine/types/type_json.hpp"
#include "sim/driver/request.hpp"
#include "sim/driver/wire.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {
namespace {

class UncalledFunction final : public PythonFunction {
 public:
  [[nodiscard]] std::unique_ptr<PythonWorker> start(int /*partition*/) const override {
    invariant_broken("analysis calls no Python");
  }
};

// Each kind of function, with the kind's number as its handle.
sim::Handles function_handles() {
  using enum PythonFunction::Kind;
  sim::Handles handles;
  for (const auto kind :
       {Row, PandasScalar, GroupedAggregate, GroupedMap, PandasPartition, PickledPartition}) {
    const auto function = std::make_shared<UncalledFunction>();
    function->id = std::to_underlying(kind);
    function->kind = kind;
    function->return_type = sql::parse_data_type(kind < GroupedMap ? "int" : "id int");
    handles.functions.emplace(function->id, function);
  }
  return handles;
}

PlanPtr frame_of(const sim::Request& request, Session& session) {
  if (!request["relation"].is_null()) return session.analyze(request.relation(request["relation"]));
  const Schema schema = type_from_json(request["schema"]).fields();
  if (request["rows"].is_null()) return local_relation({schema, Batch::empty(schema)});
  const Batch rows = sim::decode_batch(schema, request["rows"], request.payload());
  const std::string encoded = sim::encode_batch(rows);
  FD_CHECK(sim::encode_batch(sim::decode_batch(schema, rows.rows, encoded)) == encoded);
  return local_relation({schema, rows});
}

}  // namespace

// Requests that each make a DataFrame, from rows or from earlier DataFrames. A line of two dashes parts them.
// Each is a line of JSON and then its payload.
void fuzz_protocol(std::string_view bytes) {
  Session session = empty_session();
  sim::Handles handles = function_handles();
  for (const auto part : std::views::split(bytes, std::string_view("\n--\n"))) {
    const std::string_view text(part);
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::optional<sim::Json> message = sim::parse_message(line);
    if (!message) return;
    try {
      may_refuse([&] {
        const sim::Request request(*message, text.substr(std::min(text.size(), line.size() + 1)), handles,
                                   {});
        const PlanPtr plan = frame_of(request, session);
        type_to_json(DataType::struct_of(schema_of(plan->output())));
        handles.plans.emplace(handles.next_plan++, plan);
      });
    } catch (const sim::Json::exception&) {  // The driver tells the program of these two as well.
      return;
    } catch (const std::out_of_range&) {
      return;
    }
  }
}

}  // namespace firedrill::fuzz
