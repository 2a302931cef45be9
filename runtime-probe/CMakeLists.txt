set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference.cu)
file(READ reference.cu reference_source)
file(CONFIGURE OUTPUT ReferenceSource.cpp @ONLY CONTENT [[
#include "Reference.h"
const char *const warplint::probe::referenceSource = R"cuda(@reference_source@)cuda";
]])

add_library(warplint_probe STATIC Bench.cpp Child.cpp Compiler.cpp Driver.cpp Process.cpp
            Reference.cpp ToolOutput.cpp Verdicts.cpp
            ${CMAKE_CURRENT_BINARY_DIR}/ReferenceSource.cpp)
target_include_directories(warplint_probe PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(warplint_probe PUBLIC warplint_finding ${CMAKE_DL_LIBS})

add_executable(warplint-probe Main.cpp)
target_compile_definitions(warplint-probe PRIVATE WARPLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(warplint-probe PRIVATE warplint_probe CLI11::CLI11)
