#include <stddef.h>

void exit(int status);
void *malloc(size_t size);
