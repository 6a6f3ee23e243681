// ossicle: plays game skeletal animations from their original bytes, with no heap and no FPU.
// Written by `cargo xtask capi --header`. MIT OR Apache-2.0.
//
// All memory is yours, and nothing needs closing. Declare an object, and open it with its size:
//
//     static ossicle_file file;
//     if (ossicle_file_open(&file, sizeof file, bytes, len, OSSICLE_FORMAT_DETECT) < 0) ...
//
// A library that has outgrown this header then refuses the object, and does not overrun it.
//
// Null and misaligned pointers, and arrays stated to be too short, return errors. What cannot be
// checked, you promise:
//
// - Size: a pointer leads to as much memory as its type and the length beside it say.
// - Lifetime: bytes and arrays that an object keeps stay in place and unchanged, while it or an
//   object opened from it is in use. Objects themselves are not kept: a clip outlives its file.
// - No sharing: what a call writes is not also another of its arguments, and no other thread or
//   interrupt uses it meanwhile. There is no global state.
// - Opacity: only these functions write into an object. You may move one, or zero it.
//
// The ossicle_ff7_ functions are in builds that have the ff7 format.

#ifndef OSSICLE_H
#define OSSICLE_H

#include <stddef.h>
#include <stdint.h>

// Some compilers, such as the Saturn's, align a uint64_t to only 4 bytes.
#ifdef __GNUC__
#define OSSICLE_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define OSSICLE_ALIGNED(bytes)
#endif

// Headers from `ossicle embed` define this too.
#ifndef OSSICLE_TRANSFORM_DEFINED
#define OSSICLE_TRANSFORM_DEFINED
// A bone's place in its parent: scale, then rotate, then translate.
typedef struct ossicle_transform {
  int16_t rotation[4];    // A unit quaternion in 2.14: x, y, z, w.
  int32_t translation[3]; // 16.16, in the format's own axes and units.
  int32_t scale[3];       // 16.16.
} ossicle_transform;
#endif

// And these.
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

// Laid out as the PlayStation SDKs' MATRIX.
typedef struct ossicle_psx_matrix {
  int16_t m[3][3]; // 4.12 rows that act on column vectors.
  int32_t t[3];    // Whole units.
} ossicle_psx_matrix;

// `m` is SGL's MATRIX.
typedef struct ossicle_sgl_matrix {
  int32_t m[4][3]; // 16.16: the images of the X, Y and Z axes, then the translation.
} ossicle_sgl_matrix;

// The parent of a root.
#define OSSICLE_NO_PARENT 65535

// The clip does not say whether the bone is shown. Only ALA clips do.
#define OSSICLE_BONE_UNTRACKED 0

// The clip shows the bone.
#define OSSICLE_BONE_VISIBLE 1

// The clip hides the bone.
#define OSSICLE_BONE_HIDDEN 2

// A whole share of a blend. More counts as this.
#define OSSICLE_WEIGHT_ONE 32768

// A fade starts the new clip as far through its cycle as the old one is, and keeps them in step.
#define OSSICLE_KEEP_PHASE 1

// One of the codes from `OSSICLE_OK` on. Errors are negative, and later versions may add more.
typedef int32_t ossicle_status;

// One of the `OSSICLE_KIND_` constants.
typedef uint32_t ossicle_kind;

// A file's bytes, checked.
typedef struct OSSICLE_ALIGNED(8) {
  uint64_t aligned;
  size_t opaque[62];
} ossicle_file;

// One of the `OSSICLE_FORMAT_` constants.
typedef uint32_t ossicle_format;

// What `ossicle_file_describe` tells.
typedef struct {
  // Never `OSSICLE_FORMAT_DETECT`.
  ossicle_format format;
  // FF7's empty slots count too.
  size_t clip_count;
} ossicle_file_info;

// Each bone's parent and rest transform, checked.
typedef struct OSSICLE_ALIGNED(8) {
  uint64_t aligned;
  size_t opaque[22];
} ossicle_skeleton;

// One animation. Any number of players can share it.
typedef struct OSSICLE_ALIGNED(8) {
  uint64_t aligned;
  size_t opaque[70];
} ossicle_clip;

