# Makes FOLDER a layer of the library, on top of the layer BELOW.
#
# A layer's include path holds links to itself and to the layers below it, and not the project's
# root, so that an include in the wrong direction does not build.
function(regiondb_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "BELOW" "")
  string(REPLACE / _ name ${folder})
  set(target regiondb_${name})
  set(links ${PROJECT_BINARY_DIR}/layers/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${links}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${links}/${folder} SYMBOLIC)

  add_library(${target}_headers INTERFACE)
  target_include_directories(${target}_headers INTERFACE ${links} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target}_headers INTERFACE fmt::fmt Boost::headers Threads::Threads)
  if(layer_BELOW)
    string(REPLACE / _ below ${layer_BELOW})
    target_link_libraries(${target}_headers INTERFACE regiondb_${below}_headers)
  endif()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${target} PRIVATE ${target}_headers)
  target_link_libraries(regiondb PRIVATE $<BUILD_INTERFACE:${target}>)
endfunction()
