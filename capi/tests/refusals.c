// Null pointers, short buffers and bad input.
#include "checks.h"

#define IS_NULL(call) CHECK((call) == OSSICLE_NULL_POINTER)
#define IS_SHORT(call) CHECK((call) == OSSICLE_BUFFER_TOO_SMALL)

static ossicle_file file;
static ossicle_skeleton skeleton;
static ossicle_clip clip;
static ossicle_player player;
static uint16_t parents[1];
static ossicle_transform rest[1];
static ossicle_sgl_matrix sgl[1];
static ossicle_psx_matrix psx[1];
static char text[120];

static int is_explained_as(const void *object, const char *expected) {
    OK(ossicle_error_text(object, text, sizeof text));
    return strlen(text) == strlen(expected) && !memcmp(text, expected, strlen(text));
}

static void opening_refuses_null(const character *who, actor it) {
    const size_t size = sizeof skeleton;
    IS_NULL(ossicle_file_open(NULL, sizeof file, who->bytes, who->len, who->format));
    IS_NULL(ossicle_file_open(&file, sizeof file, NULL, who->len, who->format));
    IS_NULL(ossicle_skeleton_open(NULL, size, parents, rest, 1));
    IS_NULL(ossicle_skeleton_open(&skeleton, size, NULL, rest, 1));
    IS_NULL(ossicle_skeleton_open(&skeleton, size, parents, NULL, 1));
    IS_NULL(ossicle_skeleton_open_file(NULL, size, it.file, 0, parents, rest, 1));
    IS_NULL(ossicle_skeleton_open_file(&skeleton, size, NULL, 0, parents, rest, 1));
    IS_NULL(ossicle_skeleton_open_file(&skeleton, size, it.file, 0, NULL, rest, 1));
    IS_NULL(ossicle_skeleton_open_file(&skeleton, size, it.file, 0, parents, NULL, 1));
    IS_NULL(ossicle_skeleton_open_model(NULL, size, text, 1, who->format, parents, rest, 1));
    IS_NULL(ossicle_skeleton_open_model(&skeleton, size, NULL, 1, who->format, parents, rest, 1));
    IS_NULL(ossicle_clip_open(NULL, sizeof clip, it.file, 0, NULL));
    IS_NULL(ossicle_clip_open(&clip, sizeof clip, NULL, 0, NULL));
    IS_NULL(ossicle_player_open(NULL, sizeof player, it.clip, OSSICLE_MODE_LOOP, NULL, 0));
    IS_NULL(ossicle_player_open(&player, sizeof player, NULL, OSSICLE_MODE_LOOP, NULL, 0));
    IS_NULL(ossicle_player_open(&player, sizeof player, it.clip, OSSICLE_MODE_LOOP, NULL, 1));
    CHECK(is_explained_as(&player, ossicle_status_text(OSSICLE_NULL_POINTER)));
}

static void objects_refuse_null(actor it) {
    ossicle_file_info info;
    size_t count;
    uint64_t position;
    IS_NULL(ossicle_error_text(NULL, text, sizeof text));
    IS_NULL(ossicle_error_text(it.file, NULL, sizeof text));
    IS_NULL(ossicle_file_describe(NULL, &info));
    IS_NULL(ossicle_file_describe(it.file, NULL));
    IS_NULL(ossicle_skeleton_assume_bound(NULL));
    IS_NULL(ossicle_skeleton_bone_count(NULL, &count));
    IS_NULL(ossicle_skeleton_bone_count(it.skeleton, NULL));
    IS_NULL(ossicle_clip_describe(NULL, &it.info));
    IS_NULL(ossicle_clip_describe(it.clip, NULL));
    IS_NULL(ossicle_player_advance(NULL, 1));
    IS_NULL(ossicle_player_seek(NULL, 0));
    IS_NULL(ossicle_player_position(NULL, &position));
    IS_NULL(ossicle_player_position(it.player, NULL));
    IS_NULL(ossicle_player_set_speed(NULL, ONE));
    IS_NULL(ossicle_player_set_mode(NULL, OSSICLE_MODE_LOOP));
    IS_NULL(ossicle_player_sample(NULL, rest, 1));
    IS_NULL(ossicle_player_sample(it.player, NULL, 1));
    IS_NULL(ossicle_player_visibility(NULL, (uint8_t *)text, 1));
    IS_NULL(ossicle_player_visibility(it.player, NULL, 1));
}