// What `ossicle_clip_describe` tells.
typedef struct {
  // The transforms in a pose.
  size_t bone_count;
  // The scratch with which a player runs at full speed.
  size_t scratch_words;
  // Whole frames, the first and the last included.
  uint32_t frame_count;
  // Frames a second in 16.16, rounded down.
  uint32_t rate;
} ossicle_clip_info;

// One playback of a clip. Its place depends only on the total time, so it does not drift.
typedef struct OSSICLE_ALIGNED(8) {
  uint64_t aligned;
  size_t opaque[126];
} ossicle_player;

// One of the `OSSICLE_MODE_` constants: what a player does at the end of its clip.
typedef uint32_t ossicle_mode;

// One of the `OSSICLE_AXIS_` constants. Rotations about it are right-handed.
typedef uint32_t ossicle_axis;

// Plays a character from `ossicle embed`: its clips and fades, its pose, matrices and vertices.
typedef struct OSSICLE_ALIGNED(8) {
  uint64_t aligned;
  size_t opaque[446];
} ossicle_animator;

// Root motion: a move over the ground, in the character's own space before it.
typedef struct {
  // 16.16.
  int32_t translation[3];
  // About the up axis, with 65536 steps to a turn.
  int16_t turn;
} ossicle_travel;

// A pass over the stored frames of an FF7 clip.
typedef struct OSSICLE_ALIGNED(8) {
  uint64_t aligned;
  size_t opaque[30];
} ossicle_ff7_decoder;

// The call did its work.
#define OSSICLE_OK 0

// Not an error: some value was held at the end of its range, and the others are good.
#define OSSICLE_SATURATED 1

// Not an error: the clip has ended.
#define OSSICLE_FINISHED 2

// A pointer that may not be null is.
#define OSSICLE_NULL_POINTER -1

// A pointer is not aligned for its type.
#define OSSICLE_MISALIGNED -2

// A constant is unknown, a length is impossible, or an input overlaps an output.
#define OSSICLE_BAD_ARGUMENT -3

// An object's storage is smaller than `ossicle_size_of` says.
#define OSSICLE_STORAGE_TOO_SMALL -4

// An array has too few elements.
#define OSSICLE_BUFFER_TOO_SMALL -5

// An object was never opened, or failed to open, or is of another kind.
#define OSSICLE_NOT_OPEN -6

// The bytes are in no format that this build and this call take.
#define OSSICLE_UNKNOWN_FORMAT -7

// The bytes are packed with LZS: see `ossicle_ff7_unpack`.
#define OSSICLE_PACKED -8

// The bytes end too soon.
#define OSSICLE_TRUNCATED -9

// The bytes are damaged, unsupported, or at odds with the skeleton.
#define OSSICLE_BAD_DATA -10

// The file has no clip of that number, or that slot is empty.
#define OSSICLE_NO_SUCH_CLIP -11

// The parents are not a hierarchy, the clip has another number of bones, or the pose is of a clip
// that was opened without its skeleton.
#define OSSICLE_BAD_SKELETON -12

// An `ossicle_file`.
#define OSSICLE_KIND_FILE 1

// An `ossicle_skeleton`.
#define OSSICLE_KIND_SKELETON 2

// An `ossicle_clip`.
#define OSSICLE_KIND_CLIP 3

// An `ossicle_player`.
#define OSSICLE_KIND_PLAYER 4

// An `ossicle_ff7_decoder`.
#define OSSICLE_KIND_FF7_DECODER 5

// An `ossicle_animator`.
#define OSSICLE_KIND_ANIMATOR 6

// Whichever format the bytes look like.
#define OSSICLE_FORMAT_DETECT 0

// Final Fantasy VII, from the PC.
#define OSSICLE_FORMAT_FF7 1

// Final Fantasy VII, from the PlayStation and unpacked.
#define OSSICLE_FORMAT_FF7_PSX 2

// Shining Force III clips.
#define OSSICLE_FORMAT_X8AN 3

// Shining Force III models. Clip N is the whole timeline of model N.
#define OSSICLE_FORMAT_X8PC 4

