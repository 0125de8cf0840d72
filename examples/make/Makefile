# After sourcing env.sh:  make    or    make CC='ccache clang'
CC = clang
OFFLOAD = -fopenmp -fopenmp-targets=spirv64
CFLAGS = -O2 $(OFFLOAD)
LDFLAGS = $(OFFLOAD)
VPATH = ..

saxpy: saxpy.o
