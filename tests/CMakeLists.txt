find_package(Catch2 REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support})
# Some tests reach the private parts of k-means.
target_include_directories(test_support PUBLIC . ../problems/clusters/src ../problems/means/src)
target_compile_definitions(test_support PUBLIC GEODESCENT_DATA="${PROJECT_SOURCE_DIR}/examples/data")
target_link_libraries(test_support PUBLIC geodescent_cli Catch2::Catch2 hwy::hwy)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>)
if(CMAKE_CXX_FLAGS MATCHES "-stdlib=libc")
  set(other_library "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}") # The example plug-in needs it too.
  # Boost 1.74's multiprecision names what libc++ 16 lacks.
  target_compile_definitions(test_support PUBLIC BOOST_NO_CXX98_FUNCTION_BASE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  target_compile_options(test_support PUBLIC -Wno-c2y-extensions) # Catch2 uses __COUNTER__.
endif()

# Templates take most of the time to compile, so a program's files are one unit and share them. There
# is a program for each folder, except that a unity build has one for all but the frontends.
function(geodescent_test_program name)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_support geodescent::reverse)
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON)
  if(name STREQUAL autodiff)
    target_compile_options(test_${name} PRIVATE -O0) # It is slow to optimize, and quick to run.
  else()
    geodescent_test_flags(test_${name})
  endif()
  # Each file is a test, so that the slow ones can run side by side. They start before the examples.
  foreach(source ${sources})
    cmake_path(GET source STEM file)
    add_test(NAME ${file} COMMAND test_${name} --filenames-as-tags "[#${file}]")
    set_tests_properties(${file} PROPERTIES COST 200)
  endforeach()
endfunction()

set(folders problems solvers sparse manifolds core autodiff)
if(CMAKE_UNITY_BUILD)
  geodescent_test_program(library ${folders})
else()
  foreach(folder ${folders})
    geodescent_test_program(${folder} ${folder})
  endforeach()
endif()
geodescent_test_program(frontends frontends)

# The example plug-in is a project of its own, which finds this build's package. As a user of
# the generic headers, it must do without Highway and oneTBB.
include(ExternalProject)
ExternalProject_Add(example_plugin
  SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/plugin BINARY_DIR ${PROJECT_BINARY_DIR}/plugin
  CMAKE_ARGS -Dgeodescent_DIR=${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
             -DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH} -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON
             -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON ${other_library}
  BUILD_ALWAYS ON INSTALL_COMMAND "")
add_library(stale_plugin MODULE fixtures/stale_plugin.cpp)
add_library(seams_plugin MODULE fixtures/seams_plugin.cpp)
target_link_libraries(seams_plugin PRIVATE geodescent::generic)
target_compile_options(seams_plugin PRIVATE -O0)
find_package(ZLIB REQUIRED)
target_link_libraries(test_frontends PRIVATE ZLIB::ZLIB)
add_dependencies(test_frontends stale_plugin seams_plugin)
target_compile_definitions(test_frontends PRIVATE
  GEODESCENT_VERSION="${PROJECT_VERSION}"
  GEODESCENT_SOURCE="${PROJECT_SOURCE_DIR}" GEODESCENT_BUILD="${PROJECT_BINARY_DIR}"
  GEODESCENT_EXAMPLE_PLUGIN="${PROJECT_BINARY_DIR}/plugin/libexample_plugin.so"
  GEODESCENT_SEAMS_PLUGIN="$<TARGET_FILE:seams_plugin>"
  GEODESCENT_STALE_PLUGIN="$<TARGET_FILE:stale_plugin>")

add_test(NAME process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/process_test.sh
  $<TARGET_FILE:geodescent_program> ${PROJECT_SOURCE_DIR}/examples/data/mammals-h2.csv)

if(TARGET geodescent_mpi_program)
  add_executable(mpi_misuse fixtures/mpi_misuse.cpp)
  target_link_libraries(mpi_misuse PRIVATE geodescent::mpi)
  target_compile_options(mpi_misuse PRIVATE -O0)
  add_test(NAME mpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/mpi_test.sh ${MPIEXEC_EXECUTABLE}
    $<TARGET_FILE:geodescent_program> $<TARGET_FILE:geodescent_mpi_program>
    $<TARGET_FILE:example_held-rows> $<TARGET_FILE:mpi_misuse>)
  set_tests_properties(mpi PROPERTIES COST 100)
endif()

# With a sanitizer or libc++, the project that links the library would need the same flags.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize|-stdlib=libc")
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${CMAKE_COMMAND}
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} "${CMAKE_PREFIX_PATH}" -G ${CMAKE_GENERATOR}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
  set_tests_properties(package PROPERTIES COST 100)