// Petroglyph, of either version.
#define OSSICLE_FORMAT_ALA 5

// ACL, or Civilization VII of either version.
#define OSSICLE_FORMAT_ACL 6

// Stops on the last frame, or on the first when playing backward.
#define OSSICLE_MODE_ONCE 0

// Starts again.
#define OSSICLE_MODE_LOOP 1

// Turns round on the last frame and on the first.
#define OSSICLE_MODE_PING_PONG 2

// Along X.
#define OSSICLE_AXIS_X 0

// Along Y.
#define OSSICLE_AXIS_Y 1

// Along Z.
#define OSSICLE_AXIS_Z 2

// Against X.
#define OSSICLE_AXIS_MINUS_X 3

// Against Y.
#define OSSICLE_AXIS_MINUS_Y 4

// Against Z.
#define OSSICLE_AXIS_MINUS_Z 5

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A constant sentence for any `status`. `ossicle_error_text` tells more.
const char *ossicle_status_text(ossicle_status status);

// The bytes that an object of `kind` needs, or 0 if this build has no such kind. The header's
// types leave room to grow, so this may be less than their `sizeof`.
size_t ossicle_size_of(ossicle_kind kind);

// The alignment that an object of `kind` needs, or 0 if this build has no such kind.
size_t ossicle_align_of(ossicle_kind kind);

// Writes why the last call that was given `object` as its first, non-const argument failed, with
// the byte offset if the input was at fault. The text is empty if that call worked.
//
// The text always ends in a NUL. If it was cut to fit, the result is `OSSICLE_BUFFER_TOO_SMALL`.
ossicle_status ossicle_error_text(const void *object, char *text, size_t text_len);

// Opens `len` bytes at any address. They are kept, not copied.
//
// FF7 and x8an files have no signature, so a damaged one is an unknown format unless `format`
// names it. An FF7 file with no skeleton in it is decoded once, to find its number of bones.
ossicle_status ossicle_file_open(ossicle_file *file,
                                 size_t file_size,
                                 const void *bytes,
                                 size_t len,
                                 ossicle_format format);

// Tells a file's format and its number of clips.
ossicle_status ossicle_file_describe(const ossicle_file *file, ossicle_file_info *info);

// Opens arrays such as `ossicle embed` writes. They are kept, not copied.
ossicle_status ossicle_skeleton_open(ossicle_skeleton *skeleton,
                                     size_t skeleton_size,
                                     const uint16_t *parents,
                                     const ossicle_transform *rest,
                                     size_t bone_count);

// Reads the bones of a clip into `parents` and `rest`, which have room for `capacity` and are
// kept. A PlayStation FF7 file, an x8pc and ACL metadata hold a hierarchy. In other files every
// bone is a root.
ossicle_status ossicle_skeleton_open_file(ossicle_skeleton *skeleton,
                                          size_t skeleton_size,
                                          const ossicle_file *file,
                                          size_t clip_index,
                                          uint16_t *parents,
                                          ossicle_transform *rest,
                                          size_t capacity);

// As `ossicle_skeleton_open_file`, from a file that holds no clips: a PC `??aa` or `.d` with
// `OSSICLE_FORMAT_FF7`, or an `.alo` with `OSSICLE_FORMAT_ALA`. The bytes are not kept.
ossicle_status ossicle_skeleton_open_model(ossicle_skeleton *skeleton,
                                           size_t skeleton_size,
                                           const void *bytes,
                                           size_t len,
                                           ossicle_format format,
                                           uint16_t *parents,
                                           ossicle_transform *rest,
                                           size_t capacity);

// Has the skeleton take every pose for its own. Otherwise the calls that make matrices give
// `OSSICLE_BAD_SKELETON` for a pose that looks like one of an FF7 or ALA clip opened without it.
ossicle_status ossicle_skeleton_assume_bound(ossicle_skeleton *skeleton);

// Tells the number of bones.
ossicle_status ossicle_skeleton_bone_count(const ossicle_skeleton *skeleton, size_t *bone_count);

