#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "sim/hardware/shared_resource.hpp"

namespace firedrill::sim {

// A node's scratch disk, for shuffle files, spills and cached blocks.
// Models: one bandwidth that reads and writes share, and running out of space.
// Omits: seeks, the page cache, and volumes that grow when they fill.
class Disk {
 public:
  // Room for a file, which is deleted when this is destroyed.
  class File {
    friend Disk;
    struct Delete {
      Bytes size;
      void operator()(Disk* disk) const { disk->used_ -= size; }
    };
    File(Disk& disk, Bytes size) : disk_(&disk, Delete{size}) {}
    std::unique_ptr<Disk, Delete> disk_;
  };

  Disk(EventLoop& loop, Rate rate, Bytes size) : bandwidth_(loop, rate.per_second.count()), size_(size) {}

  [[nodiscard]] SharedResource& bandwidth() { return bandwidth_; }

  // None if there is no space left.
  [[nodiscard]] std::optional<File> create(Bytes size) {
    if (size > size_ - used_) return std::nullopt;
    used_ += size;
    return File(*this, size);
  }

  // Something else takes all the free space but this much.
  void fill(Bytes leave) { size_ = used_ + std::min(leave, size_ - used_); }

 private:
  SharedResource bandwidth_;
  Bytes size_;
  Bytes used_;
};

}  // namespace firedrill::sim
