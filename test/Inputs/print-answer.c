#include <stdio.h>

int answer(int device);

int main(void) { printf("answer %d\n", answer(0)); }
