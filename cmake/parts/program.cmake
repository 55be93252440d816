file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(pqtrial ${cli_sources})
pqtrial_unify(pqtrial ${cli_sources})
target_link_libraries(pqtrial PRIVATE pqtrial_whole CLI11::CLI11)
# Every run hashes the program, so it is kept small.
if(NOT PQTRIAL_SANITIZE)
  target_link_options(pqtrial PRIVATE $<$<CONFIG:Release>:-s> LINKER:-z,pack-relative-relocs)
endif()
set_target_properties(pqtrial PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
set_source_files_properties(src/base/system.cpp PROPERTIES COMPILE_DEFINITIONS PQTRIAL_VERSION="${PROJECT_VERSION}")
# The argument parser is large and runs once.
set_source_files_properties(src/cli/main.cpp PROPERTIES COMPILE_OPTIONS -O1)
file(CREATE_LINK bin/pqtrial ${PROJECT_BINARY_DIR}/pqtrial SYMBOLIC)
install(TARGETS pqtrial DESTINATION bin)
