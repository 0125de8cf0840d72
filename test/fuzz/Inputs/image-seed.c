// A program whose image has a kernel, globals and a relocation.
int target = 1;
int *pointer = &target;
#pragma omp declare target(target, pointer)

int main(void) {
#pragma omp target
  ++*pointer;
}