// Opens the clip numbered `index`, from 0. An FF7 clip is decoded once, to count its frames.
//
// `skeleton` may be null. With one, poses are that skeleton's, bone for bone: FF7 takes its bone
// offsets from it, and ALA its order of bones and those that the clip does not move.
ossicle_status ossicle_clip_open(ossicle_clip *clip,
                                 size_t clip_size,
                                 const ossicle_file *file,
                                 size_t index,
                                 const ossicle_skeleton *skeleton);

// Tells a clip's bones, length and rate.
ossicle_status ossicle_clip_describe(const ossicle_clip *clip, ossicle_clip_info *info);

// Starts on the first frame, at the clip's own rate.
//
// `scratch` is kept, and is this player's alone. With fewer words than `ossicle_clip_info` asks
// for, or with null and 0, the poses are the same but slower: see `ossicle_player_missing_scratch`.
ossicle_status ossicle_player_open(ossicle_player *player,
                                   size_t player_size,
                                   const ossicle_clip *clip,
                                   ossicle_mode mode,
                                   uint32_t *scratch,
                                   size_t scratch_words);

// Tells the words of scratch that the player wanted if it plays slowly for want of them, or else 0.
ossicle_status ossicle_player_missing_scratch(const ossicle_player *player, size_t *words);

// Moves on by `micros` microseconds, and decodes nothing. Returns `OSSICLE_FINISHED` once a clip
// in `OSSICLE_MODE_ONCE` stands at its end.
ossicle_status ossicle_player_advance(ossicle_player *player, uint32_t micros);

// Jumps to `position`, in frames with 32 fraction bits. It is held to the clip, so `UINT64_MAX`
// is the end.
ossicle_status ossicle_player_seek(ossicle_player *player, uint64_t position);

// Tells where the player stands, in frames with 32 fraction bits.
ossicle_status ossicle_player_position(const ossicle_player *player, uint64_t *position);

// Plays on at a 16.16 multiple of the clip's rate. Zero pauses, and less plays backward.
ossicle_status ossicle_player_set_speed(ossicle_player *player, int32_t speed);

// Changes what happens at the next end, such as letting a loop run out.
ossicle_status ossicle_player_set_mode(ossicle_player *player, ossicle_mode mode);

// Decodes each bone's local transform where the player stands. `pose` has room for `bone_count`.
ossicle_status ossicle_player_sample(ossicle_player *player,
                                     ossicle_transform *pose,
                                     size_t bone_count);

// Writes an `OSSICLE_BONE_` constant for each bone, where the player stands.
ossicle_status ossicle_player_visibility(ossicle_player *player, uint8_t *bones, size_t bone_count);

// Moves each bone of `pose` toward `other` by `weight`, rotations along the shortest arc.
//
// `mask` may be null. Otherwise it has a weight for each bone, which multiplies `weight`.
ossicle_status ossicle_blend(ossicle_transform *pose,
                             const ossicle_transform *other,
                             size_t bone_count,
                             uint16_t weight,
                             const uint16_t *mask);

// Writes a mask for `ossicle_blend` that is one for `bone` and all that hangs from it.
ossicle_status ossicle_mask_from(const ossicle_skeleton *skeleton,
                                 size_t bone,
                                 uint16_t *mask,
                                 size_t bone_count);

// Writes each bone's transform in model space. Transforms cannot shear, so under a parent that is
// scaled unevenly use matrices.
ossicle_status ossicle_model_transforms(const ossicle_skeleton *skeleton,
                                        const ossicle_transform *pose,
                                        ossicle_transform *model,
                                        size_t bone_count);

// Writes each bone's model-space matrix for SGL, rounded to nearest.
ossicle_status ossicle_sgl_matrices(const ossicle_skeleton *skeleton,
                                    const ossicle_transform *pose,
                                    ossicle_sgl_matrix *model,
                                    size_t bone_count);

// Writes each bone's model-space matrix for the GTE, rounded to nearest. Its translations are
// whole numbers, so they are first multiplied by `units`, in 16.16, as your vertices must be.
// A header from `ossicle embed` has units that suit its character, as `NAME_PSX_UNITS`.
ossicle_status ossicle_psx_matrices(const ossicle_skeleton *skeleton,
                                    const ossicle_transform *pose,
                                    ossicle_psx_matrix *model,
                                    size_t bone_count,
                                    int32_t units);

