#pragma once

#include "engine/types/data_type.hpp"

// `using namespace type_kinds` may be repeated within a unity build, which `using enum` may not.
namespace firedrill::type_kinds {
using enum TypeKind;
}  // namespace firedrill::type_kinds
