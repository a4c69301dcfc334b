regiondb_tests(engine rapidcheck)
target_compile_definitions(engine_tests PRIVATE ENGINE_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases")
