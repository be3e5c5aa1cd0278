#pragma once

#include <vector>

#include "engine/io/listing/listing.hpp"

namespace firedrill {

struct PartitionedFiles {
  std::vector<FileStatus> files;  // Those that a scan reads.
  Schema schema;
  Batch values;  // One row for each file.
};

// Finds the columns that folder names hold, as Spark's PartitioningUtils does.
PartitionedFiles discover_partitions(const Listing& listing, const ReadRequest& request,
                                     const FileSystem& files, const Conf& conf);

}  // namespace firedrill
