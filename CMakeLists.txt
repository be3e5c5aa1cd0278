cmake_minimum_required(VERSION 3.28)
project(firedrill VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Arrow REQUIRED)
find_package(ArrowCompute REQUIRED)
find_package(Parquet REQUIRED)
find_package(Catch2 3 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Python3 3.12 REQUIRED COMPONENTS Interpreter)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_path(BOOST_HEADERS boost/asio.hpp REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

include(cmake/layers.cmake)

add_layer(engine USES
  Arrow::arrow_shared ArrowCompute::arrow_compute_shared Parquet::parquet_shared fmt::fmt
  nlohmann_json::nlohmann_json OpenSSL::Crypto simdjson::simdjson Threads::Threads ZLIB::ZLIB
  ${LZ4_LIBRARY} ${PCRE2_LIBRARY} ${UTF8PROC_LIBRARY} ${XXHASH_LIBRARY})
target_link_options(engine INTERFACE -pthread)  # Before glibc 2.34 threads are a library of their own.
add_layer(sim USES engine yaml-cpp::yaml-cpp ${SECCOMP_LIBRARY})
add_layer(lab USES sim)
add_layer(viz USES sim)
add_layer(cli PROGRAM firedrill USES lab viz CLI11::CLI11)
add_layer(tests PROGRAM unit_tests USES lab viz Catch2::Catch2WithMain)
set_target_properties(tests PROPERTIES EXCLUDE_FROM_ALL ON)

file(RELATIVE_PATH SOURCE_FROM_BUILD ${CMAKE_BINARY_DIR} ${PROJECT_SOURCE_DIR})
configure_file(cmake/installation.cpp.in installation.cpp)
target_sources(sim PRIVATE ${CMAKE_BINARY_DIR}/installation.cpp)

# A sandboxed driver cannot write its own bytecode, and without it Python starts three times more slowly.
file(GLOB_RECURSE client_sources CONFIGURE_DEPENDS sim/driver/python/*.py)
add_custom_command(OUTPUT client.stamp DEPENDS ${client_sources}
  COMMAND Python3::Interpreter -m compileall -q ${PROJECT_SOURCE_DIR}/sim/driver/python
  COMMAND ${CMAKE_COMMAND} -E touch client.stamp)
add_custom_target(client DEPENDS client.stamp)
add_dependencies(cli client)
