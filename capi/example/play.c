// Plays each clip of a character for two seconds, fading in from its rest pose.
// Make hero.h with: ossicle embed FILE --lang c -o hero.h
#include <stdio.h>

#include "hero.h"
#include "ossicle.h"

enum { TICK_MICROS = 16667, TICKS = 120, FADE_TICKS = 16 };

static ossicle_skeleton skeleton;
static ossicle_player player;
static uint32_t scratch[HERO_SCRATCH_WORDS + 1]; // C has no empty arrays.
static ossicle_transform pose[HERO_BONE_COUNT];
static ossicle_psx_matrix matrices[HERO_BONE_COUNT];
static uint32_t checksum;

// A game would load `matrix` into the GTE here, and draw the bone's mesh.
static void draw(const ossicle_psx_matrix *matrix) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            checksum = checksum * 31 + (uint32_t)matrix->m[row][column];
        checksum = checksum * 31 + (uint32_t)matrix->t[row];
    }
}

// Whether a call on `object` failed. If so, it prints why.
static int failed(ossicle_status status, const void *object) {
    char text[120];
    if (status >= 0) return 0;
    ossicle_error_text(object, text, sizeof text);
    printf("%s\n", text);
    return 1;
}

// The player keeps what it needs of the file and the clip, so those can be locals.
static int start(const struct hero_clip *source) {
    ossicle_file file;
    ossicle_clip clip;
    return failed(ossicle_file_open(&file, sizeof file, source->bytes, source->len,
                                    OSSICLE_FORMAT_DETECT), &file) ||
           failed(ossicle_clip_open(&clip, sizeof clip, &file, 0, &skeleton), &clip) ||
           failed(ossicle_player_open(&player, sizeof player, &clip, OSSICLE_MODE_LOOP, scratch,
                                      HERO_SCRATCH_WORDS), &player) ||
           failed(ossicle_player_set_speed(&player, source->speed), &player);
}

static int play(void) {
    for (int tick = 0; tick < TICKS; tick++) {
        ossicle_player_advance(&player, TICK_MICROS);
        if (failed(ossicle_player_sample(&player, pose, HERO_BONE_COUNT), &player)) return 1;
        if (tick < FADE_TICKS) {
            uint16_t rest_share = OSSICLE_WEIGHT_ONE / FADE_TICKS * (FADE_TICKS - tick);
            ossicle_blend(pose, hero_rest, HERO_BONE_COUNT, rest_share, NULL);
        }
        ossicle_psx_matrices(&skeleton, pose, matrices, HERO_BONE_COUNT, HERO_PSX_UNITS);
        for (int bone = 0; bone < HERO_BONE_COUNT; bone++) draw(&matrices[bone]);
    }
    return 0;
}

int main(void) {
    if (failed(ossicle_skeleton_open(&skeleton, sizeof skeleton, hero_parents, hero_rest,
                                     HERO_BONE_COUNT), &skeleton))
        return 1;
    for (int index = 0; index < HERO_CLIP_COUNT; index++) {
        checksum = 0;
        if (start(&hero_clips[index]) || play()) return 1;
        printf("%s: %u\n", hero_clips[index].name, (unsigned)checksum);
    }
    return 0;
}
