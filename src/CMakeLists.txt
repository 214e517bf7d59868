# The threads and the dense algebra never allocate through Eigen. A program with other flags for
# Eigen takes only them, so they stay apart from the rest.
file(GLOB dense CONFIGURE_DEPENDS dense/*.cpp)
add_library(geodescent_dense OBJECT EXCLUDE_FROM_ALL ${dense} parallel.cpp threads.cpp)
target_link_libraries(geodescent_dense PRIVATE geodescent::core TBB::tbb hwy::hwy)
target_include_directories(geodescent_dense PRIVATE .)
target_compile_definitions(geodescent_dense PRIVATE GEODESCENT_LINKS_CORE GEODESCENT_IN_LIBRARY
                                                    GEODESCENT_SERVES_ANY_FLAGS)
set_source_files_properties(dense/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "${kernel_tuning}")

# The part of the core that needs no user's type. Every compiled library links it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(parallel|threads).cpp$")
add_library(geodescent_compiled_core STATIC ${sources} $<TARGET_OBJECTS:geodescent_dense>)
add_library(geodescent::compiled_core ALIAS geodescent_compiled_core)
target_link_libraries(geodescent_compiled_core PUBLIC geodescent::core PRIVATE TBB::tbb hwy::hwy)
target_compile_definitions(geodescent_compiled_core PUBLIC GEODESCENT_LINKS_CORE)
if(NOT GEODESCENT_INSTALL)
  set_target_properties(geodescent_compiled_core PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

set_target_properties(geodescent_dense geodescent_compiled_core PROPERTIES UNITY_BUILD ON
                      UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${dense} parallel.cpp threads.cpp PROPERTIES UNITY_GROUP dense)
