# A user's project that knows no C++.
cmake_minimum_required(VERSION 3.25)
project(c_consumer C)

find_package(regiondb 1.0 REQUIRED)
add_executable(embed_c embed_c.c)
target_link_libraries(embed_c PRIVATE regiondb::regiondb)
