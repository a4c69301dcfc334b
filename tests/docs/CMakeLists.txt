find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs.pages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)

# The C++ blocks of a page, in order, are the body of one program.
set(page ${PROJECT_SOURCE_DIR}/docs/embedding.md)
set(program ${CMAKE_CURRENT_BINARY_DIR}/generated/embedding.cc)
add_custom_command(OUTPUT ${program} DEPENDS ${page} blocks.py
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py ${page} ${program})
add_executable(docs_embedding ${program})
target_link_libraries(docs_embedding PRIVATE regiondb::regiondb)
target_compile_options(docs_embedding PRIVATE -O0)
add_test(NAME docs.embedding COMMAND ${PROJECT_SOURCE_DIR}/tests/support/check_example
  $<TARGET_FILE:docs_embedding> ${CMAKE_CURRENT_SOURCE_DIR}/embedding.out)

set_tests_properties(docs.pages docs.embedding PROPERTIES
  LABELS docs ENVIRONMENT REGIONDB=$<TARGET_FILE:regiondb_program>)
