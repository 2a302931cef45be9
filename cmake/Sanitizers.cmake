# A build with assertions, AddressSanitizer and UndefinedBehaviorSanitizer, in which any report
# is a crash.
add_compile_options(-O0 -gline-tables-only -UNDEBUG -fno-omit-frame-pointer
                    -fsanitize=address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)

# Workers end without freeing anything. LLVM's allocator poisons memory in its headers, and its
# archives, which are not instrumented, never undo that.
file(CONFIGURE OUTPUT SanitizerOptions.c CONTENT [[
const char *__asan_default_options(void) {
  return "abort_on_error=1:detect_leaks=0:allow_user_poisoning=0";
}
const char *__ubsan_default_options(void) { return "abort_on_error=1:print_stacktrace=1"; }
]])
add_library(sanitizer_options OBJECT ${CMAKE_CURRENT_BINARY_DIR}/SanitizerOptions.c)
link_libraries($<TARGET_OBJECTS:sanitizer_options>)
