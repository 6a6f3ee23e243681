// The Game Boy Advance, in bitmap mode 5: two pages of 160 by 106 pixels, stretched over the screen.
#include "console.h"

#define IO16(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define IO32(offset) (*(volatile uint32_t *)(0x04000000 + (offset)))
#define DISPLAY IO16(0x000)
#define LINE IO16(0x006)
#define STEP_X IO16(0x020)
#define STEP_Y IO16(0x026)
#define DMA_FROM IO32(0x0D4)
#define DMA_TO IO32(0x0D8)
#define DMA_CONTROL IO32(0x0DC)
#define TIMER(number) IO16(0x100 + 4 * (number))
#define TIMER_CONTROL(number) IO16(0x102 + 4 * (number))
#define KEYS IO16(0x130)
#define WAIT_STATES IO16(0x204)

enum { WIDTH = 160, HEIGHT = 106, MODE_5 = 0x405, SECOND_PAGE = 0x10, KEY_A = 1 };
enum { TIMER_ON = 0x80, CASCADE = 4, EVERY_1024 = 3 };

const int console_width = WIDTH, console_height = HEIGHT;

static uint16_t *page;

void console_open(void) {
    WAIT_STATES = 0x4317; // As most cartridges set them.
    STEP_X = STEP_Y = 256 * WIDTH / 240;
    DISPLAY = MODE_5;
    TIMER_CONTROL(2) = TIMER_ON | EVERY_1024;
}

int console_button(void) { return !(KEYS & KEY_A); }

void console_clear(uint16_t color) {
    volatile uint32_t pair = color * 0x10001u;
    page = (uint16_t *)(DISPLAY & SECOND_PAGE ? 0x06000000 : 0x0600A000);
    DMA_FROM = (uint32_t)&pair;
    DMA_TO = (uint32_t)page;
    DMA_CONTROL = 0x85000000 | WIDTH * HEIGHT / 2; // Words, all from one address.
}

// How far an edge moves across in one line, in 16.16. The processor cannot divide.
static int32_t slope(console_point from, console_point to) {
    static int32_t reciprocals[HEIGHT];
    int lines = to.y - from.y;
    if (lines && !reciprocals[lines]) reciprocals[lines] = 65536 / lines;
    return (to.x - from.x) * reciprocals[lines];
}

static void sort(console_point *upper, console_point *lower) {
    console_point first = *upper;
    if (first.y > lower->y) *upper = *lower, *lower = first;
}

void console_triangle(console_point a, console_point b, console_point c, uint16_t color) {
    sort(&a, &b), sort(&b, &c), sort(&a, &b);
    int32_t long_x = a.x << 16, long_slope = slope(a, c), x = long_x, short_slope = slope(a, b);
    for (int y = a.y; y < c.y; y++, long_x += long_slope, x += short_slope) {
        if (y == b.y) x = b.x << 16, short_slope = slope(b, c);
        int left = ((x < long_x ? x : long_x) + 0xFFFF) >> 16;
        int right = ((x < long_x ? long_x : x) + 0xFFFF) >> 16;
        for (; left < right; left++) page[y * WIDTH + left] = color;
    }
}

uint32_t console_show(void) {
    static uint16_t then;
    while (LINE == 160) continue;
    while (LINE != 160) continue;
    DISPLAY ^= SECOND_PAGE;
    uint16_t ticks = TIMER(2) - then;
    then += ticks;
    return ticks * 15625u >> 8;
}

void console_start_timer(void) {
    TIMER_CONTROL(0) = TIMER_CONTROL(1) = 0;
    TIMER_CONTROL(1) = TIMER_ON | CASCADE;
    TIMER_CONTROL(0) = TIMER_ON;
}

uint32_t console_read_timer(void) {
    TIMER_CONTROL(0) = 0;
    return (uint32_t)TIMER(1) << 16 | TIMER(0);
}
