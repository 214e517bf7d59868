geodescent_library(mpi)
target_link_libraries(geodescent_mpi PUBLIC geodescent::geodescent MPI::MPI_CXX)
target_compile_definitions(geodescent_mpi PRIVATE GEODESCENT_IN_LIBRARY)

if(TARGET geodescent_cli)
  add_executable(geodescent_mpi_program main.cpp)
  set_target_properties(geodescent_mpi_program PROPERTIES OUTPUT_NAME geodescent-mpi)
  target_link_libraries(geodescent_mpi_program PRIVATE geodescent_cli geodescent::mpi)
endif()
