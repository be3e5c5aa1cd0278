cmake_minimum_required(VERSION 3.28)
project(firedrill VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
find_package(CLI11 REQUIRED)
find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
find_package(Python3 3.12 REQUIRED COMPONENTS Interpreter)

option(FIREDRILL_BUNDLE "Install copies of the conda environment's Python and shared libraries too" ON)
option(FIREDRILL_TESTS "Define the unit tests, which need Catch2" ON)

include(cmake/layout.cmake)
include(cmake/layers.cmake)
include(cmake/stand_ins.cmake)

add_layer(engine USES
  Arrow::arrow_shared Parquet::parquet_shared fmt::fmt
  nlohmann_json::nlohmann_json OpenSSL::Crypto simdjson::simdjson Threads::Threads ZLIB::ZLIB
  firedrill::boost firedrill::hwy_contrib firedrill::lz4 firedrill::pcre2-8 firedrill::utf8proc firedrill::xxhash)
target_link_options(engine INTERFACE -pthread)  # Before glibc 2.34 threads are a library of their own.
add_layer(sim USES engine yaml-cpp::yaml-cpp firedrill::seccomp installation)
add_layer(lab USES sim)
add_layer(viz USES sim)
add_layer(cli PROGRAM firedrill USES lab viz CLI11::CLI11 ${MIMALLOC_LIBRARY})
if(FIREDRILL_BUNDLE)  # Otherwise another build of Arrow may take the place of this one.
  use_stand_ins(cli)
endif()
if(FIREDRILL_TESTS)
  find_package(Catch2 3 REQUIRED)
  add_layer(tests PROGRAM unit_tests USES lab viz Catch2::Catch2WithMain)
  set_target_properties(tests PROPERTIES EXCLUDE_FROM_ALL ON)
  add_executable(kernel_bench EXCLUDE_FROM_ALL tests/bench/kernels/firedrill.cpp)
  target_include_directories(kernel_bench PRIVATE ${CMAKE_BINARY_DIR}/layers/tests)
  target_compile_options(kernel_bench PRIVATE ${FIREDRILL_FLAGS})
  target_link_libraries(kernel_bench PRIVATE sim)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    include(cmake/fuzz.cmake)
  endif()
endif()

include(cmake/install.cmake)
