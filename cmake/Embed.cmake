# Files compiled into the program, which finds them by name through tool/Resources.h.

# Embeds each file, given relative to `folder`, as `prefix`/file.
function(embed_files prefix folder)
  foreach(file IN LISTS ARGN)
    set_property(GLOBAL APPEND PROPERTY EMBEDDED_NAMES ${prefix}/${file})
    set_property(GLOBAL APPEND PROPERTY EMBEDDED_PATHS ${folder}/${file})
  endforeach()
endfunction()

function(write_embedded_files source)
  get_property(names GLOBAL PROPERTY EMBEDDED_NAMES)
  get_property(paths GLOBAL PROPERTY EMBEDDED_PATHS)
  set(index 0)
  foreach(name path IN ZIP_LISTS names paths)
    set(symbol warplint_resource_${index})
    string(APPEND data "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n"
                       "${symbol}_end: .byte 0\n.popsection)\");\n"
                       "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND table "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "Resources.h"
#pragma GCC visibility push(hidden)
@data@
#pragma GCC visibility pop
std::span<const warplint::Resource> warplint::resources() {
  static const Resource all[] = {
@table@  };
  return all;
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
