# add_layer(NAME [PROGRAM file] USES targets...) makes one target of a top folder.
# A layer sees its own headers and those of the layers it uses, so a wrong include fails to build.

set(FIREDRILL_ARITHMETIC
  -ffp-contract=off  # A fused multiply-add would make results depend on the host.
  -fwrapv)           # Integers wrap as Java's do.
set(FIREDRILL_FLAGS
  -Wall -Wextra
  $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>  # GCC takes Purpose::Rows to shadow the type Rows.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>  # It takes a source in a unity file for a header.
  -Wno-missing-field-initializers ${FIREDRILL_ARITHMETIC} -fvisibility-inlines-hidden)

# Sources that are compiled as one unit. More saves header parsing; fewer keeps both cores busy.
set(FIREDRILL_UNITY_FILES 12)

function(add_layer name)
  cmake_parse_arguments(layer "" PROGRAM USES ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "^tests/(bench|fuzz)/")  # Programs of their own.
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${layer_USES})
    return()
  elseif(layer_PROGRAM)
    add_executable(${name} ${sources})
    set_target_properties(${name} PROPERTIES OUTPUT_NAME ${layer_PROGRAM})
  else()
    add_library(${name} STATIC ${sources})
  endif()

  set(visible ${CMAKE_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${visible})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${visible}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${visible}>)
  target_link_libraries(${name} PUBLIC ${layer_USES})
  target_compile_options(${name} PRIVATE ${FIREDRILL_FLAGS})

  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <ranges> <set> <span> <string> <unordered_map> <unordered_set> <variant>
    <vector> <fmt/format.h> <fmt/ranges.h>)
  group_by_folder(${name} ${sources})
  # Nearly all above the engine includes the record, so a change rebuilds whole folders in any case.
  if(NOT name STREQUAL engine)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  endif()
endfunction()

# Files of one folder share a unit, so private names need to be unique only within their folder.
function(group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    if(NOT DEFINED seen_${folder})
      set(seen_${folder} 0)
    endif()
    math(EXPR part "${seen_${folder}} / ${FIREDRILL_UNITY_FILES}")
    math(EXPR seen_${folder} "${seen_${folder}} + 1")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${part})
  endforeach()
endfunction()
