# libFuzzer targets; scripts/soak builds and runs them. They link an instrumented copy of the
# sources that need no storage, and not the library.
set(root ${PROJECT_SOURCE_DIR})
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
regiondb_parser(${generated})

file(GLOB sources CONFIGURE_DEPENDS
  ${root}/engine/*.cc ${root}/engine/codec/*.cc ${root}/engine/expression/*.cc
  ${root}/engine/functions/*.cc ${root}/engine/value/*.cc ${root}/query/syntax/*.cc)
set_source_files_properties(${generated}/grammar.cc PROPERTIES
  COMPILE_OPTIONS -Wno-unused-but-set-variable)
add_library(fuzzed STATIC ${sources} ${generated}/grammar.cc ${generated}/scanner.cc
  ${root}/engine/storage/key_range.cc ${root}/index/index_layout.cc ${root}/index/prefixes.cc
  ${root}/region/catalog/records.cc)
target_include_directories(fuzzed PUBLIC ${root} ${root}/include)
target_include_directories(fuzzed PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(fuzzed PUBLIC
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed PUBLIC -fsanitize=address,undefined)
target_link_libraries(fuzzed PUBLIC fmt::fmt Boost::headers ICU::i18n ICU::uc PkgConfig::xxHash)

add_executable(catalog_seeds catalog_seeds.cc)
target_link_libraries(catalog_seeds PRIVATE fuzzed)
add_custom_target(fuzzers DEPENDS catalog_seeds)
foreach(name key row catalog sql protocol)
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  target_link_libraries(${name}_fuzzer PRIVATE fuzzed -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
foreach(part fault intent numeric requests scram settings values)
  target_sources(fuzzed PRIVATE ${root}/server/${part}.cc)
endforeach()
target_link_libraries(fuzzed PUBLIC OpenSSL::Crypto)
