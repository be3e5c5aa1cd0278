#pragma once

#include "engine/functions/aggregate/collector.hpp"

// Spark promises no order for a set and no winner for a tied mode, but prints the same ones every time: those
// of its JVM hash tables. These put each group's distinct values in that order.
namespace firedrill::aggregates {

GroupLists in_hash_set_order(const GroupLists& lists);       // Scala's mutable.HashSet.
GroupLists in_open_hash_map_order(const GroupLists& lists);  // Spark's OpenHashMap, but for collisions.

}  // namespace firedrill::aggregates
