// Stands in for a console's SDK under qemu-user. Like a real one, it brings its own memcpy and
// kin and divides with libgcc, so a program links only if the library clashes with neither.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined __arm__
enum { EXIT = 1, WRITE = 4 };
#define IN(arm, mips, riscv, sh) __asm__(arm)
#define TRAP "svc 0" : "+r"(a) : "r"(n), "r"(b), "r"(c) : "memory"
#elif defined __mips__
enum { EXIT = 4001, WRITE = 4004 };
#define IN(arm, mips, riscv, sh) __asm__(mips)
#define TRAP "syscall" : "+r"(n) : "r"(a), "r"(b), "r"(c) : "$3", "$7", "memory"
#elif defined __riscv
enum { EXIT = 93, WRITE = 64 };
#define IN(arm, mips, riscv, sh) __asm__(riscv)
#define TRAP "ecall" : "+r"(a) : "r"(n), "r"(b), "r"(c) : "memory"
#elif defined __sh__
enum { EXIT = 1, WRITE = 4 };
#define IN(arm, mips, riscv, sh) __asm__(sh)
#define TRAP "trapa #19" : : "r"(n), "r"(a), "r"(b), "r"(c) : "r0", "memory"
#endif

// Debian has no big-endian libgcc for Arm, whose R profile divides 32 bits by itself.
#ifdef __ARMEB__
typedef uint32_t dividend;
#else
typedef uint64_t dividend;
#endif

static void call_linux(long number, long first, const void *second, long third) {
    register long n IN("r7", "$2", "a7", "r3") = number;
    register long a IN("r0", "$4", "a0", "r4") = first;
    register const void *b IN("r1", "$5", "a1", "r5") = second;
    register long c IN("r2", "$6", "a2", "r6") = third;
    __asm__ volatile(TRAP);
}

static void print(const char *text, size_t len) { call_linux(WRITE, 1, text, (long)len); }

static void print_number(dividend number) {
    static volatile dividend ten = 10;
    char digit = (char)('0' + number % ten);
    if (number >= ten) print_number(number / ten);
    print(&digit, 1);
}

int printf(const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (; *format; format++) {
        if (*format != '%') {
            print(format, 1);
        } else if (*++format == 'u') {
            print_number(va_arg(values, unsigned));
        } else {
            const char *text = va_arg(values, const char *);
            print(text, strlen(text));
        }
    }
    va_end(values);
    return 0;
}

void exit(int status) {
    for (;;) call_linux(EXIT, status, NULL, 0);
}

void *malloc(size_t size) {
    static uint64_t heap[1 << 21];
    static size_t used;
    uint64_t *block = heap + used;
    used += size / sizeof *heap + 1;
    return used <= sizeof heap / sizeof *heap ? block : NULL;
}

int memcmp(const void *left, const void *right, size_t len) {
    for (const uint8_t *a = left, *b = right; len; len--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

void *memcpy(void *to, const void *from, size_t len) { return memmove(to, from, len); }

void *memmove(void *to, const void *from, size_t len) {
    for (size_t step = 0; step < len; step++) {
        size_t at = (uintptr_t)to < (uintptr_t)from ? step : len - 1 - step;
        ((uint8_t *)to)[at] = ((const uint8_t *)from)[at];
    }
    return to;
}

void *memset(void *to, int byte, size_t len) {
    while (len--) ((uint8_t *)to)[len] = (uint8_t)byte;
    return to;
}

size_t strlen(const char *text) {
    size_t len = 0;
    while (text[len]) len++;
    return len;
}

int main(void);

void _start(void) { exit(main()); }
