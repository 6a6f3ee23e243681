// The PlayStation, through its registers alone: the GTE projects, and the GPU draws.
#include "console.h"

#define IO(type, offset) (*(volatile type *)(0x1F801000 + (offset)))
#define PAD_DATA IO(uint8_t, 0x040)
#define PAD_STATUS IO(uint16_t, 0x044)
#define PAD_MODE IO(uint16_t, 0x048)
#define PAD_CONTROL IO(uint16_t, 0x04A)
#define PAD_BAUD IO(uint16_t, 0x04E)
#define INTERRUPTS IO(uint16_t, 0x070)
#define TIMER(number) IO(uint16_t, 0x100 + 16 * (number))
#define TIMER_MODE(number) IO(uint16_t, 0x104 + 16 * (number))
#define GP0 IO(uint32_t, 0x810)
#define GP1 IO(uint32_t, 0x814)

#define GTE_CONTROL(number, value) __asm__ volatile("ctc2 %0, $" #number : : "r"(value))

enum { WIDTH = 320, HEIGHT = 240, GPU_IS_READY = 1 << 26, VERTICAL_BLANK = 1, CROSS = 1 << 6 };

const int console_width = WIDTH, console_height = HEIGHT;

// The line of video memory at which the hidden picture starts.
static uint32_t page = 256;

static uint32_t pack(int low, int high) { return (uint16_t)low | (uint32_t)high << 16; }

static void command(uint32_t code, uint16_t color) {
    while (!(GP1 & GPU_IS_READY)) continue;
    GP0 = code << 24 | (color & 0x7C00) << 9 | (color & 0x3E0) << 6 | (color & 0x1F) << 3;
}

void console_open(void) {
    GP1 = 0x00000000; // Reset.
    GP1 = 0x08000001; // 320 by 240, NTSC.
    GP1 = 0x06C60260; // The columns and the lines that a television shows.
    GP1 = 0x07040010;
    GP1 = 0x03000000; // On.
    PAD_CONTROL = 0x40; // Reset.
    PAD_MODE = 0x0D;
    PAD_BAUD = 0x88;
    TIMER_MODE(1) = 0x100; // Counts lines.
}

static uint8_t exchange(uint8_t byte) {
    PAD_DATA = byte;
    while (!(PAD_STATUS & 2)) continue;
    // The controller needs a moment after each byte.
    for (volatile int wait = 0; wait < 100; wait++) continue;
    return PAD_DATA;
}

int console_button(void) {
    PAD_CONTROL = 0x0003; // Selects the first controller.
    (void)PAD_DATA;       // Drops a stale byte.
    exchange(0x01), exchange(0x42), exchange(0), exchange(0);
    uint8_t released = exchange(0);
    PAD_CONTROL = 0;
    return !(released & CROSS);
}

void console_project(const ossicle_psx_matrix *camera, int focus, console_point *points, int count) {
    GTE_CONTROL(0, pack(camera->m[0][0], camera->m[0][1]));
    GTE_CONTROL(1, pack(camera->m[0][2], camera->m[1][0]));
    GTE_CONTROL(2, pack(camera->m[1][1], camera->m[1][2]));
    GTE_CONTROL(3, pack(camera->m[2][0], camera->m[2][1]));
    GTE_CONTROL(4, pack(camera->m[2][2], 0));
    GTE_CONTROL(5, camera->t[0]);
    GTE_CONTROL(6, camera->t[1]);
    GTE_CONTROL(7, camera->t[2]);
    GTE_CONTROL(24, WIDTH / 2 << 16);
    GTE_CONTROL(25, HEIGHT / 2 << 16);
    GTE_CONTROL(26, focus);
    for (console_point *point = points; point < points + count; point++)
        __asm__ volatile("lwc2 $0, 0(%0); lwc2 $1, 4(%0); nop; nop\n"
                         "cop2 0x0180001\n" // RTPS: rotate, translate and project one point.
                         "swc2 $14, 0(%0); swc2 $19, 4(%0)"
                         : : "r"(point) : "memory");
}

void console_clear(uint16_t color) {
    command(0x02, color);
    GP0 = pack(0, page);
    GP0 = pack(WIDTH, HEIGHT);
    // The corners of the area to draw in, and the origin.
    GP0 = 0xE3000000 | page << 10;
    GP0 = 0xE4000000 | (page + HEIGHT - 1) << 10 | (WIDTH - 1);
    GP0 = 0xE5000000 | page << 11;
}

void console_triangle(console_point a, console_point b, console_point c, uint16_t color) {
    command(0x20, color);
    GP0 = pack(a.x, a.y);
    GP0 = pack(b.x, b.y);
    GP0 = pack(c.x, c.y);
}

uint32_t console_show(void) {
    while (!(GP1 & GPU_IS_READY)) continue;
    INTERRUPTS = (uint16_t)~VERTICAL_BLANK;
    while (!(INTERRUPTS & VERTICAL_BLANK)) continue;
    GP1 = 0x05000000 | page << 10;
    page ^= 256;
    uint32_t lines = TIMER(1);
    TIMER(1) = 0;
    return lines * 1017 >> 4;
}

// It counts every eighth cycle, in 16 bits, and so times up to 15 ms.
void console_start_timer(void) { TIMER_MODE(2) = 0x200; }
uint32_t console_read_timer(void) { return TIMER(2) * 8u; }
