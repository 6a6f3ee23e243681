// This machine as a console, to hold the others to. It writes each picture's RGB bytes to stdout.
#include <stdio.h>

#include "console.h"

const int console_width = WIDTH, console_height = HEIGHT;

static uint8_t picture[HEIGHT][WIDTH][3];

static void paint(int x, int y, uint16_t color) {
    for (int channel = 0; channel < 3; channel++)
        picture[y][x][channel] = (uint8_t)((color >> 5 * channel & 31) << 3);
}

static int side(console_point from, console_point to, int x, int y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

void console_open(void) {}
int console_button(void) { return BUTTON; }
void console_start_timer(void) {}
uint32_t console_read_timer(void) { return 0; }

void console_clear(uint16_t color) {
    for (int at = 0; at < WIDTH * HEIGHT; at++) paint(at % WIDTH, at / WIDTH, color);
}

void console_triangle(console_point a, console_point b, console_point c, uint16_t color) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            int u = side(a, b, x, y), v = side(b, c, x, y), w = side(c, a, x, y);
            if ((u | v | w) >= 0 || (-u | -v | -w) >= 0) paint(x, y, color);
        }
}

uint32_t console_show(void) {
    fwrite(picture, sizeof picture, 1, stdout);
    return 0;
}
