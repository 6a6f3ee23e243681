// Model space, skinning and FF7's own matrices.
#include "checks.h"

static uint32_t add_up(uint32_t sum, const ossicle_psx_matrix *matrix) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) sum = sum * 31 + (uint32_t)matrix->m[row][column];
        sum = sum * 31 + (uint32_t)matrix->t[row];
    }
    return sum;
}

static void check_alike(const ossicle_psx_matrix *a, const ossicle_psx_matrix *b) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            CHECK(is_near(a->m[row][column], b->m[row][column], 24));
        CHECK(is_near(a->t[row], b->t[row], 8));
    }
}

// A quarter turn about Z takes X to Y, which tells rows from columns.
static void matrices_have_the_consoles_layouts(void) {
    const uint16_t parent = OSSICLE_NO_PARENT;
    const ossicle_transform turn = {{0, 0, 11585, 11585}, {ONE, 2 * ONE, 3 * ONE}, {ONE, ONE, ONE}};
    ossicle_skeleton skeleton;
    ossicle_psx_matrix psx;
    ossicle_sgl_matrix sgl;
    CHECK(sizeof turn == 32 && sizeof sgl == 48);
    CHECK(sizeof psx == 32 && offsetof(ossicle_psx_matrix, t) == 20);
    OK(ossicle_skeleton_open(&skeleton, sizeof skeleton, &parent, &turn, 1));

    OK(ossicle_psx_matrices(&skeleton, &turn, &psx, 1, 10 * ONE));
    CHECK(is_near(psx.m[1][0], 4096, 1) && is_near(psx.m[0][1], -4096, 1));
    CHECK(psx.t[0] == 10 && psx.t[1] == 20 && psx.t[2] == 30);
    OK(ossicle_sgl_matrices(&skeleton, &turn, &sgl, 1));
    CHECK(is_near(sgl.m[0][1], ONE, 16) && is_near(sgl.m[1][0], -ONE, 16));
    CHECK(sgl.m[3][0] == ONE && sgl.m[3][1] == 2 * ONE && sgl.m[3][2] == 3 * ONE);

    int32_t point[] = {ONE, 0, 0};
    OK(ossicle_transform_point(&sgl, point));
    CHECK(is_near(point[0], ONE, 16) && is_near(point[1], 3 * ONE, 16) && point[2] == 3 * ONE);

    sgl.m[2][2] = 9 * ONE;
    CHECK(ossicle_sgl_to_psx(&sgl, &psx, 1, ONE) == OSSICLE_SATURATED && psx.m[2][2] == INT16_MAX);
}

static void the_three_kinds_of_model_space_agree(const character *who) {
    size_t count = who->bone_count;
    actor it = cast(who, 0);
    ossicle_transform *model = NEW(ossicle_transform, count);
    ossicle_sgl_matrix *sgl = NEW(ossicle_sgl_matrix, count);
    ossicle_psx_matrix *psx = NEW(ossicle_psx_matrix, count);
    ossicle_psx_matrix *rewritten = NEW(ossicle_psx_matrix, count);
    OK(ossicle_player_advance(it.player, 250000));
    OK(ossicle_player_sample(it.player, it.pose, count));
    OK(ossicle_model_transforms(it.skeleton, it.pose, model, count));
    OK(ossicle_sgl_matrices(it.skeleton, it.pose, sgl, count));
    OK(ossicle_psx_matrices(it.skeleton, it.pose, psx, count, 2 * ONE));
    OK(ossicle_sgl_to_psx(sgl, rewritten, count, 2 * ONE));
    uint32_t sum = 0;
    for (size_t bone = 0; bone < count; bone++) {
        check_alike(&psx[bone], &rewritten[bone]);
        sum = add_up(add_up(sum, &psx[bone]), &rewritten[bone]);
        for (int axis = 0; axis < 3; axis++) {
            CHECK(is_near(model[bone].translation[axis], sgl[bone].m[3][axis], ONE));
            sum = sum * 31 + (uint32_t)model[bone].translation[axis];
        }
    }
    printf("%s matrices: %u\n", who->name, (unsigned)sum);
}

static void skinning_at_rest_moves_nothing(const character *who) {
    size_t count = who->bone_count;
    actor it = cast(who, 0);
    ossicle_sgl_matrix *inverse_bind = NEW(ossicle_sgl_matrix, count);
    ossicle_sgl_matrix *skinning = NEW(ossicle_sgl_matrix, count);
    OK(ossicle_inverse_bind_matrices(it.skeleton, inverse_bind, count));
    OK(ossicle_sgl_matrices(it.skeleton, who->rest, skinning, count));
    OK(ossicle_to_skinning_matrices(skinning, inverse_bind, count));
    for (size_t bone = 0; bone < count; bone++) {
        int32_t point[] = {10 * ONE, 20 * ONE, 30 * ONE};
        OK(ossicle_transform_point(&skinning[bone], point));
        for (int axis = 0; axis < 3; axis++) CHECK(is_near(point[axis], (axis + 1) * 10 * ONE, ONE));
    }
}

void check_matrices(const character *who) {
    matrices_have_the_consoles_layouts();
    the_three_kinds_of_model_space_agree(who);
    skinning_at_rest_moves_nothing(who);
}

// The console's matrices are close to the player's on every frame, and move with the actor.
void check_ff7_frames(const character *ff7) {
    const ossicle_psx_matrix lifted = {{{4096, 0, 0}, {0, 4096, 0}, {0, 0, 4096}}, {0, -500, 0}};
    size_t count = ff7->bone_count;
    int16_t *root = NEW(int16_t, 3), *angles = NEW(int16_t, 3 * count);
    ossicle_psx_matrix *exact = NEW(ossicle_psx_matrix, count);
    ossicle_psx_matrix *other = NEW(ossicle_psx_matrix, count);
    ossicle_ff7_decoder decoder;
    for (size_t offset = 0; offset < 16; offset++) {
        actor it = cast(ff7, offset);
        uint32_t sum = 0;
        OK(ossicle_ff7_decoder_open(&decoder, sizeof decoder, it.clip));
        for (uint32_t frame = 0; frame < it.info.frame_count; frame++) {
            OK(ossicle_ff7_next_frame(&decoder, root, angles, count));
            OK(ossicle_ff7_matrices(&decoder, NULL, root, angles, exact, count));
            OK(ossicle_player_seek(it.player, FRAME(frame)));
            OK(ossicle_player_sample(it.player, it.pose, count));
            OK(ossicle_psx_matrices(it.skeleton, it.pose, other, count, ONE));
            for (size_t bone = 0; bone < count; bone++) {
                check_alike(&exact[bone], &other[bone]);
                sum = add_up(sum, &exact[bone]);
            }
            OK(ossicle_ff7_matrices(&decoder, &lifted, root, angles, other, count));
            CHECK(other[count - 1].t[1] == exact[count - 1].t[1] - 500);
        }
        CHECK(ossicle_ff7_next_frame(&decoder, root, angles, count) == OSSICLE_FINISHED);
        if (offset == 15) printf("ff7 console matrices: %u\n", (unsigned)sum);
    }
}
