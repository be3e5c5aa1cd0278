#include "sim/driver/worker_pool.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/functions/registry.hpp"
#include "engine/types/type_json.hpp"
#include "sim/driver/request.hpp"
#include "sim/driver/wire.hpp"

namespace firedrill::sim {

// One task's hold on a process.
class WorkerPool::Lease {
 public:
  Lease(std::shared_ptr<WorkerPool> pool, std::shared_ptr<PythonProcess> process)
      : pool_(std::move(pool)), process_(std::move(process)) {
    process_->send({{"op", "begin_task"}, {"clock", pool_->clock()}});
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    const std::scoped_lock lock(pool_->mutex_);
    if (!has_crashed_ && !pool_->is_shut_down_) pool_->idle_.push_back(std::move(process_));
  }

  int load(const PythonFunction& function, int partition, std::string_view pickle) {
    const std::scoped_lock lock(mutex_);
    process_->send({{"op", "load"}, {"function", function.id}, {"partition", partition}}, pickle);
    return slots_++;
  }

  Json call(const Json& message, std::string& payload) {
    const std::scoped_lock lock(mutex_);
    process_->send(message, payload);
    while (std::optional<Json> reply = process_->receive(payload)) {
      if (!reply->contains("op")) return std::move(*reply);
      // A module of the user's imports pyspark.sql.functions. Python refuses any other request itself.
      process_->send({{"value", python_function_table()}});
    }
    has_crashed_ = true;
    fail(ErrorClass::Spark, "",
         fmt::format("org.apache.spark.SparkException: Python worker exited unexpectedly (crashed): it {}.",
                     process_->wait().text()));
  }

 private:
  std::shared_ptr<WorkerPool> pool_;
  std::shared_ptr<PythonProcess> process_;
  std::mutex mutex_;
  int slots_ = 0;
  bool has_crashed_ = false;
};

namespace {

Schema reply_schema(const PythonFunction& function) {
  using enum PythonFunction::Kind;
  const bool gives_one_column =
      function.kind == Row || function.kind == PandasScalar || function.kind == GroupedAggregate;
  return gives_one_column ? Schema{Field{.type = function.return_type}} : function.return_type.fields();
}

class LoadedFunction final : public PythonWorker {
 public:
  LoadedFunction(std::shared_ptr<WorkerPool::Lease> lease, int slot, Schema output)
      : lease_(std::move(lease)), slot_(slot), output_(std::move(output)) {}

  Reply call(const Schema& schema, const Batch& input) override {
    std::string payload = encode_batch(input);
    try {
      const Json reply = lease_->call({{"op", "call"},
                                       {"slot", slot_},
                                       {"schema", type_to_json(DataType::struct_of(schema))},
                                       {"rows", input.rows}},
                                      payload);
      const std::int64_t rows = reply.at("rows");
      Reply result{.rows = rows > 0 ? decode_batch(output_, rows, payload) : Batch::empty(output_),
                   .slept = std::chrono::microseconds(reply.at("slept").get<std::int64_t>()),
                   .printed = reply.at("printed")};
      if (const Json& traceback = member(reply, "traceback"); !traceback.is_null())
        result.error = SparkError(ErrorClass::Python, "", traceback);
      if (const Json& text = member(reply, "jvm_error"); !text.is_null())
        result.error = SparkError(ErrorClass::Spark, "", text);
      return result;
    } catch (const SparkError& error) {
      return {.rows = Batch::empty(output_), .error = error};
    } catch (const Json::exception&) {
      return {.rows = Batch::empty(output_),
              .error = SparkError(ErrorClass::Spark, "", "The Python worker sent a malformed reply.")};
    }
  }

 private:
  std::shared_ptr<WorkerPool::Lease> lease_;
  int slot_;
  Schema output_;
};

class PickledFunction final : public PythonFunction {
 public:
  PickledFunction(std::shared_ptr<WorkerPool> pool, std::string pickle)
      : pool_(std::move(pool)), pickle_(std::move(pickle)) {}

  [[nodiscard]] std::unique_ptr<PythonWorker> start(int partition) const override {
    std::shared_ptr<WorkerPool::Lease> lease = pool_->lease();
    const int slot = lease->load(*this, partition, pickle_);
    return std::make_unique<LoadedFunction>(std::move(lease), slot, reply_schema(*this));
  }

 private:
  std::shared_ptr<WorkerPool> pool_;
  std::string pickle_;
};

PythonFunction::Kind python_function_kind(const std::string& name) {
  using enum PythonFunction::Kind;
  static const std::map<std::string, PythonFunction::Kind> kinds{
      {"row", Row},
      {"pandas_scalar", PandasScalar},
      {"grouped_aggregate", GroupedAggregate},
      {"grouped_map", GroupedMap},
      {"pandas_partition", PandasPartition},
      {"pickled_partition", PickledPartition},
  };
  return kinds.at(name);
}

}  // namespace

WorkerPool::WorkerPool(PythonLaunch launch, const Json& settings)
    : launch_(std::move(launch)), settings_(std::make_shared<const Json>(settings)) {
  launch_.reads_input = false;
}

std::shared_ptr<const PythonFunction> WorkerPool::define(std::int64_t id, const Json& description,
                                                         std::string pickle) {
  auto function = std::make_shared<PickledFunction>(shared_from_this(), std::move(pickle));
  function->id = id;
  function->name = description.at("name");
  function->kind = python_function_kind(description.at("kind"));
  function->return_type = type_from_json(description.at("return_type"));
  function->deterministic = description.at("deterministic");

  // The first worker starts while the program is still building its plan.
  const std::scoped_lock lock(mutex_);
  if (all_.empty()) idle_.push_back(spawn());
  return function;
}

std::shared_ptr<PythonProcess> WorkerPool::spawn() {
  if (is_shut_down_) fail(ErrorClass::Spark, "", "The program that defined this Python function has ended.");
  auto process = std::make_shared<PythonProcess>(launch_, "worker");
  process->send(*settings_);
  all_.push_back(process);
  return process;
}

std::shared_ptr<WorkerPool::Lease> WorkerPool::lease() {
  const std::scoped_lock lock(mutex_);
  std::weak_ptr<Lease>& held = leases_[std::this_thread::get_id()];
  if (std::shared_ptr<Lease> current = held.lock()) return current;
  if (idle_.empty()) idle_.push_back(spawn());
  auto fresh = std::make_shared<Lease>(shared_from_this(), std::move(idle_.back()));
  idle_.pop_back();
  held = fresh;
  return fresh;
}

void WorkerPool::shut_down() {
  const std::scoped_lock lock(mutex_);
  is_shut_down_ = true;
  for (const std::weak_ptr<PythonProcess>& known : all_) {
    if (const std::shared_ptr<PythonProcess> process = known.lock()) process->kill();
  }
  idle_.clear();
}

Json python_function_table() {
  // One text, since Python splits that far faster than either side handles hundreds of JSON values.
  std::string table;
  for (const auto& [family, spec] : builtin_functions().entries()) {
    if (spec.parameters == kSqlOnly) continue;
    const auto add = [&](std::string_view python_name, std::string_view sql_name) {
      table += fmt::format("{}\t{}\t{}\t{}\n", python_name, sql_name, spec.parameters, spec.summary);
    };
    add(spec.name, spec.name);
    for (const std::string_view alias : spec.aliases) add(alias, alias);
    for (const std::string_view alias : spec.python_aliases) add(alias, spec.name);
  }
  return table;
}

}  // namespace firedrill::sim
