# CPack reads this before each package. It adds the .deb's libraries to its dependencies. CPack's own
# way to do so starts `file` for each of the course's many files.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(scratch ${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/shlibdeps)
file(WRITE ${scratch}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_WARPLAB_BINARIES} WORKING_DIRECTORY ${scratch}
                OUTPUT_VARIABLE said ERROR_VARIABLE complaint RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT said MATCHES "shlibs:Depends=([^\n]+)")
  message(FATAL_ERROR "A .deb needs dpkg-shlibdeps, of dpkg-dev, and libraries that come from "
                      "packages: ${status}\n${complaint}")
endif()
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${CMAKE_MATCH_1}")
