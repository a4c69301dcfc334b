find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS iostreams json program_options)
pkg_check_modules(libcurl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
find_library(CSV_LIBRARY csv REQUIRED)

# The include path holds a link to this folder, and not the project's root, so that the program can
# reach only the library's public headers, the form of its own requests to a server, and the parts
# of the feed's text.
set(links ${PROJECT_BINARY_DIR}/layers/cli)
file(MAKE_DIRECTORY ${links}/server ${links}/region/feed/text)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${links}/cli SYMBOLIC)
foreach(header server/admin_wire.h region/feed/text/parts.h)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${links}/${header} SYMBOLIC)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(regiondb_program ${sources})
set_target_properties(regiondb_program PROPERTIES
  OUTPUT_NAME regiondb RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(regiondb_program PRIVATE ${links})
target_link_libraries(regiondb_program PRIVATE
  regiondb::regiondb Boost::json Boost::program_options fmt::fmt ICU::uc PkgConfig::libedit
  Boost::iostreams PkgConfig::libcurl PkgConfig::libpq ${CSV_LIBRARY} Threads::Threads)
