# A test-only worker: a copy of the reference with the faults of tests/faults planted in it. It is never installed.
if(PQTRIAL_TESTS)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  file(GLOB fault_tables CONFIGURE_DEPENDS tests/faults/*.toml)
  file(GLOB sound_sources CONFIGURE_DEPENDS src/reference/*.cpp src/families/*/reference/*.cpp adapters/native/reference/*.cpp)
  add_custom_command(
    OUTPUT faulty_reference.cpp
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/faults/plant.py faulty_reference.cpp ${sound_sources}
    DEPENDS tests/faults/plant.py ${fault_tables} ${sound_sources})
  # It defines every symbol of the reference, so the linker takes none of those from pqtrial_core.
  add_executable(faulty-reference EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/faulty_reference.cpp)
  target_include_directories(faulty-reference PRIVATE tests/faults adapters/native/reference)
  target_compile_definitions(faulty-reference PRIVATE PQTRIAL_VERSION="${PROJECT_VERSION}" OPENSSL_SUPPRESS_DEPRECATED=)
  target_link_libraries(faulty-reference PRIVATE pqtrial_adapter pqtrial_core)
  add_dependencies(test_programs faulty-reference)
endif()
