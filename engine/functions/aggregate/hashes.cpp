#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/functions/aggregate/binding.hpp"
#include "engine/rows/row_hash.hpp"

namespace firedrill::aggregates {
namespace {

template <class Hash>
Binder row_hash(TypeKind type, std::vector<Hash> (*hash_rows)(std::span<const Column>, std::int64_t)) {
  return [=](CallSite& site) {
    site.expect_count(1, CallSite::kAny);
    for (const ExprPtr& argument : site.arguments) {
      if (!argument->type.contains(Map)) continue;
      site.mismatch("HASH_MAP_TYPE",
                    fmt::format(R"(Input to the function {} cannot contain elements of the "MAP" type, )"
                                "since equal maps may hash differently.",
                                backquoted(site.name)));
    }
    const auto kernel = [=](const Arguments& args) {
      const std::vector<Hash> hashes = hash_rows(args.columns, args.rows);
      return generate_column<Hash>(type, args.rows, [&](std::int64_t row) { return hashes[row]; });
    };
    return site.scalar(type, ScalarFunction{.kernel = kernel, .nulls = Nulls::Never, .one_to_one = true});
  };
}

}  // namespace

void add_hashes(FunctionRegistry& registry) {
  registry.add({"hash", "*cols", "The 32-bit Murmur3 hash by which Spark partitions rows.",
                row_hash(Integer, murmur3_rows)});
  registry.add({"xxhash64", "*cols", "The 64-bit xxHash of the values.", row_hash(Long, xxhash64_rows)});
}

}  // namespace firedrill::aggregates
