# Makes the current folder a layer of the library, on top of the layer BELOW.
#
# A layer's include path holds links to itself and to the layers below it, and not the project's
# root, so that an include in the wrong direction does not build.
function(regiondb_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "BELOW" "")
  set(target regiondb_${name})
  set(links ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${links}/${name} SYMBOLIC)

  add_library(${target}_headers INTERFACE)
  target_include_directories(${target}_headers INTERFACE ${links} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target}_headers INTERFACE fmt::fmt Boost::headers Threads::Threads)
  if(layer_BELOW)
    target_link_libraries(${target}_headers INTERFACE regiondb_${layer_BELOW}_headers)
  endif()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${target} PRIVATE ${target}_headers)
  target_link_libraries(regiondb PRIVATE $<BUILD_INTERFACE:${target}>)
endfunction()
