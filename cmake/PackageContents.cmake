# CPack reads this once for each kind of package.
set(CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_BUILD_FOLDER};warplint;program;/")
if(CPACK_GENERATOR STREQUAL TGZ)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_BUILD_FOLDER};warplint;libraries;/")
endif()
