#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sim/driver/request.hpp"
#include "sim/driver/worker_pool.hpp"

namespace firedrill::streaming {
class FileStream;
}

namespace firedrill::sim {

// Answers the requests that the `pyspark` package makes of Spark. A request's "op" names the method.
class SparkService {
 public:
  SparkService(DriverHost& host, std::shared_ptr<WorkerPool> workers);
  SparkService(const SparkService&) = delete;
  SparkService& operator=(const SparkService&) = delete;
  ~SparkService();

  // Replaces the request's payload by the reply's. Throws SparkError.
  Json answer(const Json& message, std::string& payload);

 private:
  using Method = Json (SparkService::*)(const Request&);
  static Method find_method(const std::string& name);

  Session& session();
  Json hold(PlanPtr plan);
  PlanPtr current_plan(const Request& request);  // Over the present listing of each table.

  Json open_session(const Request& request);
  Json stop_session(const Request& request);
  Json context(const Request& request);
  Json set_job_description(const Request& request);
  Json get_conf(const Request& request);
  Json set_conf(const Request& request);
  Json list_conf(const Request& request);
  Json functions(const Request& request);
  Json parse_type(const Request& request);
  Json parse_name(const Request& request);
  Json define_function(const Request& request);
  Json register_function(const Request& request);

  Json transform(const Request& request);
  Json sql(const Request& request);
  Json read(const Request& request);
  Json create_frame(const Request& request);
  Json checkpoint(const Request& request);

  Json schema(const Request& request);
  Json inspect(const Request& request);
  Json explain(const Request& request);
  Json create_view(const Request& request);
  Json set_storage_level(const Request& request);

  Json collect(const Request& request);
  Json count(const Request& request);
  Json show(const Request& request);
  Json partition_count(const Request& request);
  Json write(const Request& request);

  Json catalog(const Request& request);
  Json list_files(const Request& request);
  Json remove_files(const Request& request);
  Json put_file(const Request& request);
  Json read_file_start(const Request& request);
  Json copy_files(const Request& request);
  Json set_task_value(const Request& request);
  Json task_value(const Request& request);

  Json change_table(const Request& request);
  Json stream(const Request& request);

  DriverHost& host_;
  std::shared_ptr<WorkerPool> workers_;
  Session* session_ = nullptr;
  Handles handles_;
  std::vector<std::shared_ptr<streaming::FileStream>> streams_;
  std::string reply_payload_;
};

}  // namespace firedrill::sim
