# Nothing links until each folder of src includes only those below it.
file(GLOB_RECURSE layered CONFIGURE_DEPENDS src/*.cpp src/*.hpp)
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DSOURCES=${PROJECT_SOURCE_DIR}/src -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${layered} cmake/check_layers.cmake
  COMMENT "Checking the layers of src")
add_custom_target(layers DEPENDS layers.checked)
add_dependencies(pqtrial_core layers)
