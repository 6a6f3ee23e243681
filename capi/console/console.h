// What the game asks of a console. Each folder beside this file answers for one.
#ifndef CONSOLE_H
#define CONSOLE_H

#include "ossicle.h"

// In space: x right, y down and z away, as the GTE's SVECTOR. On the screen: pixels, and the depth.
typedef struct console_point {
    int16_t x, y, z, unused;
} __attribute__((aligned(4))) console_point;

extern const int console_width, console_height;

// Sets up the display, the controller and the timer.
void console_open(void);

// Whether the button that changes the clip is down.
int console_button(void);

// Moves `points` by `camera`, and onto a screen that is `focus` in front of it.
void console_project(const ossicle_psx_matrix *camera, int focus, console_point *points, int count);

// Starts a picture out of sight. Colours have 5 bits each of blue, green and red, with blue on top.
void console_clear(uint16_t color);

// Paints over what is there. The corners are on the screen, in either order.
void console_triangle(console_point a, console_point b, console_point c, uint16_t color);

// Waits for the display, and shows the picture until the next is ready. Returns the microseconds
// since it last returned.
uint32_t console_show(void);

// Counts the processor's cycles, from one call to the other.
void console_start_timer(void);
uint32_t console_read_timer(void);

#endif
