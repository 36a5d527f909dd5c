# In the manner of a handout of 2012.
NVCC = nvcc
NVCCFLAGS = -O3 -gencode arch=compute_20,code=\"sm_20,compute_20\" -Xcompiler -fPIC,-Wall -m64
CPPFLAGS = -I/usr/local/cuda/include
LDFLAGS = -L/usr/local/cuda/lib64
KERNELS = scale.o variables.o sum.o
HOST = main.o plain.o
PROGRAMS = by_nvcc by_gcc from_archive from_shared

run: $(PROGRAMS)
	for program in $^; do ./$$program; done

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) $(CPPFLAGS) -MMD -dc $< -o $@

by_nvcc: $(KERNELS) main.cpp plain.c shapes.h
	$(CUDA_HOME)/bin/nvcc -arch=sm_13 -lcublas -lcuda -o $@ $^

link.o: $(KERNELS)
	$(NVCC) -arch sm_35 -dlink $^ -o $@

by_gcc: $(HOST) $(KERNELS) link.o
	g++ $^ $(LDFLAGS) -lcudart -lcudadevrt -lcurand -o $@

libkernels.a: $(KERNELS)
	$(NVCC) --lib $^ --output-file $@

from_archive: $(HOST) libkernels.a
	g++ $(HOST) -L. -lkernels $(LDFLAGS) -Wl,-Bstatic -lcudart_static -Wl,-Bdynamic -ldl -lrt -lpthread -o $@

libshared.so: $(KERNELS)
	$(NVCC) -shared $^ -o $@

from_shared: $(HOST) libshared.so
	$(NVCC) $(HOST) -L. -lshared -Xlinker -rpath,$(CURDIR) -o $@

-include $(KERNELS:.o=.d)
