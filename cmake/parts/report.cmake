# The report's style sheet and script, as string literals.
foreach(name page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/report/html/${name})
  file(READ src/report/html/${name} content)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@content@)embedded\"" @ONLY)
endforeach()
set_source_files_properties(src/report/html/page.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/embedded)