static void poses_refuse_null(actor it) {
    int32_t point[3] = {0};
    IS_NULL(ossicle_blend(NULL, rest, 1, 0, NULL));
    IS_NULL(ossicle_blend(rest, NULL, 1, 0, NULL));
    IS_NULL(ossicle_model_transforms(NULL, it.pose, rest, 1));
    IS_NULL(ossicle_model_transforms(it.skeleton, NULL, rest, 1));
    IS_NULL(ossicle_model_transforms(it.skeleton, it.pose, NULL, 1));
    IS_NULL(ossicle_sgl_matrices(NULL, rest, sgl, 1));
    IS_NULL(ossicle_sgl_matrices(it.skeleton, NULL, sgl, 1));
    IS_NULL(ossicle_sgl_matrices(it.skeleton, rest, NULL, 1));
    IS_NULL(ossicle_psx_matrices(NULL, rest, psx, 1, ONE));
    IS_NULL(ossicle_psx_matrices(it.skeleton, NULL, psx, 1, ONE));
    IS_NULL(ossicle_psx_matrices(it.skeleton, rest, NULL, 1, ONE));
    IS_NULL(ossicle_inverse_bind_matrices(NULL, sgl, 1));
    IS_NULL(ossicle_inverse_bind_matrices(it.skeleton, NULL, 1));
    IS_NULL(ossicle_to_skinning_matrices(NULL, sgl, 1));
    IS_NULL(ossicle_to_skinning_matrices(sgl, NULL, 1));
    IS_NULL(ossicle_sgl_to_psx(NULL, psx, 1, ONE));
    IS_NULL(ossicle_sgl_to_psx(sgl, NULL, 1, ONE));
    IS_NULL(ossicle_transform_point(NULL, point));
    IS_NULL(ossicle_transform_point(sgl, NULL));
}

static void arrays_one_short_are_refused(const character *who, actor it) {
    size_t few = who->bone_count - 1;
    ossicle_transform *pose = NEW(ossicle_transform, few);
    IS_SHORT(ossicle_player_sample(it.player, pose, few));
    IS_SHORT(ossicle_player_visibility(it.player, NEW(uint8_t, few), few));
    IS_SHORT(ossicle_model_transforms(it.skeleton, pose, NEW(ossicle_transform, few), few));
    IS_SHORT(ossicle_sgl_matrices(it.skeleton, pose, NEW(ossicle_sgl_matrix, few), few));
    IS_SHORT(ossicle_psx_matrices(it.skeleton, pose, NEW(ossicle_psx_matrix, few), few, ONE));
    IS_SHORT(ossicle_inverse_bind_matrices(it.skeleton, NEW(ossicle_sgl_matrix, few), few));
    IS_SHORT(ossicle_skeleton_open_file(&skeleton, sizeof skeleton, it.file, 0, parents, rest, 1));

    char *cut = NEW(char, 4);
    IS_SHORT(ossicle_error_text(it.player, cut, 0));
    IS_SHORT(ossicle_error_text(it.player, cut, 4));
    CHECK(!memcmp(cut, "the", 4));
    OK(ossicle_player_advance(it.player, 0));
    CHECK(is_explained_as(it.player, ""));
}

static void small_storage_is_refused_and_not_overrun(const character *who) {
    for (size_t size = 0; size < ossicle_size_of(OSSICLE_KIND_FILE); size++)
        CHECK(ossicle_file_open(malloc(size), size, who->bytes, who->len, who->format) ==
              OSSICLE_STORAGE_TOO_SMALL);
    CHECK(ossicle_size_of(0) == 0 && ossicle_align_of(99) == 0);
}

static void mistakes_are_named(const character *who, actor it) {
    const uint16_t own_parent = 0, no_parent = OSSICLE_NO_PARENT;
    CHECK(ossicle_file_open(&file, sizeof file, "text", 4, 0) == OSSICLE_UNKNOWN_FORMAT);
    CHECK(ossicle_file_open(&file, sizeof file, "text", 4, 99) == OSSICLE_BAD_ARGUMENT);
    CHECK(ossicle_clip_open(&clip, sizeof clip, &file, 0, NULL) == OSSICLE_NOT_OPEN);
    CHECK(ossicle_clip_open(&clip, sizeof clip, it.file, 7, NULL) == OSSICLE_NO_SUCH_CLIP);
    CHECK(is_explained_as(&clip, "there is no clip 7"));
    CHECK(ossicle_skeleton_open(&skeleton, sizeof skeleton, &own_parent, rest, 1) ==
          OSSICLE_BAD_SKELETON);
    OK(ossicle_skeleton_open(&skeleton, sizeof skeleton, &no_parent, rest, 1));
    CHECK(ossicle_clip_open(&clip, sizeof clip, it.file, 0, &skeleton) ==
          (who->format == OSSICLE_FORMAT_ALA ? OSSICLE_BAD_DATA : OSSICLE_BAD_SKELETON));

    memset(&player, 0, sizeof player);
    CHECK(ossicle_player_advance(&player, 1) == OSSICLE_NOT_OPEN);
    CHECK(ossicle_error_text(&player, text, sizeof text) == OSSICLE_NOT_OPEN);
    CHECK(ossicle_player_advance((void *)it.clip, 1) == OSSICLE_NOT_OPEN);
    CHECK(ossicle_player_set_mode(it.player, 99) == OSSICLE_BAD_ARGUMENT);
    CHECK(ossicle_player_sample(it.player, it.pose, SIZE_MAX) == OSSICLE_BAD_ARGUMENT);
    CHECK(ossicle_player_sample(it.player, (void *)((char *)it.pose + 1), 1) == OSSICLE_MISALIGNED);
    CHECK(ossicle_model_transforms(it.skeleton, it.pose, it.pose, who->bone_count) ==
          OSSICLE_BAD_ARGUMENT);
}