// Writes, for each bone, the matrix from model space into the bone's own at rest. Call it once.
ossicle_status ossicle_inverse_bind_matrices(const ossicle_skeleton *skeleton,
                                             ossicle_sgl_matrix *inverse_bind,
                                             size_t bone_count);

// Turns each model-space matrix into the one that moves a vertex from where it was modelled to
// where its bone now holds it.
ossicle_status ossicle_to_skinning_matrices(ossicle_sgl_matrix *model,
                                            const ossicle_sgl_matrix *inverse_bind,
                                            size_t bone_count);

// Rewrites matrices for the GTE, such as those for skinning. It rounds to nearest, and takes
// `units` as `ossicle_psx_matrices` does.
ossicle_status ossicle_sgl_to_psx(const ossicle_sgl_matrix *from,
                                  ossicle_psx_matrix *to,
                                  size_t count,
                                  int32_t units);

// Moves a point by `matrix`, in place. `xyz` is three 16.16 numbers.
ossicle_status ossicle_transform_point(const ossicle_sgl_matrix *matrix, int32_t *xyz);

// Rotates a bone about its own `axis`. An angle has 65536 steps to a turn.
ossicle_status ossicle_rotate(ossicle_transform *bone, ossicle_axis axis, int16_t angle);

// Sets a bone's rotation to `angle` about `axis`, three numbers of any length.
ossicle_status ossicle_set_axis_angle(ossicle_transform *bone, const int32_t *axis, int16_t angle);

// Tells how far a bone is rotated about `axis`, leaving out how it swings the axis itself.
ossicle_status ossicle_twist(const ossicle_transform *bone, ossicle_axis axis, int16_t *angle);

// Replaces `outer` with the transform that is `inner` and then `outer`.
ossicle_status ossicle_compose(ossicle_transform *outer, const ossicle_transform *inner);

// Rotates `bone` of a local pose until its own axis `forward` points at `target`, three 16.16
// numbers in model space.
ossicle_status ossicle_aim(const ossicle_skeleton *skeleton,
                           ossicle_transform *pose,
                           size_t bone_count,
                           size_t bone,
                           ossicle_axis forward,
                           const int32_t *target);

// Bends a limb of a local pose until its end is at `target`, with its middle toward `pole`.
// `joints` is three bones, such as a shoulder, an elbow and a wrist.
ossicle_status ossicle_reach(const ossicle_skeleton *skeleton,
                             ossicle_transform *pose,
                             size_t bone_count,
                             const size_t *joints,
                             const int32_t *target,
                             const int32_t *pole);

// Starts in the bind pose. `memory` is kept, is this animator's alone, and needs the
// `NAME_ANIMATOR_WORDS` of the character's header.
ossicle_status ossicle_animator_open(ossicle_animator *animator,
                                     size_t animator_size,
                                     const ossicle_character *character,
                                     uint32_t *memory,
                                     size_t memory_words);

// Fades into `animation` over `micros` microseconds. A fade that is under way gives way with no
// jump. `flags` is 0 or `OSSICLE_KEEP_PHASE`.
ossicle_status ossicle_animator_fade_to(ossicle_animator *animator,
                                        const ossicle_animation *animation,
                                        uint32_t micros,
                                        uint32_t flags);

// Moves on by `micros` microseconds, and writes the whole pose anew. Returns `OSSICLE_FINISHED`
// once a clip that does not loop stands at its end, unless a value saturated.
ossicle_status ossicle_animator_advance(ossicle_animator *animator, uint32_t micros);

// Each bone's local transform, to read or change until the next call on the animator. Null if it
// is not open.
ossicle_transform *ossicle_animator_pose(ossicle_animator *animator);

// Lays the pose of another animator over this one's, by `weight` times each bone's entry of
// `mask`. Call it after advancing both.
ossicle_status ossicle_animator_layer(ossicle_animator *animator,
                                      const ossicle_animator *layer,
                                      uint16_t weight,
                                      const uint16_t *mask,
                                      size_t bone_count);

// Jumps within the clip, as `ossicle_player_seek` does.
ossicle_status ossicle_animator_seek(ossicle_animator *animator, uint64_t position);

