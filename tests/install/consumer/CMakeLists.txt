# A user's project. It finds an installed regiondb, or with REGIONDB_URL fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(REGIONDB_URL)
  include(FetchContent)
  FetchContent_Declare(regiondb GIT_REPOSITORY ${REGIONDB_URL} GIT_TAG ${REGIONDB_TAG})
  FetchContent_MakeAvailable(regiondb)
else()
  find_package(regiondb 1.0 REQUIRED)
endif()

add_executable(embed embed.cc)
target_link_libraries(embed PRIVATE regiondb::regiondb)
