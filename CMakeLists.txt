cmake_minimum_required(VERSION 3.25)
project(geodescent VERSION 0.3.0 DESCRIPTION "Optimization on Riemannian manifolds" LANGUAGES CXX)

option(GEODESCENT_BUILD_PROGRAM "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(GEODESCENT_BUILD_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(GEODESCENT_BUILD_PYTHON "Add the Python module, as pyproject.toml does" OFF)
option(GEODESCENT_BUILD_MPI "Add geodescent::mpi, and the program geodescent-mpi" OFF)
option(GEODESCENT_INSTALL "Add the rules that install geodescent" ${PROJECT_IS_TOP_LEVEL})
option(GEODESCENT_WERROR "Turn warnings on, and treat them as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(GEODESCENT_WERROR) # The analysis behind the warnings slows a build by a twentieth.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Werror)
  endif()
  # g++ compiles templates a tenth faster if it collects no garbage in its first GiB.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# A project that wants only the libraries gets those whose dependencies it has.
set(needed QUIET)
if(GEODESCENT_BUILD_PROGRAM OR GEODESCENT_BUILD_TESTS OR GEODESCENT_BUILD_PYTHON)
  set(needed REQUIRED)
endif()
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0 ${needed})
find_package(TBB ${needed})
if(GEODESCENT_BUILD_MPI)
  set(MPI_CXX_SKIP_MPICXX ON) # Only the C interface is used.
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

# Highway includes each kernel file once for every instruction set. The kernels count on their short
# loops being unrolled, and on independent vectors' instructions being interleaved.
set(kernel_tuning -O3 "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
set(kernel_tuning "$<$<CONFIG:Release,RelWithDebInfo>:${kernel_tuning}>")
# Highway marks its NEON vectors as needing this extension, and g++ does not so mark the implicit
# constructors of a struct that holds them. The kernels use none of its instructions.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND kernel_tuning -march=armv8-a+crypto)
endif()

# geodescent::<name>, from the include/ and src/ of this folder, or else of the listed subfolders.
# A new file needs no line here.
function(geodescent_library name)
  add_library(geodescent_${name} STATIC)
  add_library(geodescent::${name} ALIAS geodescent_${name})
  set(folders ${CMAKE_CURRENT_SOURCE_DIR})
  if(ARGN)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE folders)
  endif()
  foreach(folder ${folders})
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/include/*.hpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*.cpp)
    file(GLOB own_kernels CONFIGURE_DEPENDS ${folder}/src/kernels/*.cpp)
    list(APPEND kernels ${own_kernels})
    target_sources(geodescent_${name} PRIVATE ${sources})
    if(headers)
      target_sources(geodescent_${name} PUBLIC FILE_SET HEADERS BASE_DIRS ${folder}/include
                     FILES ${headers})
    endif()
    target_include_directories(geodescent_${name} PRIVATE ${folder}/src)
  endforeach()
  target_link_libraries(geodescent_${name} PUBLIC geodescent::compiled_core)
  if(NOT GEODESCENT_INSTALL) # Then it is built only for those who link it.
    set_target_properties(geodescent_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS "${kernel_tuning}")
endfunction()

file(GLOB_RECURSE core_headers CONFIGURE_DEPENDS include/*.hpp)
set(top_headers ${PROJECT_SOURCE_DIR}/include/geodescent/geodescent.hpp
                ${PROJECT_SOURCE_DIR}/include/geodescent/bundled.hpp)
list(REMOVE_ITEM core_headers ${top_headers})

add_library(geodescent_core INTERFACE)
add_library(geodescent::core ALIAS geodescent_core)
target_sources(geodescent_core INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${core_headers})
target_compile_features(geodescent_core INTERFACE cxx_std_20)
target_link_libraries(geodescent_core INTERFACE Eigen3::Eigen Boost::headers fmt::fmt)

# The core, the solvers and each manifold's geometry: headers that need no library but fmt.
file(GLOB_RECURSE generic_headers CONFIGURE_DEPENDS manifolds/include/*.hpp solvers/include/*.hpp)
add_library(geodescent_generic INTERFACE)
add_library(geodescent::generic ALIAS geodescent_generic)
target_sources(geodescent_generic INTERFACE FILE_SET HEADERS
               BASE_DIRS manifolds/include solvers/include FILES ${generic_headers})
target_link_libraries(geodescent_generic INTERFACE geodescent::core)

if(hwy_FOUND AND TBB_FOUND)
  add_subdirectory(src)
  add_subdirectory(manifolds)
  add_subdirectory(solvers)
  add_subdirectory(problems)
  foreach(name compiled_core manifolds solvers problems) # eigen_abi.hpp says why.
    target_compile_definitions(geodescent_${name} PRIVATE GEODESCENT_IN_LIBRARY)
  endforeach()
  add_library(geodescent INTERFACE)
  add_library(geodescent::geodescent ALIAS geodescent)
  target_sources(geodescent INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${top_headers})
  target_link_libraries(geodescent INTERFACE geodescent::problems geodescent::solvers
                                             geodescent::manifolds)
  add_subdirectory(frontends)
endif()
include(geodescent-optional.cmake)

if(GEODESCENT_INSTALL)
  include(geodescent-install.cmake)
endif()
if(GEODESCENT_BUILD_TESTS)
  enable_testing()
  # Compiling geodescent.hpp takes most of a small program's time, so the examples and the tests
  # share one compiled copy. A target that uses it must have these same flags.
  add_library(precompiled OBJECT tests/fixtures/precompiled.cpp)
  target_link_libraries(precompiled PRIVATE geodescent::geodescent)
  target_precompile_headers(precompiled PRIVATE <geodescent/geodescent.hpp>)
  function(geodescent_test_flags target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    if(NOT target STREQUAL precompiled)
      target_precompile_headers(${target} REUSE_FROM precompiled)
    endif()
  endfunction()
  geodescent_test_flags(precompiled)
  # Sets the variable to the text of one unit that holds these programs, each in a namespace of its
  # own, so that their headers are parsed once. That of my-file.cpp is in_my_file.
  function(geodescent_gather variable)
    foreach(source ${ARGN})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
      file(STRINGS ${source} lines REGEX "^#include")
      list(APPEND includes ${lines})
      cmake_path(GET source STEM name)
      string(MAKE_C_IDENTIFIER in_${name} space)
      string(APPEND bodies "#define LLVMFuzzerTestOneInput fuzz_${space}\n"
             "namespace ${space} {\n#include \"${source}\"\n}\n#undef LLVMFuzzerTestOneInput\n")
    endforeach()
    list(REMOVE_DUPLICATES includes)
    list(JOIN includes "\n" includes)
    set(${variable} "// NOLINTBEGIN(readability-duplicate-include)\n${includes}
// NOLINTEND(readability-duplicate-include)\n${bodies}" PARENT_SCOPE)
  endfunction()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
