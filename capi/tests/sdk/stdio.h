// Takes %s and %u only.
int printf(const char *format, ...);
