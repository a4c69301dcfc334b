find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs.pages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)
set_tests_properties(docs.pages PROPERTIES
  LABELS docs ENVIRONMENT REGIONDB=$<TARGET_FILE:regiondb_program>)

# The C++ blocks of a page, in order, are the body of one program, which must print NAME.out.
function(page_program name page)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.cc)
  add_custom_command(OUTPUT ${program} DEPENDS ${page} blocks.py
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py ${page} ${program})
  add_executable(docs_${name} ${program})
  set_target_properties(docs_${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(docs_${name} PRIVATE regiondb::regiondb)
  target_compile_options(docs_${name} PRIVATE -O0)
  add_test(NAME docs.${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/check_example
    $<TARGET_FILE:docs_${name}> ${CMAKE_CURRENT_SOURCE_DIR}/${name}.out)
  set_tests_properties(docs.${name} PROPERTIES LABELS docs)
endfunction()

page_program(readme ${PROJECT_SOURCE_DIR}/README.md)
page_program(embedding ${PROJECT_SOURCE_DIR}/docs/embedding.md)
page_program(transactions ${PROJECT_SOURCE_DIR}/docs/transactions.md)
