regiondb_tests(format)
target_compile_definitions(format_tests PRIVATE FORMAT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(write_fixture fixture/write_fixture.cc)
target_include_directories(write_fixture PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(write_fixture PRIVATE -O0)
target_link_libraries(write_fixture PRIVATE regiondb fmt::fmt)

if(TARGET regiondb_program)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME format.ldb COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ldb_test.py)
  set_tests_properties(format.ldb PROPERTIES LABELS format
    ENVIRONMENT "REGIONDB=$<TARGET_FILE:regiondb_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
