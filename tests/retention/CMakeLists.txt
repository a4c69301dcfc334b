add_executable(retention_victim victim/victim.cc)
target_include_directories(retention_victim PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(retention_victim PRIVATE -O0)
target_link_libraries(retention_victim PRIVATE regiondb fmt::fmt)

regiondb_tests(retention)
target_compile_definitions(retention_tests PRIVATE VICTIM="$<TARGET_FILE:retention_victim>")
add_dependencies(retention_tests retention_victim)
