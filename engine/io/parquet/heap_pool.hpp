#pragma once

namespace arrow {
class MemoryPool;
}

namespace firedrill {

// Gives Arrow its memory from the program's heap. A pool of its own could not reuse the pages that we free.
arrow::MemoryPool* heap_pool();

}  // namespace firedrill
