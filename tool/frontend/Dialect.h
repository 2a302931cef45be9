// Rewrites what nvcc's lexer accepts and Clang's does not. Every byte keeps its line and column.
#pragma once

#include <string>

namespace warplint {

void adaptDialect(std::string &text);

/// Gives the toolkit's driver_types.h back the fields of cudaDeviceProp that version 13 dropped.
void restoreDeviceProperties(std::string &driverTypes);

} // namespace warplint
