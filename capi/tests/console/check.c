// Takes the place of main.c in `cargo xtask console`. It shows its results, and then the character.
#include "console.h"
#include "game.h"
#include "hero.h"

enum { TICK_MICROS = 16667, TIMED_TICKS = 128, BUTTON_TICKS = 20 };
enum { GREY = 0x4210, RED = 0x001F, GREEN = 0x03E0 };

static const ossicle_sgl_matrix *matrices;
static uint32_t checksum;

static void add_matrices(void) {
    for (int bone = 0; bone < HERO_BONE_COUNT; bone++)
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 3; column++)
                checksum = checksum * 31 + (uint32_t)matrices[bone].m[row][column];
}

// A picture is the one thing that every emulator gives, so a word is a row of 32 marks.
static void draw_word(int row, uint32_t word) {
    int size = console_width / 32;
    for (int bit = 0; bit < 32; bit++) {
        console_point a = {(int16_t)(bit * size), (int16_t)(row * size), 0, 0}, b = a, c = a;
        b.x += size - 1;
        c.y += size - 1;
        console_triangle(a, b, c, word >> bit & 1 ? GREEN : RED);
    }
}

int main(void) {
    uint32_t cycles = 0;
    console_open();
    ossicle_status status = game_start();
    for (int tick = 0; tick < TIMED_TICKS && status >= 0; tick++) {
        console_start_timer();
        status = ossicle_animator_advance(&game_animator, TICK_MICROS);
        if (status >= 0) status = ossicle_animator_matrices(&game_animator, &matrices);
        cycles += console_read_timer();
        if (status >= 0) add_matrices();
    }
    for (int tick = 0; tick < BUTTON_TICKS && status >= 0; tick++) {
        status = game_advance(TICK_MICROS);
        if (status >= 0) status = ossicle_animator_matrices(&game_animator, &matrices);
        if (status >= 0) add_matrices();
    }

    console_clear(GREY);
    draw_word(0, (uint32_t)status);
    draw_word(1, checksum);
    draw_word(2, game_clip);
    draw_word(3, cycles / TIMED_TICKS);
    console_show();
    game_draw();
    console_show();
    return 0;
}
