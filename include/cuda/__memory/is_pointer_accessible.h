// In place of a header of CCCL that needs the driver API. CUDA 13.0 lacks its functions too.
