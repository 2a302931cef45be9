// Rewrites what nvcc's lexer accepts and Clang's does not. Every byte keeps its line and column.
#pragma once

#include <string>

namespace warplint {

void adaptDialect(std::string &text);

} // namespace warplint
