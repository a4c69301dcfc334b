cmake_minimum_required(VERSION 3.25)
project(regiondb VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "An embedded region store on RocksDB whose secondary indexes are always exact")

option(REGIONDB_TESTS "Build the tests and the examples" OFF)
option(REGIONDB_BENCHMARKS "Build the benchmarks" OFF)
option(REGIONDB_PROGRAM "Build the regiondb program" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_library(regiondb SHARED)
add_library(regiondb::regiondb ALIAS regiondb)
set_target_properties(regiondb PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(regiondb PUBLIC cxx_std_20)
target_include_directories(regiondb PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

add_subdirectory(engine)
add_subdirectory(index)
add_subdirectory(region)
add_subdirectory(query)
if(REGIONDB_PROGRAM)
  add_subdirectory(cli)
endif()
if(REGIONDB_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(REGIONDB_BENCHMARKS)
  add_subdirectory(bench)
endif()
