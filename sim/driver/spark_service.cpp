// The session, its settings, functions and files. What concerns DataFrames is in spark_service_frames.cpp.
#include "sim/driver/spark_service.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/catalog/catalog.hpp"
#include "engine/functions/registry.hpp"
#include "engine/io/file_system.hpp"
#include "engine/types/type_json.hpp"

namespace firedrill::sim {

SparkService::SparkService(DriverHost& host, std::shared_ptr<WorkerPool> workers)
    : host_(host), workers_(std::move(workers)) {}

SparkService::~SparkService() { workers_->shut_down(); }

SparkService::Method SparkService::find_method(const std::string& name) {
  static const std::map<std::string_view, Method> methods{
      {"open_session", &SparkService::open_session},
      {"stop_session", &SparkService::stop_session},
      {"context", &SparkService::context},
      {"set_job_description", &SparkService::set_job_description},
      {"get_conf", &SparkService::get_conf},
      {"set_conf", &SparkService::set_conf},
      {"list_conf", &SparkService::list_conf},
      {"functions", &SparkService::functions},
      {"parse_type", &SparkService::parse_type},
      {"parse_name", &SparkService::parse_name},
      {"define_function", &SparkService::define_function},
      {"register_function", &SparkService::register_function},
      {"transform", &SparkService::transform},
      {"sql", &SparkService::sql},
      {"read", &SparkService::read},
      {"create_frame", &SparkService::create_frame},
      {"checkpoint", &SparkService::checkpoint},
      {"schema", &SparkService::schema},
      {"inspect", &SparkService::inspect},
      {"explain", &SparkService::explain},
      {"create_view", &SparkService::create_view},
      {"set_storage_level", &SparkService::set_storage_level},
      {"collect", &SparkService::collect},
      {"count", &SparkService::count},
      {"show", &SparkService::show},
      {"partition_count", &SparkService::partition_count},
      {"write", &SparkService::write},
      {"change_table", &SparkService::change_table},
      {"stream", &SparkService::stream},
      {"catalog", &SparkService::catalog},
      {"list_files", &SparkService::list_files},
      {"remove_files", &SparkService::remove_files},
      {"put_file", &SparkService::put_file},
      {"read_file_start", &SparkService::read_file_start},
      {"copy_files", &SparkService::copy_files},
      {"set_task_value", &SparkService::set_task_value},
      {"task_value", &SparkService::task_value},
  };
  const auto found = methods.find(name);
  if (found == methods.end()) not_supported(fmt::format("the request {}", name));
  return found->second;
}

Json SparkService::answer(const Json& message, std::string& payload) {
  for (const Json& handle : member(message, "release")) handles_.plans.erase(handle.get<std::int64_t>());
  if (const Json& call = member(message, "call"); !call.is_null())
    host_.begin_call({.name = call.at(0), .file = call.at(1), .line = call.at(2), .top_line = call.at(3)});
  if (session_ != nullptr) workers_->set_clock(session_->runtime().jobs.now_micros());

  const Request request(message, payload, handles_, session_ != nullptr ? session_->conf() : Conf{});
  Json value = (this->*find_method(message.at("op")))(request);
  payload = std::exchange(reply_payload_, {});
  return value;
}

Session& SparkService::session() {
  if (session_ == nullptr)
    fail(ErrorClass::Spark, "",
         "java.lang.IllegalStateException: Cannot call methods on a stopped SparkContext.");
  return *session_;
}

Json SparkService::open_session(const Request& request) {
  session_ = &host_.open_session(request["settings"].get<Conf::Entries>());
  return nullptr;
}

Json SparkService::stop_session(const Request& /*request*/) {
  if (std::exchange(session_, nullptr) != nullptr) host_.stop_session();
  return nullptr;
}

Json SparkService::context(const Request& /*request*/) {
  return {{"default_parallelism", session().runtime().jobs.default_parallelism()}};
}

Json SparkService::set_job_description(const Request& request) {
  host_.set_job_description(request["text"].is_null() ? std::nullopt : std::optional(request.text("text")));
  return nullptr;
}

Json SparkService::get_conf(const Request& request) {
  const std::string key = request.text("key");
  const Conf& conf = session().conf();
  const std::optional<std::string> value = conf.find(key);
  return {{"value", value ? Json(*value) : Json()},
          {"is_set", conf.entries().contains(key)},
          {"is_modifiable", Conf::is_modelled(key) && !Conf::is_static(key)}};
}

Json SparkService::set_conf(const Request& request) {
  const std::string key = request.text("key");
  if (request["value"].is_null()) {
    session().conf().unset(key);
  } else if (!(request.flag("skip_static") && Conf::is_static(key))) {
    session().set_conf(key, request.text("value"));
  }
  return nullptr;
}

Json SparkService::list_conf(const Request& /*request*/) { return session().conf().entries(); }

// NOLINTBEGIN(readability-convert-member-functions-to-static): all methods have one type.
Json SparkService::functions(const Request& /*request*/) { return python_function_table(); }

Json SparkService::parse_type(const Request& request) {
  return type_to_json(sql::parse_data_type(request.text("text")));
}

Json SparkService::parse_name(const Request& request) { return sql::parse_table_name(request.text("text")); }
// NOLINTEND(readability-convert-member-functions-to-static)

Json SparkService::define_function(const Request& request) {
  const auto id = std::ssize(handles_.functions);
  handles_.functions.emplace(id, workers_->define(id, request["function"], std::string(request.payload())));
  return id;
}

Json SparkService::register_function(const Request& request) {
  session().register_function(request.text("name"), request.function(request["function"]));
  return nullptr;
}

Json SparkService::catalog(const Request& request) {
  Catalog& names = session().catalog();
  const std::string what = request.text("what");
  const ast::Path name = request["name"];
  if (what == "exists") return names.exists(name);
  if (what == "drop_view") return session().drop_temp_view(name);
  if (what == "partition_columns")
    return names.is_temp_view(name) || names.table_name(name).within.catalog == kSystemCatalog
               ? Json::array()
               : Json(names.table(name).partition_by);
  if (what == "database") {
    const DatabaseName database = names.database_name(name);
    return {database.catalog, database.database, names.location_of(database),
            names.database(database).comment};
  }
  Json found = Json::array();
  if (what == "functions") {
    for (const auto& [function_name, function] : names.functions()) found.push_back(function_name);
    for (const auto& entry : builtin_functions().entries()) {
      found.push_back(entry.spec.name);
      for (const std::string_view alias : entry.spec.aliases) found.push_back(alias);
    }
  } else {
    for (const Catalog::Entry& entry : names.entries(name))
      found.push_back({entry.name, entry.database, entry.type, entry.comment});
  }
  return found;
}

}  // namespace firedrill::sim
