# The target `fuzzer`: tests/fuzz/ and a second copy of the parsers' folders, under libFuzzer, AddressSanitizer
# and UndefinedBehaviorSanitizer. The linker takes the rest from the ordinary build.

set(fuzzed_folders
  engine/analyzer engine/base engine/sql engine/types engine/values
  lab/reading sim/driver sim/platform/libraries sim/scenario tests/fuzz)
list(TRANSFORM fuzzed_folders APPEND /*.cpp)
file(GLOB_RECURSE fuzzed_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${fuzzed_folders})

set(fuzz_flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(fuzzer EXCLUDE_FROM_ALL ${fuzzed_sources})
target_include_directories(fuzzer PRIVATE ${CMAKE_BINARY_DIR}/layers/tests)
target_link_libraries(fuzzer PRIVATE lab)
target_compile_definitions(fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzer PRIVATE ${FIREDRILL_FLAGS} ${fuzz_flags} -O1 -gline-tables-only)
target_link_options(fuzzer PRIVATE ${fuzz_flags})
get_target_property(common_headers engine PRECOMPILE_HEADERS)
target_precompile_headers(fuzzer PRIVATE ${common_headers})
group_by_folder(fuzzer ${fuzzed_sources})
set_target_properties(fuzzer PROPERTIES UNITY_BUILD ON)
