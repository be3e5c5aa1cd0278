#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/platform/simulate.hpp"

// What a scenario's store holds, before a run or after it.
namespace firedrill::lab {

// Applies the events that change files before anything runs. The simulation must not be played afterwards.
void apply_opening_faults(const sim::Simulation& simulation);

// Where a path of the store goes below a folder of the host: s3://shop/orders becomes s3/shop/orders.
std::filesystem::path host_path_of(const std::string& path);

struct WrittenData {
  std::int64_t files = 0;
  std::int64_t largest_weight = 1;  // The most rows that one of its rows stands for.
};
// Writes each file of the store below `folder`. Generated ones become real Parquet, of the rows that exist.
// Throws InputError rather than replace a file.
WrittenData write_data(const FileSystem& store, const std::filesystem::path& folder);

// The rows in a folder, whatever their order and that of their columns, and however they are cut into files.
struct Fingerprint {
  std::int64_t rows = 0;   // Those that exist.
  std::uint64_t hash = 0;  // Doubles count to 7 digits, as the order of a sum decides their last ones.

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

// Remembers a store as it is before a run, to tell what the run wrote.
class WriteWatch {
 public:
  explicit WriteWatch(std::shared_ptr<FileSystem> store);

  // By folder, for each that has a new file.
  [[nodiscard]] std::map<std::string, Fingerprint> written() const;

 private:
  std::shared_ptr<FileSystem> store_;
  std::set<std::string> earlier_;
};

}  // namespace firedrill::lab