endif()

add_library(mistakes OBJECT fixtures/mistakes.cpp)
target_link_libraries(mistakes PRIVATE geodescent::generic)
if(CMAKE_CXX_FLAGS MATCHES sanitize) # These tests only compile, so a sanitizer adds nothing to them.
  set_target_properties(mistakes PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  add_test(NAME concept_errors
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DGEODESCENT_MISUSE
            "-I$<JOIN:$<TARGET_PROPERTY:mistakes,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/missing_members.cpp
    COMMAND_EXPAND_LISTS)
  set_tests_properties(concept_errors PROPERTIES
    PASS_REGULAR_EXPRESSION "m\\.project\\(.*m\\.log\\(.*p\\.cost\\(.*refers to its own variables")

  foreach(case "NO_GRADIENT:needs a gradient" "NO_HESSIAN:FiniteDifferences{problem}" "NEWTON:needs a Hessian"
          "DIRECTION:must return a Direction" "ADVANCE:Return std::nullopt to go on"
          "BARE_DIRECTION:Give it to Descent" "PLAIN_RESIDUAL:Take each argument as const auto"
          "BOOLEAN:not bool" "BOOLEAN_JOINED:not bool" "MUTABLE:Remove mutable"
          "MUTABLE_JOINED:Remove mutable" "COMMA:not with a comma"
          "NOT_CONST:start has the wrong signature" "REFERENCE:defect has the wrong signature")
    string(REGEX MATCH "^([A-Z_]+):(.*)" _ ${case})
    add_test(NAME mistake_${CMAKE_MATCH_1}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/first_error.sh ${CMAKE_MATCH_2} ${CMAKE_CXX_COMPILER}
              -std=c++20 -fsyntax-only -DMISTAKE=${CMAKE_MATCH_1}
              -DGEODESCENT_LINKS_CORE -DGEODESCENT_LINKS_MANIFOLDS -DGEODESCENT_LINKS_SOLVERS
              "-I$<JOIN:$<TARGET_PROPERTY:mistakes,INCLUDE_DIRECTORIES>,;-I>"
              ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/mistakes.cpp
      COMMAND_EXPAND_LISTS)
  endforeach()
endif()

# The kernels' instruction sets must suit a build with -march=native on a recent processor.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME recent_processor
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -march=sapphirerapids
            "-I$<JOIN:$<TARGET_PROPERTY:geodescent_dense,INCLUDE_DIRECTORIES>,;-I>"
            ${PROJECT_SOURCE_DIR}/src/dense/kernels.cpp
    COMMAND_EXPAND_LISTS)
endif()

add_library(generic_copy OBJECT fixtures/mixed_linkage.cpp)
add_executable(mixed_linkage fixtures/mixed_linkage.cpp $<TARGET_OBJECTS:generic_copy>)
target_link_libraries(generic_copy PRIVATE geodescent::generic)
target_link_libraries(mixed_linkage PRIVATE geodescent::geodescent)
foreach(target generic_copy mixed_linkage)
  target_compile_options(${target} PRIVATE -O0) # Inlining would hide a shared symbol.
endforeach()
add_test(NAME mixed_linkage COMMAND mixed_linkage)

# These are compiled only when asked for. They are targets so that the linter sees them.
add_library(lint_only OBJECT EXCLUDE_FROM_ALL fixtures/missing_members.cpp
  ${PROJECT_SOURCE_DIR}/examples/plugin/plugin.cpp ${PROJECT_SOURCE_DIR}/examples/project/main.cpp
  ${PROJECT_SOURCE_DIR}/examples/tutorial/plugin/plugin.cpp)
target_link_libraries(lint_only PRIVATE geodescent::geodescent)
set_source_files_properties(${PROJECT_SOURCE_DIR}/examples/tutorial/plugin/plugin.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # A unit holds one plug-in.

# The linter spends its time on parsing, so it sees the benchmarks and the fuzzers as one unit.
function(geodescent_lint_with_others target source)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set_property(GLOBAL APPEND PROPERTY linted_together ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  target_link_libraries(lint_together PRIVATE ${ARGN})
endfunction()
add_library(lint_together OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/lint_together.cpp)
target_include_directories(lint_together PRIVATE .)

add_subdirectory(releases)
add_subdirectory(benchmarks)
add_subdirectory(fuzz)

get_property(linted_together GLOBAL PROPERTY linted_together)
geodescent_gather(programs ${linted_together})
file(CONFIGURE OUTPUT lint_together.cpp CONTENT "@programs@" @ONLY)