static void a_pose_without_offsets_is_refused_until_assumed_bound(void) {
    static const uint16_t chain[3] = {OSSICLE_NO_PARENT, 0, 1};
    ossicle_transform gathered[3], apart[3], model[3];
    memset(gathered, 0, sizeof gathered);
    for (int bone = 0; bone < 3; bone++) {
        gathered[bone].rotation[0] = 1 << 14;
        for (int axis = 0; axis < 3; axis++) gathered[bone].scale[axis] = ONE;
        apart[bone] = gathered[bone];
        apart[bone].translation[bone] = ONE;
    }
    OK(ossicle_skeleton_open(&skeleton, sizeof skeleton, chain, apart, 3));
    CHECK(ossicle_model_transforms(&skeleton, gathered, model, 3) == OSSICLE_BAD_SKELETON);
    OK(ossicle_skeleton_assume_bound(&skeleton));
    OK(ossicle_model_transforms(&skeleton, gathered, model, 3));
}

// The texts are printed, so every target must find the same faults at the same offsets.
static void cut_files_are_refused(const character *who) {
    for (size_t len = 1; len < who->len; len += len / 2 + 1) {
        ossicle_status status =
            ossicle_file_open(&file, sizeof file, place(who->bytes, len, 0), len, who->format);
        CHECK(status == OSSICLE_TRUNCATED || status == OSSICLE_BAD_DATA);
        OK(ossicle_error_text(&file, text, sizeof text));
        printf("%s cut at %u: %s\n", who->name, (unsigned)len, text);
    }
}

void check_refusals(const character *who) {
    actor it = cast(who, 0);
    opening_refuses_null(who, it);
    objects_refuse_null(it);
    poses_refuse_null(it);
    arrays_one_short_are_refused(who, it);
    small_storage_is_refused_and_not_overrun(who);
    mistakes_are_named(who, it);
    a_pose_without_offsets_is_refused_until_assumed_bound();
    cut_files_are_refused(who);
}

void check_ff7_refusals(const character *ff7, const character *other) {
    size_t len, few = ff7->bone_count - 1;
    int16_t root[3] = {0}, *angles = NEW(int16_t, 3 * few);
    ossicle_psx_matrix *matrices = NEW(ossicle_psx_matrix, few);
    ossicle_ff7_decoder decoder;
    IS_NULL(ossicle_ff7_unpacked_len(NULL, 4, &len));
    IS_NULL(ossicle_ff7_unpacked_len("\0\0\0", 4, NULL));
    IS_NULL(ossicle_ff7_unpack(NULL, 4, text, sizeof text));
    IS_NULL(ossicle_ff7_unpack("\0\0\0", 4, NULL, sizeof text));
    IS_NULL(ossicle_ff7_decoder_open(NULL, sizeof decoder, cast(ff7, 0).clip));
    IS_NULL(ossicle_ff7_decoder_open(&decoder, sizeof decoder, NULL));
    CHECK(ossicle_ff7_decoder_open(&decoder, sizeof decoder, cast(other, 0).clip) ==
          OSSICLE_UNKNOWN_FORMAT);

    OK(ossicle_ff7_decoder_open(&decoder, sizeof decoder, cast(ff7, 0).clip));
    IS_NULL(ossicle_ff7_next_frame(NULL, root, angles, few));
    IS_NULL(ossicle_ff7_next_frame(&decoder, NULL, angles, few));
    IS_NULL(ossicle_ff7_next_frame(&decoder, root, NULL, few));
    IS_SHORT(ossicle_ff7_next_frame(&decoder, root, angles, few));
    IS_NULL(ossicle_ff7_matrices(NULL, NULL, root, angles, matrices, few));
    IS_NULL(ossicle_ff7_matrices(&decoder, NULL, NULL, angles, matrices, few));
    IS_NULL(ossicle_ff7_matrices(&decoder, NULL, root, NULL, matrices, few));
    IS_NULL(ossicle_ff7_matrices(&decoder, NULL, root, angles, NULL, few));
    IS_SHORT(ossicle_ff7_matrices(&decoder, NULL, root, angles, matrices, few));
}
