# What is installed beside the programs, and the packages. The layout is fixed: the program finds its parts by it.
set(docs share/doc/pqtrial)
set(litter REGEX "/(__pycache__|node_modules|target|\\.[a-z]+_cache)$" EXCLUDE)
install(DIRECTORY adapters peers schemas DESTINATION share/pqtrial ${litter})
install(DIRECTORY docs examples DESTINATION ${docs} ${litter})
install(FILES README.md CONTRIBUTING.md DESTINATION ${docs} OPTIONAL)
install(FILES LICENSE SECURITY.md ${PROJECT_BINARY_DIR}/pqtrial.cdx.json DESTINATION ${docs})

# The C and C++ SDK. The library's target is defined in a later part.
install(DIRECTORY adapters/native/sdk DESTINATION include/pqtrial FILES_MATCHING PATTERN *.h PATTERN *.hpp)
install(FILES $<TARGET_FILE:pqtrial_adapter> DESTINATION lib)

install(CODE "
  foreach(form man bash)
    execute_process(COMMAND \"$<TARGET_FILE:pqtrial>\" manual \${form}
                    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/manual.\${form}\" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()")
install(FILES ${PROJECT_BINARY_DIR}/manual.man DESTINATION share/man/man1 RENAME pqtrial.1)
install(FILES ${PROJECT_BINARY_DIR}/manual.bash DESTINATION share/bash-completion/completions RENAME pqtrial)

# The bill of materials has the versions that all the parts found, so it comes last.
cmake_language(DEFER CALL configure_file packaging/pqtrial.cdx.json.in pqtrial.cdx.json @ONLY)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME pqtrial-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The pqtrial project" CACHE STRING "The Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Runs test vectors, exchanges between libraries, corner cases and benchmarks,
and keeps evidence that someone else can check offline.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# With pip, `peers install` can fetch every toolchain. It takes the suggested ones instead if they are there.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, python3-pip, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, default-jdk-headless, g++, maven, ninja-build, npm")
include(CPack)
