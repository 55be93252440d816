cmake_minimum_required(VERSION 3.25)
project(pqtrial VERSION 0.2.0 DESCRIPTION "Tests ML-KEM, ML-DSA and SLH-DSA libraries" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(PQTRIAL_TESTS "Build the tests" OFF)
option(PQTRIAL_BENCHMARKS "Build the programs in benchmarks/" OFF)
set(PQTRIAL_SANITIZE "" CACHE STRING "Value for -fsanitize=")

# Designated initialisers leave out members on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(PQTRIAL_SANITIZE)
  add_compile_options(-fsanitize=${PQTRIAL_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${PQTRIAL_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

# The build tree has the shape of an installation, so the program finds its parts in one way.
set(PQTRIAL_LIBEXEC ${PROJECT_BINARY_DIR}/libexec/pqtrial)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pqtrial)
foreach(folder adapters peers)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/pqtrial/${folder} SYMBOLIC)
endforeach()

# A program that pqtrial starts itself.
function(pqtrial_helper name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PQTRIAL_LIBEXEC})
  install(TARGETS ${name} DESTINATION libexec/pqtrial)
endfunction()

# Most of the time to compile or lint a file goes to the standard library's headers, so under CMAKE_UNITY_BUILD each
# folder is one unit. clang's analyzer looks into included sources only if the unit's name has "UnifiedSource" in it.
function(pqtrial_unify target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    # Most folders inside a folder of src are too small to pay for a unit. The references are one, apart from their
    # families, so that the tests can put a faulty copy in its place.
    if(path MATCHES "^src/.*(reference|suites/edge)/")
      set(folder ${CMAKE_MATCH_1})
    elseif(path MATCHES "^src/(families/[a-z_]+|[a-z]+)/")
      set(folder ${CMAKE_MATCH_1})
    endif()
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endfunction()

# All but the command line. A folder named main holds a program of its own.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|[a-z]+/main)/[^/]*$")
add_library(pqtrial_core STATIC ${core_sources})
pqtrial_unify(pqtrial_core ${core_sources})
# Apart, so that the helper programs do not load the libraries behind them.
set_source_files_properties(src/base/json.cpp src/base/toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Apart, because hash.cpp must be the first in its unit to include libcrypto's headers.
set_source_files_properties(src/base/der.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(pqtrial_core PUBLIC src)
target_link_libraries(pqtrial_core PUBLIC fmt::fmt OpenSSL::Crypto Threads::Threads
                                   PRIVATE simdjson::simdjson tomlplusplus::tomlplusplus)

# Files of cases declare themselves, so nothing refers to them. A program that runs suites or reads bundles takes all.
add_library(pqtrial_whole INTERFACE)
target_link_libraries(pqtrial_whole INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,pqtrial_core>")

# What `make test` builds beside the product.
add_custom_target(test_programs)

# One file for each part that has targets or resources of its own.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
