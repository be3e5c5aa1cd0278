#pragma once

#include <arrow/result.h>

#include "engine/base/error.hpp"

namespace firedrill {

inline void or_throw(const arrow::Status& status) {
  if (!status.ok()) fail(ErrorClass::Spark, "", status.message());
}

template <class T>
T or_throw(arrow::Result<T> result) {
  or_throw(result.status());
  return std::move(result).MoveValueUnsafe();
}

}  // namespace firedrill
