# A sanitizer's shadow memory would break the caps.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  regiondb_tests(limits)
endif()
