# Tests that run scenarios inside their own process. docs/install.md says how to build them.
cmake_minimum_required(VERSION 3.28)
project(scenario_tests LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(firedrill 0.1 REQUIRED)
find_package(Catch2 3 REQUIRED)

add_executable(scenario_tests scenario_tests.cpp)
target_link_libraries(scenario_tests PRIVATE firedrill::lab Catch2::Catch2WithMain)
target_compile_definitions(scenario_tests PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}")

enable_testing()
add_test(NAME scenarios COMMAND scenario_tests)
