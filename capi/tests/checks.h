// What the checks share. They run on every target, and print checksums that must be the host's.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ossicle.h"

#define CHECK(condition) check(condition, __FILE__, __LINE__, #condition)
#define OK(call) CHECK((call) == OSSICLE_OK)

// Exactly `count` elements on the heap, so that AddressSanitizer sees any overrun.
#define NEW(type, count) ((type *)memset(malloc((count) * sizeof(type)), 0xA5, (count) * sizeof(type)))

#define FRAME(number) ((uint64_t)(number) << 32)
enum { ONE = 1 << 16 };

// The first clip of a header from `ossicle embed`.
typedef struct character {
    const char *name;
    ossicle_format format;
    const uint8_t *bytes;
    size_t len;
    const uint16_t *parents;
    const ossicle_transform *rest;
    size_t bone_count;
    const ossicle_character *embedded;
} character;

// A character in play, in memory of exactly the sizes that the library asks for.
typedef struct actor {
    ossicle_skeleton *skeleton;
    ossicle_file *file;
    ossicle_clip *clip;
    ossicle_player *player;
    ossicle_clip_info info;
    ossicle_transform *pose;
} actor;

void check(int holds, const char *file, unsigned line, const char *condition);
int is_near(int32_t value, int32_t expected, int32_t tolerance);
// A copy that starts `offset` bytes into its allocation, and ends with it.
const uint8_t *place(const uint8_t *bytes, size_t len, size_t offset);
actor cast(const character *who, size_t offset);
// A checksum of poses through the whole clip and past its end.
unsigned play(ossicle_player *player, size_t bone_count);

void check_animating(const character *who);
void check_rotations(void);
void check_playing(const character *who);
void check_matrices(const character *who);
void check_refusals(const character *who);
void check_ff7_frames(const character *ff7);
void check_ff7_refusals(const character *ff7, const character *other);
void check_files(const character *ff7, const character *x8an, const character *ala);
