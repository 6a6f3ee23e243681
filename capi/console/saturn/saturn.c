// The Saturn, through its registers alone: VDP1 draws a list of commands, and VDP2 shows the result.
#include "console.h"

#define VDP1(offset) (*(volatile uint16_t *)(0x25D00000 + (offset)))
#define VDP1_MODE VDP1(0x00)
#define VDP1_BUFFERS VDP1(0x02)
#define VDP1_PLOT VDP1(0x04)
#define VDP1_STATUS VDP1(0x10)
#define VDP2(offset) (*(volatile uint16_t *)(0x25F80000 + (offset)))
#define VDP2_MODE VDP2(0x000)
#define VDP2_STATUS VDP2(0x004)
#define VDP2_LAYERS VDP2(0x020)
#define VDP2_SPRITE_MODE VDP2(0x0E0)
#define VDP2_SPRITE_PRIORITY VDP2(0x0F0)
#define VDP2_COLOR_OFFSETS VDP2(0x110)
#define SMPC(offset) (*(volatile uint8_t *)(0x20100000 + (offset)))
#define PAD_DATA SMPC(0x75)
#define PAD_OUTPUTS SMPC(0x79)
#define PAD_IS_DIRECT SMPC(0x7D)
#define TIMER(offset) (*(volatile uint8_t *)(0xFFFFFE10 + (offset)))
#define TIMER_HIGH TIMER(2)
#define TIMER_LOW TIMER(3)
#define TIMER_CONTROL TIMER(6)

enum { WIDTH = 320, HEIGHT = 240 };
enum { POLYGON = 4, CLIP_TO = 9, ORIGIN = 10, END = 0x8000, OPAQUE = 0xC0, RGB = 0x8000 };
enum { HAS_DRAWN = 2, SWAP_ONCE = 3, VERTICAL_BLANK = 8, BUTTON_A = 4, EVERY_128 = 2 };

typedef volatile struct {
    uint16_t kind, link, mode, color, texture, size;
    struct { int16_t x, y; } corners[4];
    uint16_t shading, unused;
} command;

const int console_width = WIDTH, console_height = HEIGHT;

// VDP1's memory, and the next place in it.
static command *const commands = (command *)0x25C00000;
static command *next;
enum { MOST_COMMANDS = 512 * 1024 / sizeof(command) };

static uint16_t shown_at, timed_from;

static uint16_t ticks(void) {
    uint8_t high = TIMER_HIGH; // Reading this holds the low byte.
    return (uint16_t)(high << 8 | TIMER_LOW);
}

static void add(uint16_t kind, const console_point *corners, uint16_t color) {
    if (next == commands + MOST_COMMANDS - 1) return;
    next->kind = kind;
    next->mode = OPAQUE;
    next->color = RGB | color;
    for (int corner = 0; corner < 4; corner++) {
        next->corners[corner].x = corners[corner].x;
        next->corners[corner].y = corners[corner].y;
    }
    next++;
}

void console_open(void) {
    VDP1_MODE = 0; // 16 bits a pixel.
    VDP1_PLOT = 0;
    VDP1_BUFFERS = SWAP_ONCE;
    VDP2_LAYERS = VDP2_COLOR_OFFSETS = 0;
    VDP2_SPRITE_MODE = 0x20; // VDP1's pixels may be RGB.
    VDP2_SPRITE_PRIORITY = 1;
    VDP2_MODE = 0x8010; // On, 320 by 240.
    PAD_IS_DIRECT = 1;
    PAD_OUTPUTS = 0x60;
    PAD_DATA = 0x40; // Has the first pad tell its Start, A, C and B.
    TIMER_CONTROL = EVERY_128;
}

int console_button(void) { return !(PAD_DATA & BUTTON_A); }

void console_clear(uint16_t color) {
    static const console_point screen[4] = {
        {0, 0, 0, 0}, {WIDTH - 1, 0, 0, 0}, {WIDTH - 1, HEIGHT - 1, 0, 0}, {0, HEIGHT - 1, 0, 0}};
    next = commands;
    add(CLIP_TO, screen, 0); // It takes the third corner,
    add(ORIGIN, screen, 0);  // and this the first.
    add(POLYGON, screen, color);
}

// Every polygon has four corners.
void console_triangle(console_point a, console_point b, console_point c, uint16_t color) {
    add(POLYGON, (console_point[]){a, b, c, c}, color);
}

uint32_t console_show(void) {
    next->kind = END;
    VDP1_PLOT = 1;
    while (!(VDP1_STATUS & HAS_DRAWN)) continue;
    // The buffers change places as the next blank ends.
    while (VDP2_STATUS & VERTICAL_BLANK) continue;
    VDP1_BUFFERS = SWAP_ONCE;
    while (!(VDP2_STATUS & VERTICAL_BLANK)) continue;
    while (VDP2_STATUS & VERTICAL_BLANK) continue;

    uint16_t passed = ticks() - shown_at;
    shown_at += passed;
    return passed * 1221u >> 8; // At 26.8 MHz.
}

void console_start_timer(void) { timed_from = ticks(); }
uint32_t console_read_timer(void) { return (uint16_t)(ticks() - timed_from) * 128u; }
