# find_package(warplint) gives the program as warplint::warplint, and this function.
include(${CMAKE_CURRENT_LIST_DIR}/warplintTargets.cmake)

# warplint_add_target([NAME] [ALL] [TARGETS target...] [PATHS path...] [OPTIONS option...])
#
# Adds the target NAME, "warplint" by default, which lints the sources of TARGETS and the PATHS with
# the build's own flags; with neither, the current source folder. If NAME is a target already, that
# one is linted, by a new target warplint-NAME.
function(warplint_add_target)
  cmake_parse_arguments(PARSE_ARGV 0 given ALL "" "TARGETS;PATHS;OPTIONS")
  list(POP_FRONT given_UNPARSED_ARGUMENTS name)
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warplint_add_target: unknown arguments: ${given_UNPARSED_ARGUMENTS}")
  elseif(NOT name)
    set(name warplint)
  elseif(TARGET ${name})
    list(APPEND given_TARGETS ${name})
    set(name warplint-${name})
  endif()

  set(paths ${given_PATHS})
  foreach(target IN LISTS given_TARGETS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "warplint_add_target: there is no target '${target}'")
    endif()
    get_target_property(folder ${target} SOURCE_DIR)
    set(sources "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>")
    set(sources "$<FILTER:${sources},INCLUDE,\\.(cu|cpp|cc|cxx)$>")
    set(relative "$<FILTER:${sources},EXCLUDE,^/>")
    list(APPEND paths "$<FILTER:${sources},INCLUDE,^/>"
         "$<$<BOOL:${relative}>:${folder}/$<JOIN:${relative},$<SEMICOLON>${folder}/>>")
  endforeach()
  if(NOT paths)
    set(paths ${CMAKE_CURRENT_SOURCE_DIR})
  endif()

  # compile_commands.json is needed, and targets may still be added after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                            CALL _warplint_export_commands [[${CMAKE_SOURCE_DIR}]])")
  if(given_ALL)
    set(all ALL)
  else()
    set(all "")
  endif()
  add_custom_target(${name} ${all}
                    COMMAND warplint::warplint -p ${CMAKE_BINARY_DIR} ${paths} ${given_OPTIONS}
                    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                    COMMENT "Running warplint" COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
endfunction()

function(_warplint_export_commands folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    _warplint_export_commands(${below})
  endforeach()
endfunction()
