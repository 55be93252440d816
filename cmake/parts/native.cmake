# The C and C++ SDK, and the workers built on it.
file(GLOB sdk_sources CONFIGURE_DEPENDS adapters/native/sdk/*.cpp)
add_library(pqtrial_adapter STATIC ${sdk_sources})
pqtrial_unify(pqtrial_adapter ${sdk_sources})
target_include_directories(pqtrial_adapter PUBLIC adapters/native)
target_link_libraries(pqtrial_adapter PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# Loading libstdc++ would double the time that a worker takes to start.
if(NOT PQTRIAL_SANITIZE)
  set(quick_start -static-libstdc++ -static-libgcc)
endif()

file(GLOB native_libraries CONFIGURE_DEPENDS adapters/native/libraries/*.cpp)
pqtrial_helper(pqtrial-native adapters/native/main.cpp ${native_libraries})
pqtrial_unify(pqtrial-native ${native_libraries})
target_link_libraries(pqtrial-native PRIVATE pqtrial_adapter)
target_link_options(pqtrial-native PRIVATE ${quick_start} LINKER:--export-dynamic-symbol=randombytes)

file(GLOB wrapper_sources CONFIGURE_DEPENDS adapters/native/modulewrapper/*.cpp)
pqtrial_helper(pqtrial-modulewrapper ${wrapper_sources})
pqtrial_unify(pqtrial-modulewrapper ${wrapper_sources})
target_link_libraries(pqtrial-modulewrapper PRIVATE pqtrial_adapter simdjson::simdjson)

if(PQTRIAL_TESTS)
  foreach(language c cpp)
    add_executable(sdk_fake_${language} tests/e2e/sdk_fakes/${language}/fake.${language})
    target_include_directories(sdk_fake_${language} PRIVATE adapters/native/sdk)
    target_link_libraries(sdk_fake_${language} PRIVATE pqtrial_adapter)
  endforeach()
endif()