// Tells where the clip stands, in frames with 32 fraction bits.
ossicle_status ossicle_animator_position(const ossicle_animator *animator, uint64_t *position);

// Plays this clip and later ones at a 16.16 multiple of their rate.
ossicle_status ossicle_animator_set_speed(ossicle_animator *animator, int32_t speed);

// Changes what happens at this clip's next end.
ossicle_status ossicle_animator_set_mode(ossicle_animator *animator, ossicle_mode mode);

// Writes the clip's events that the last advance reached, and their number. If there is not room
// for all, the result is `OSSICLE_BUFFER_TOO_SMALL`.
ossicle_status ossicle_animator_events(const ossicle_animator *animator,
                                       ossicle_event *events,
                                       size_t capacity,
                                       size_t *count);

// Writes an `OSSICLE_BONE_` constant for each bone.
ossicle_status ossicle_animator_visibility(ossicle_animator *animator,
                                           uint8_t *bones,
                                           size_t bone_count);

// From now on keeps `bone` over the place where each clip starts it, and tells its motion through
// `ossicle_animator_travel`. Unless `takes_turn` is 0, its turn about the up axis is taken too.
ossicle_status ossicle_animator_take_root_motion(ossicle_animator *animator,
                                                 size_t bone,
                                                 uint32_t takes_turn);

// Tells the root motion of the last advance.
ossicle_status ossicle_animator_travel(const ossicle_animator *animator, ossicle_travel *travel);

// Points `model` at the animator's own model-space matrices, one for each bone, which spares a
// copy. They hold until the next call on the animator.
ossicle_status ossicle_animator_matrices(ossicle_animator *animator,
                                         const ossicle_sgl_matrix **model);

// Writes each bone's model-space matrix for SGL.
ossicle_status ossicle_animator_sgl_matrices(ossicle_animator *animator,
                                             ossicle_sgl_matrix *model,
                                             size_t bone_count);

// Writes each bone's model-space matrix for the GTE, with `units` as in `ossicle_psx_matrices`.
ossicle_status ossicle_animator_psx_matrices(ossicle_animator *animator,
                                             ossicle_psx_matrix *model,
                                             size_t bone_count,
                                             int32_t units);

// Writes x, y and z in 16.16 for each vertex of `mesh`, in model space.
ossicle_status ossicle_animator_skin(ossicle_animator *animator,
                                     const ossicle_mesh *mesh,
                                     int32_t *xyz,
                                     size_t vertex_count);

// Tells how many bytes an LZS file unpacks to, by passing over it.
ossicle_status ossicle_ff7_unpacked_len(const void *packed,
                                        size_t packed_len,
                                        size_t *unpacked_len);

// Unpacks an LZS file into the front of `unpacked`, which has room for `capacity` bytes.
ossicle_status ossicle_ff7_unpack(const void *packed,
                                  size_t packed_len,
                                  void *unpacked,
                                  size_t capacity);

// Starts before the first frame of an FF7 clip. To loop, open it again: that decodes nothing.
ossicle_status ossicle_ff7_decoder_open(ossicle_ff7_decoder *decoder,
                                        size_t decoder_size,
                                        const ossicle_clip *clip);

// Decodes one frame: x, y and z of the root into `translation`, and of each bone into `angles`,
// 4096 to a turn. After the last frame it changes nothing and returns `OSSICLE_FINISHED`.
//
// Frames are stored as changes, so `angles` must still hold what the previous call left.
ossicle_status ossicle_ff7_next_frame(ossicle_ff7_decoder *decoder,
                                      int16_t *translation,
                                      int16_t *angles,
                                      size_t bone_count);

// Writes each bone's matrix for a decoded frame, bit for bit as the PlayStation computes it.
// `actor` places the model, and null gives model space.
ossicle_status ossicle_ff7_matrices(const ossicle_ff7_decoder *decoder,
                                    const ossicle_psx_matrix *actor,
                                    const int16_t *translation,
                                    const int16_t *angles,
                                    ossicle_psx_matrix *matrices,
                                    size_t bone_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OSSICLE_H */
