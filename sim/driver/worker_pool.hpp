#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "engine/expr/python_function.hpp"
#include "sim/driver/python_process.hpp"

namespace firedrill::sim {

// The processes that run a program's Python functions. All functions of one task share a process, which
// then passes to another task and forgets them. So there are no more processes than host threads.
class WorkerPool : public std::enable_shared_from_this<WorkerPool> {
 public:
  // `settings` is the first message to each process.
  WorkerPool(PythonLaunch launch, const Json& settings);

  // `description` has the function's name, kind and return type. The pickle is opaque here.
  std::shared_ptr<const PythonFunction> define(std::int64_t id, const Json& description, std::string pickle);
  void set_clock(std::int64_t micros) { clock_micros_ = micros; }  // What tasks see when they start.
  void shut_down();

  class Lease;
  std::shared_ptr<Lease> lease();
  [[nodiscard]] std::int64_t clock() const { return clock_micros_; }

 private:
  std::shared_ptr<PythonProcess> spawn();

  PythonLaunch launch_;
  std::shared_ptr<const Json> settings_;
  std::atomic<std::int64_t> clock_micros_ = 0;

  std::mutex mutex_;
  bool is_shut_down_ = false;
  std::vector<std::weak_ptr<PythonProcess>> all_;
  std::vector<std::shared_ptr<PythonProcess>> idle_;
  std::map<std::thread::id, std::weak_ptr<Lease>> leases_;
};

// Each name of `pyspark.sql.functions` that the registry declares, with its SQL name, parameters and summary.
Json python_function_table();

}  // namespace firedrill::sim
