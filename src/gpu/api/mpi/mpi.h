// Lets a program pass device memory to MPI, as a CUDA-aware one does. Its calls come in, and go to
// the real library with copies of that memory on the host.
#pragma once

// Does nothing unless the program is linked with MPI.
void mpi_install(void);
