find_package(SQLite3 REQUIRED)
regiondb_tests(query SQLite::SQLite3)
target_compile_definitions(query_tests PRIVATE QUERY_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases")
