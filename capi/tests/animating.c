// The animator, and the maths that goes with it.
#include "checks.h"

static ossicle_animator *animate(const ossicle_character *who) {
    size_t size = ossicle_size_of(OSSICLE_KIND_ANIMATOR);
    size_t words = 28 * who->bone_count + 2 * who->scratch_words;
    ossicle_animator *it = malloc(size);
    CHECK(ossicle_animator_open(it, size, who, NEW(uint32_t, words), words - 1) ==
          OSSICLE_BUFFER_TOO_SMALL);
    CHECK(ossicle_animator_pose(it) == NULL);
    OK(ossicle_animator_open(it, size, who, NEW(uint32_t, words), words));
    OK(ossicle_animator_fade_to(it, who->animations, 0, 0));
    return it;
}

static void it_plays_as_a_player_does(const character *who) {
    ossicle_animator *it = animate(who->embedded);
    actor other = cast(who, 0);
    ossicle_sgl_matrix *found = NEW(ossicle_sgl_matrix, who->bone_count);
    ossicle_sgl_matrix *expected = NEW(ossicle_sgl_matrix, who->bone_count);
    int32_t reach = 0;
    OK(ossicle_animator_sgl_matrices(it, found, who->bone_count));
    for (size_t bone = 0; bone < who->bone_count; bone++)
        for (int axis = 0; axis < 3; axis++) {
            int32_t at = found[bone].m[3][axis];
            if (at > reach || -at > reach) reach = at < 0 ? -at : at;
        }
    for (int tick = 0; tick < 30; tick++) {
        OK(ossicle_animator_advance(it, 51234));
        OK(ossicle_animator_sgl_matrices(it, found, who->bone_count));
        OK(ossicle_player_advance(other.player, 51234));
        OK(ossicle_player_sample(other.player, other.pose, who->bone_count));
        OK(ossicle_sgl_matrices(other.skeleton, other.pose, expected, who->bone_count));
        for (size_t bone = 0; bone < who->bone_count; bone++)
            for (int entry = 0; entry < 12; entry++)
                CHECK(is_near(found[bone].m[entry / 3][entry % 3],
                              expected[bone].m[entry / 3][entry % 3], entry < 9 ? 128 : reach / 512));
    }
    const ossicle_sgl_matrix *own = NULL;
    OK(ossicle_animator_matrices(it, &own));
    CHECK(memcmp(own, found, who->bone_count * sizeof *own) == 0);
    CHECK(ossicle_animator_matrices(it, NULL) == OSSICLE_NULL_POINTER);
    CHECK(ossicle_animator_sgl_matrices(it, found, who->bone_count - 1) == OSSICLE_BUFFER_TOO_SMALL);
    size_t words;
    OK(ossicle_player_missing_scratch(other.player, &words));
    CHECK(words == 0);
}

static void events_layers_and_travel_come_through(const character *who) {
    const ossicle_event steps[] = {{0, 7}, {1, 8}};
    ossicle_animation marked = *who->embedded->animations;
    marked.events = steps;
    marked.event_count = 2;
    ossicle_animator *it = animate(who->embedded), *layer = animate(who->embedded);
    ossicle_event reached[2];
    ossicle_travel travel;
    size_t count;
    OK(ossicle_animator_take_root_motion(it, 0, 1));
    OK(ossicle_animator_fade_to(it, &marked, 0, 0));
    OK(ossicle_animator_advance(it, 100000));
    OK(ossicle_animator_events(it, reached, 2, &count));
    CHECK(count == 2 && reached[0].code == 7 && reached[1].code == 8);
    CHECK(ossicle_animator_events(it, reached, 1, &count) == OSSICLE_BUFFER_TOO_SMALL);
    OK(ossicle_animator_travel(it, &travel));
    printf("%s travel: %u %u\n", who->name, (unsigned)travel.translation[0], (unsigned)travel.turn);

    uint16_t *mask = NEW(uint16_t, who->bone_count);
    size_t last = who->bone_count - 1;
    OK(ossicle_mask_from(cast(who, 0).skeleton, last, mask, who->bone_count));
    ossicle_animator_pose(layer)[last].translation[0] = 12345;
    OK(ossicle_animator_layer(it, layer, OSSICLE_WEIGHT_ONE, mask, who->bone_count));
    CHECK(ossicle_animator_pose(it)[last].translation[0] == 12345);
    CHECK(ossicle_animator_layer(it, it, 0, mask, who->bone_count) == OSSICLE_BAD_ARGUMENT);
}

void check_animating(const character *who) {
    it_plays_as_a_player_does(who);
    events_layers_and_travel_come_through(who);
}

void check_rotations(void) {
    static const uint16_t parents[] = {OSSICLE_NO_PARENT, 0, 1};
    static const ossicle_transform rest[] = {{{0, 0, 0, 16384}, {0, 0, 0}, {ONE, ONE, ONE}},
                                             {{0, 0, 0, 16384}, {3 * ONE, 0, 0}, {ONE, ONE, ONE}},
                                             {{0, 0, 0, 16384}, {4 * ONE, 0, 0}, {ONE, ONE, ONE}}};
    const size_t joints[] = {0, 1, 2};
    const int32_t target[] = {0, 5 * ONE, 0}, along_z[] = {0, 0, 9};
    ossicle_transform pose[3];
    ossicle_skeleton arm;
    int16_t angle;
    memcpy(pose, rest, sizeof pose);
    OK(ossicle_skeleton_open(&arm, sizeof arm, parents, rest, 3));
    OK(ossicle_set_axis_angle(pose, along_z, 0x1000));
    OK(ossicle_rotate(pose, OSSICLE_AXIS_Z, 0x1000));
    OK(ossicle_twist(pose, OSSICLE_AXIS_MINUS_Z, &angle));
    CHECK(is_near(angle, -0x2000, 2));
    OK(ossicle_aim(&arm, pose, 3, 0, OSSICLE_AXIS_X, target));
    OK(ossicle_twist(pose, OSSICLE_AXIS_Z, &angle));
    CHECK(is_near(angle, 0x4000, 4));
    OK(ossicle_reach(&arm, pose, 3, joints, target, along_z));
    OK(ossicle_compose(pose, pose + 1));
    OK(ossicle_compose(pose, pose + 2));
    for (int axis = 0; axis < 3; axis++) CHECK(is_near(pose->translation[axis], target[axis], 256));
}
