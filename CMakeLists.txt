cmake_minimum_required(VERSION 3.22)
project(warplint VERSION 0.1.0 LANGUAGES C CXX)

option(WARPLINT_WERROR "Treat compiler warnings as errors" OFF)
option(WARPLINT_TESTS "Build the tests" ON)
option(WARPLINT_PROBE_ONLY "Build only warplint-probe, which needs neither LLVM nor Z3" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${WARPLINT_WERROR}>:-Werror>)
# libstdc++ 12 deprecates a function that its own std::stable_sort calls.
add_compile_options(-U__DEPRECATED)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
add_subdirectory(checks/finding)
add_subdirectory(runtime-probe)
if(WARPLINT_PROBE_ONLY)
  return()
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(checks)
add_subdirectory(tool)
if(WARPLINT_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
