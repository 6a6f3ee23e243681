#ifndef OSSICLE_TRANSFORM_DEFINED
#define OSSICLE_TRANSFORM_DEFINED
typedef struct ossicle_transform {
  int16_t rotation[4];
  int32_t translation[3];
  int32_t scale[3];
} ossicle_transform;
#endif

#ifndef OSSICLE_CHARACTER_DEFINED
#define OSSICLE_CHARACTER_DEFINED
// Something that happens on a frame of a clip, such as a footstep.
typedef struct ossicle_event {
  uint32_t frame, code;
} ossicle_event;

// One clip of an embedded character. `index` is what opening `bytes` would work out.
typedef struct ossicle_animation {
  uint64_t rate; // Frames a second, with 32 fraction bits.
  const char *name;
  const uint8_t *bytes;
  size_t len;
  const uint32_t *index;
  size_t index_len;
  const ossicle_event *events;
  size_t event_count;
  uint32_t frame_count;
  uint32_t has_open_seam;
  uint32_t mode;    // An OSSICLE_MODE_ constant.
  uint32_t decoder; // From 0: FF7, x8an, ALA, ACL, and Civilization VII's V0.
} ossicle_animation;

// A skeleton in its bind pose, and its clips.
typedef struct ossicle_character {
  const uint16_t *parents;
  const ossicle_transform *rest;
  size_t bone_count;
  const ossicle_animation *animations;
  size_t animation_count;
  size_t scratch_words;
  uint32_t up, forward;    // OSSICLE_AXIS_ constants.
  int32_t units_per_metre; // 16.16.
} ossicle_character;

typedef struct ossicle_triangle {
  uint16_t corners[3]; // Counter-clockwise seen from outside.
  uint16_t colors[3];  // sRGB in 5, 6 and 5 bits, with red on top.
  uint16_t bone;       // The bone whose visibility it shares.
} ossicle_triangle;

typedef struct ossicle_batch {
  uint16_t bone, len, fraction_bits;
} ossicle_batch;

typedef struct ossicle_influence {
  int16_t position[3];
  uint16_t vertex, weight;
} ossicle_influence;

// Triangles, and their vertices in the spaces of their bones.
typedef struct ossicle_mesh {
  const ossicle_triangle *triangles;
  size_t triangle_count;
  const int16_t (*positions)[3];
  size_t vertex_count;
  const ossicle_batch *batches;
  size_t batch_count;
  const ossicle_influence *influences;
  size_t influence_count;
  const ossicle_batch *influence_batches;
  size_t influence_batch_count;
} ossicle_mesh;
#endif
