if(PQTRIAL_TESTS)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  file(GLOB unit_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
  add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources} tests/parsers/parsers.cpp tests/parsers/user_files.cpp)
  pqtrial_unify(unit_tests ${unit_sources})
  # The code under test is optimised; the tests need only compile quickly.
  target_compile_options(unit_tests PRIVATE -O0)
  target_compile_definitions(unit_tests PRIVATE PQTRIAL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit_tests PRIVATE pqtrial_whole GTest::gtest_main rapidcheck LibArchive::LibArchive)
  # Beside the program, so that it finds the helpers.
  set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
  file(CREATE_LINK bin/unit_tests ${PROJECT_BINARY_DIR}/unit_tests SYMBOLIC)
  add_dependencies(unit_tests pqtrial-unpack)
  add_dependencies(test_programs unit_tests)

  add_executable(engine_stress EXCLUDE_FROM_ALL tests/stress/engine_stress.cpp)
  target_link_libraries(engine_stress PRIVATE pqtrial_core)

  add_executable(fuzzer EXCLUDE_FROM_ALL tests/parsers/fuzzer.cpp tests/parsers/parsers.cpp tests/parsers/user_files.cpp)
  pqtrial_unify(fuzzer)
  target_link_libraries(fuzzer PRIVATE pqtrial_core)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
