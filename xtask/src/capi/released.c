// Prints where each joint of hero.h is on each of the first FRAMES frames.
#include <stdio.h>

#include "hero.h"
#include "ossicle.h"

static ossicle_skeleton skeleton;
static ossicle_file file;
static ossicle_clip clip;
static ossicle_player player;
static uint32_t scratch[HERO_SCRATCH_WORDS + 1];
static ossicle_transform pose[HERO_BONE_COUNT], model[HERO_BONE_COUNT];

int main(void) {
    if (ossicle_skeleton_open(&skeleton, sizeof skeleton, hero_parents, hero_rest, HERO_BONE_COUNT) ||
        ossicle_file_open(&file, sizeof file, hero_clips[0].bytes, hero_clips[0].len,
                          OSSICLE_FORMAT_DETECT) ||
        ossicle_clip_open(&clip, sizeof clip, &file, 0, &skeleton) ||
        ossicle_player_open(&player, sizeof player, &clip, OSSICLE_MODE_ONCE, scratch,
                            HERO_SCRATCH_WORDS))
        return 1;
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        if (ossicle_player_seek(&player, frame << 32) < 0 ||
            ossicle_player_sample(&player, pose, HERO_BONE_COUNT) ||
            ossicle_model_transforms(&skeleton, pose, model, HERO_BONE_COUNT))
            return 2;
        for (int bone = 0; bone < HERO_BONE_COUNT; bone++)
            for (int axis = 0; axis < 3; axis++) printf("%d ", model[bone].translation[axis]);
        printf("\n");
    }
    return 0;
}
