geodescent_library(plot)
target_link_libraries(geodescent_plot PRIVATE geodescent::manifolds)
target_compile_definitions(geodescent_plot PRIVATE GEODESCENT_IN_LIBRARY)
set_target_properties(geodescent_plot PROPERTIES UNITY_BUILD ON)
target_compile_options(geodescent_plot PRIVATE $<$<CONFIG:Release>:-O1>)

# The page and its modules become one string in the library. Each module follows those it imports.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/explorer.html)
file(READ page/explorer.html page)
foreach(module geometry data camera choice glide markers viewport backdrop dots names painter
               lists legend search details figure pointers controls memory explorer)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${module}.js)
  file(READ page/${module}.js text)
  string(APPEND script "\n${text}")
endforeach()
string(REGEX REPLACE "\nimport {[^}]*} from [^\n]*" "" script "${script}")
string(REPLACE "\nexport " "\n" script "${script}")
string(REPLACE "<script type=\"module\" src=\"explorer.js\">" "<script>\n${script}" page "${page}")
file(CONFIGURE OUTPUT explorer_page.hpp @ONLY CONTENT [[#pragma once
#include <string_view>
inline constexpr std::string_view explorer_page = R"page(@page@)page";
]])
target_include_directories(geodescent_plot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
