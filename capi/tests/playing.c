// Opening, the clock and blending.
#include "checks.h"

static uint64_t position(const actor *it) {
    uint64_t frames;
    OK(ossicle_player_position(it->player, &frames));
    return frames;
}

static void poses_do_not_depend_on_address_or_scratch(const character *who) {
    actor it = cast(who, 0);
    unsigned expected = play(it.player, who->bone_count);
    printf("%s poses: %u\n", who->name, expected);
    for (size_t offset = 1; offset < 16; offset++)
        CHECK(play(cast(who, offset).player, who->bone_count) == expected);

    ossicle_player bare;
    OK(ossicle_player_open(&bare, sizeof bare, it.clip, OSSICLE_MODE_LOOP, NULL, 0));
    ossicle_player moved = bare;
    memset(&bare, 0, sizeof bare);
    memset(it.file, 0, ossicle_size_of(OSSICLE_KIND_FILE));
    memset(it.clip, 0, ossicle_size_of(OSSICLE_KIND_CLIP));
    CHECK(play(&moved, who->bone_count) == expected);
}

static void files_and_clips_are_described(const character *who) {
    actor it = cast(who, 0);
    ossicle_file_info info;
    OK(ossicle_file_describe(it.file, &info));
    CHECK(info.format == who->format && info.clip_count == 1);
    CHECK(it.info.bone_count == who->bone_count && it.info.frame_count > 10);
    CHECK(it.info.rate == (who->format == OSSICLE_FORMAT_FF7 ? 15u : 30u) * ONE);
}

static void the_clock_follows_mode_and_speed(const character *who) {
    enum { FIFTH_SECOND = 200000 };
    actor it = cast(who, 0);
    uint64_t step = FRAME(who->format == OSSICLE_FORMAT_FF7 ? 3 : 6);
    uint64_t last = FRAME(it.info.frame_count - 1);
    OK(ossicle_player_advance(it.player, FIFTH_SECOND));
    CHECK(position(&it) == step);
    OK(ossicle_player_set_speed(it.player, -ONE / 2));
    OK(ossicle_player_advance(it.player, FIFTH_SECOND));
    CHECK(position(&it) == step / 2);

    OK(ossicle_player_set_speed(it.player, ONE));
    OK(ossicle_player_seek(it.player, last));
    OK(ossicle_player_advance(it.player, FIFTH_SECOND));
    CHECK(position(&it) <= step);

    OK(ossicle_player_set_mode(it.player, OSSICLE_MODE_ONCE));
    CHECK(ossicle_player_advance(it.player, UINT32_MAX) == OSSICLE_FINISHED);
    CHECK(position(&it) == last);

    OK(ossicle_player_set_mode(it.player, OSSICLE_MODE_PING_PONG));
    OK(ossicle_player_seek(it.player, UINT64_MAX));
    OK(ossicle_player_advance(it.player, FIFTH_SECOND));
    CHECK(position(&it) == last - step);
}

static void only_ala_tracks_visibility(const character *who) {
    uint8_t *bones = NEW(uint8_t, who->bone_count);
    OK(ossicle_player_visibility(cast(who, 0).player, bones, who->bone_count));
    for (size_t bone = 0; bone < who->bone_count; bone++)
        CHECK(bones[bone] == OSSICLE_BONE_UNTRACKED ||
              (bones[bone] == OSSICLE_BONE_VISIBLE && who->format == OSSICLE_FORMAT_ALA));
}

static void blending_follows_weight_and_mask(void) {
    const ossicle_transform still = {{0, 0, 0, 16384}, {0, 0, 0}, {ONE, ONE, ONE}};
    const ossicle_transform moved = {{0, 0, 0, 16384}, {8 * ONE, 0, 0}, {ONE, ONE, ONE}};
    const ossicle_transform other[] = {moved, moved};
    const uint16_t mask[] = {0, OSSICLE_WEIGHT_ONE / 2};
    ossicle_transform pose[] = {still, still};
    OK(ossicle_blend(pose, other, 2, OSSICLE_WEIGHT_ONE / 2, NULL));
    CHECK(pose[0].translation[0] == 4 * ONE && pose[1].translation[0] == 4 * ONE);
    OK(ossicle_blend(pose, other, 2, OSSICLE_WEIGHT_ONE / 2, mask));
    CHECK(pose[0].translation[0] == 4 * ONE && pose[1].translation[0] == 5 * ONE);
}

void check_playing(const character *who) {
    poses_do_not_depend_on_address_or_scratch(who);
    files_and_clips_are_described(who);
    the_clock_follows_mode_and_speed(who);
    only_ala_tracks_visibility(who);
    blending_follows_weight_and_mask();
}
