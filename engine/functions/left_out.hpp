#pragma once

#include <algorithm>
#include <string_view>

namespace firedrill {

// Whether a name, in lower case, is that of one of Spark's built-in functions that the registry lacks.
inline bool is_left_out_function(std::string_view name) {
  constexpr std::string_view kFamilies[] = {"approx_top_k",      "hll_",    "kll_", "theta_", "xpath",
                                            "input_file_block_", "variant_"};
  constexpr std::string_view kNames[] = {"bitmap_and_agg",
                                         "bitmap_construct_agg",
                                         "bitmap_or_agg",
                                         "collate",
                                         "collation",
                                         "count_min_sketch",
                                         "current_time",
                                         "from_avro",
                                         "from_protobuf",
                                         "from_xml",
                                         "histogram_numeric",
                                         "is_variant_null",
                                         "java_method",
                                         "make_time",
                                         "parse_json",
                                         "reflect",
                                         "schema_of_avro",
                                         "schema_of_variant",
                                         "schema_of_variant_agg",
                                         "schema_of_xml",
                                         "sentences",
                                         "session_window",
                                         "st_asbinary",
                                         "st_geogfromwkb",
                                         "st_geomfromwkb",
                                         "st_setsrid",
                                         "st_srid",
                                         "time_diff",
                                         "time_trunc",
                                         "to_avro",
                                         "to_protobuf",
                                         "to_time",
                                         "to_variant_object",
                                         "to_xml",
                                         "try_parse_json",
                                         "try_reflect",
                                         "try_to_time",
                                         "try_variant_get",
                                         "version"};
  return std::ranges::contains(kNames, name) ||
         std::ranges::any_of(kFamilies, [name](std::string_view family) { return name.starts_with(family); });
}

}  // namespace firedrill
