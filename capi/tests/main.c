// The helpers, and the characters that `cargo xtask test capi` embeds.
#include "checks.h"

#include "acl.h"
#include "ala.h"
#include "ff7.h"
#include "x8an.h"

#define CHARACTER(lower, UPPER)                                                                    \
    {#lower, OSSICLE_FORMAT_##UPPER, lower##_clip_0, sizeof lower##_clip_0, lower##_parents,       \
     lower##_rest, UPPER##_BONE_COUNT, &lower##_character}

static const character characters[] = {
    CHARACTER(ff7, FF7), CHARACTER(x8an, X8AN), CHARACTER(ala, ALA), CHARACTER(acl, ACL)};

void check(int holds, const char *file, unsigned line, const char *condition) {
    if (holds) return;
    printf("%s:%u: failed: %s\n", file, line, condition);
    exit(1);
}

int is_near(int32_t value, int32_t expected, int32_t tolerance) {
    return value >= expected - tolerance && value <= expected + tolerance;
}

const uint8_t *place(const uint8_t *bytes, size_t len, size_t offset) {
    return memcpy((uint8_t *)malloc(offset + len) + offset, bytes, len);
}

static void *lend(ossicle_kind kind) {
    void *storage = malloc(ossicle_size_of(kind));
    CHECK(((uintptr_t)storage & (ossicle_align_of(kind) - 1)) == 0);
    return storage;
}

actor cast(const character *who, size_t offset) {
    actor it;
    it.skeleton = lend(OSSICLE_KIND_SKELETON);
    OK(ossicle_skeleton_open(it.skeleton, ossicle_size_of(OSSICLE_KIND_SKELETON), who->parents,
                             who->rest, who->bone_count));
    it.file = lend(OSSICLE_KIND_FILE);
    OK(ossicle_file_open(it.file, ossicle_size_of(OSSICLE_KIND_FILE),
                         place(who->bytes, who->len, offset), who->len, OSSICLE_FORMAT_DETECT));
    it.clip = lend(OSSICLE_KIND_CLIP);
    OK(ossicle_clip_open(it.clip, ossicle_size_of(OSSICLE_KIND_CLIP), it.file, 0, it.skeleton));
    OK(ossicle_clip_describe(it.clip, &it.info));
    it.player = lend(OSSICLE_KIND_PLAYER);
    OK(ossicle_player_open(it.player, ossicle_size_of(OSSICLE_KIND_PLAYER), it.clip,
                           OSSICLE_MODE_LOOP, NEW(uint32_t, it.info.scratch_words),
                           it.info.scratch_words));
    it.pose = NEW(ossicle_transform, who->bone_count);
    return it;
}

unsigned play(ossicle_player *player, size_t bone_count) {
    ossicle_transform *pose = NEW(ossicle_transform, bone_count);
    uint32_t sum = 0;
    for (int tick = 0; tick < 50; tick++) {
        OK(ossicle_player_advance(player, 51234));
        OK(ossicle_player_sample(player, pose, bone_count));
        for (const ossicle_transform *bone = pose; bone < pose + bone_count; bone++) {
            for (int part = 0; part < 4; part++) sum = sum * 31 + (uint32_t)bone->rotation[part];
            for (int axis = 0; axis < 3; axis++) {
                sum = sum * 31 + (uint32_t)bone->translation[axis];
                sum = sum * 31 + (uint32_t)bone->scale[axis];
            }
        }
    }
    return sum;
}

int main(void) {
#ifdef __SANITIZE_ADDRESS__
    // Breaks the promise of size, to show that the sanitizer watches the library's own writes.
    if (getenv("OVERRUN")) {
        actor it = cast(characters, 0);
        ossicle_player_sample(it.player, it.pose + 1, it.info.bone_count);
    }
#endif
    for (const character *who = characters; who < characters + 4; who++) {
        check_playing(who);
        check_matrices(who);
        check_refusals(who);
        check_animating(who);
    }
    check_rotations();
    check_ff7_frames(&characters[0]);
    check_ff7_refusals(&characters[0], &characters[1]);
    check_files(&characters[0], &characters[1], &characters[2]);
    return 0;
}
