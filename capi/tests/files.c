// Whole files as the games store them, which must play as their embedded forms do.
#include "checks.h"

// Defines `name` and `name_end` around the bytes of a file from `ossicle demo`.
#define DEMO_FILE(name, path)                                                                      \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"demo/" path "\"\n" #name "_end:\n"         \
            ".popsection");                                                                        \
    extern const uint8_t name[] __asm__(#name), name##_end[] __asm__(#name "_end")
#define LEN(name) ((size_t)((uintptr_t)name##_end - (uintptr_t)name))
// The bytes and their length, as two arguments.
#define AT(name, offset) place(name, LEN(name), offset), LEN(name)

DEMO_FILE(pack, "ff7/robot.a00");
DEMO_FILE(pack_skeleton, "ff7/robot.d");
DEMO_FILE(lzs, "ff7-psx/robot.lzs");
DEMO_FILE(x8pc, "x8pc/robot.x8pc");
DEMO_FILE(ala_clip, "ala2/robot.ala");
DEMO_FILE(alo, "ala2/robot.alo");

enum { ROOM = 64 };

static ossicle_file file;
static ossicle_skeleton skeleton;
static uint16_t parents[ROOM];
static ossicle_transform rest[ROOM];

static void check_hierarchy(const character *who) {
    size_t count;
    OK(ossicle_skeleton_bone_count(&skeleton, &count));
    CHECK(count == who->bone_count && !memcmp(parents, who->parents, count * sizeof *parents));
}

static unsigned play_first_clip(const character *who) {
    ossicle_clip clip;
    ossicle_player player;
    check_hierarchy(who);
    OK(ossicle_clip_open(&clip, sizeof clip, &file, 0, &skeleton));
    OK(ossicle_player_open(&player, sizeof player, &clip, OSSICLE_MODE_LOOP, NULL, 0));
    return play(&player, who->bone_count);
}

static ossicle_status open_model(const uint8_t *bytes, size_t len, ossicle_format format,
                                 size_t room) {
    return ossicle_skeleton_open_model(&skeleton, sizeof skeleton, bytes, len, format, parents,
                                       rest, room);
}

static void ff7_plays_from_both_platforms(const character *ff7, size_t offset) {
    unsigned expected = play(cast(ff7, 0).player, ff7->bone_count);
    ossicle_file_info info;
    OK(open_model(AT(pack_skeleton, offset), OSSICLE_FORMAT_FF7, ROOM));
    OK(ossicle_file_open(&file, sizeof file, AT(pack, offset), OSSICLE_FORMAT_FF7));
    OK(ossicle_file_describe(&file, &info));
    CHECK(info.clip_count >= 3 && play_first_clip(ff7) == expected);

    size_t len;
    CHECK(ossicle_file_open(&file, sizeof file, AT(lzs, offset), OSSICLE_FORMAT_DETECT) ==
          OSSICLE_PACKED);
    OK(ossicle_ff7_unpacked_len(AT(lzs, offset), &len));
    uint8_t *unpacked = NEW(uint8_t, offset + len) + offset;
    CHECK(ossicle_ff7_unpack(AT(lzs, offset), unpacked + 1, len - 1) == OSSICLE_BUFFER_TOO_SMALL);
    OK(ossicle_ff7_unpack(AT(lzs, offset), unpacked, len));
    OK(ossicle_file_open(&file, sizeof file, unpacked, len, OSSICLE_FORMAT_FF7_PSX));
    OK(ossicle_skeleton_open_file(&skeleton, sizeof skeleton, &file, 0, parents, rest, ROOM));
    CHECK(play_first_clip(ff7) == expected);
}

static void an_x8pc_holds_its_skeleton(const character *x8an, size_t offset) {
    OK(ossicle_file_open(&file, sizeof file, AT(x8pc, offset), OSSICLE_FORMAT_X8PC));
    OK(ossicle_skeleton_open_file(&skeleton, sizeof skeleton, &file, 0, parents, rest, ROOM));
    printf("x8pc poses: %u\n", play_first_clip(x8an));
}

static void ala_plays_with_its_model(const character *ala, size_t offset) {
    CHECK(open_model(AT(alo, offset), OSSICLE_FORMAT_ACL, ROOM) == OSSICLE_UNKNOWN_FORMAT);
    CHECK(open_model(AT(alo, offset), OSSICLE_FORMAT_ALA, ala->bone_count - 1) ==
          OSSICLE_BUFFER_TOO_SMALL);
    OK(open_model(AT(alo, offset), OSSICLE_FORMAT_ALA, ROOM));
    OK(ossicle_file_open(&file, sizeof file, AT(ala_clip, offset), OSSICLE_FORMAT_ALA));
    printf("ala poses with the model: %u\n", play_first_clip(ala));
}

void check_files(const character *ff7, const character *x8an, const character *ala) {
    for (size_t offset = 0; offset < 16; offset++) {
        ff7_plays_from_both_platforms(ff7, offset);
        an_x8pc_holds_its_skeleton(x8an, offset);
        ala_plays_with_its_model(ala, offset);
    }
}
