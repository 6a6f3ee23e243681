// Plays a character, and fades to its next clip at each press of a button.
// Make hero.h with: ossicle embed FILE --to acl --mesh --lang c -o hero.h
#include "game.h"

#include "console.h"
#include "hero.h"

enum { TRIANGLE_COUNT = sizeof hero_triangles / sizeof *hero_triangles };
enum { BACKGROUND = 12 << 10 | 7 << 5 | 4, FADE_MICROS = 250000, DEPTHS = 512 };

ossicle_animator game_animator;
unsigned game_clip;

static uint32_t animator_memory[HERO_ANIMATOR_WORDS];
static int32_t vertices[HERO_VERTEX_COUNT][3];
static console_point in_space[HERO_VERTEX_COUNT], on_screen[HERO_VERTEX_COUNT];
// The camera looks at `target`, and takes vertices that have lost `shift` bits.
static ossicle_psx_matrix camera;
static int32_t target[3];
static int shift;

static int32_t magnitude(int32_t value) { return value < 0 ? -value : value; }

// Within an eighth, and with no root.
static int32_t length(const int32_t *xyz) {
    int32_t x = magnitude(xyz[0]), y = magnitude(xyz[1]), z = magnitude(xyz[2]);
    int32_t most = x > y ? (x > z ? x : z) : (y > z ? y : z);
    return most + ((x + y + z - most) * 3 >> 3);
}

// Finds the box around the vertices.
static void measure(int32_t *middle, int32_t *half_size) {
    for (int axis = 0; axis < 3; axis++) {
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (int vertex = 0; vertex < HERO_VERTEX_COUNT; vertex++) {
            if (vertices[vertex][axis] < low) low = vertices[vertex][axis];
            if (vertices[vertex][axis] > high) high = vertices[vertex][axis];
        }
        middle[axis] = low / 2 + high / 2;
        half_size[axis] = high / 2 - low / 2;
    }
}

// Looks at the whole character from the front, to one side and a little above.
static void aim_camera(void) {
    static const int16_t view[3][3] = {{2633, 0, -3138}, {652, -4006, 547}, {-3069, -852, -2575}};
    static const int8_t axes[6][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    const int8_t *up = axes[hero_character.up], *forward = axes[hero_character.forward];
    int32_t half_size[3];
    measure(target, half_size);
    while ((half_size[0] | half_size[1] | half_size[2]) >> shift >= 1024) shift++;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        int left = up[next] * forward[last] - up[last] * forward[next];
        for (int row = 0; row < 3; row++)
            camera.m[row][axis] = (int16_t)(view[row][0] * left + view[row][1] * up[axis] +
                                            view[row][2] * forward[axis]);
        half_size[axis] >>= shift;
    }
    camera.t[2] = 3 * length(half_size) + 1;
}

static ossicle_status move(uint32_t micros) {
    ossicle_status status = ossicle_animator_advance(&game_animator, micros);
    if (status < 0) return status;
    return ossicle_animator_skin(&game_animator, &hero_mesh, *vertices, HERO_VERTEX_COUNT);
}

ossicle_status game_start(void) {
    ossicle_status status = ossicle_animator_open(&game_animator, sizeof game_animator, &hero_character,
                                                  animator_memory, HERO_ANIMATOR_WORDS);
    if (status >= 0) status = ossicle_animator_fade_to(&game_animator, hero_animations, 0, 0);
    if (status >= 0) status = move(0);
    aim_camera();
    return status;
}

ossicle_status game_advance(uint32_t micros) {
    static int was_down;
    int is_down = console_button();
    ossicle_status status = OSSICLE_OK;
    if (is_down && !was_down) {
        game_clip = (game_clip + 1) % HERO_CLIP_COUNT;
        status = ossicle_animator_fade_to(&game_animator, &hero_animations[game_clip], FADE_MICROS, 0);
    }
    was_down = is_down;
    if (status >= 0) status = move(micros);

    // The camera follows a clip that travels.
    int32_t middle[3], half_size[3];
    measure(middle, half_size);
    for (int axis = 0; axis < 3; axis++) target[axis] += middle[axis] / 8 - target[axis] / 8;
    return status;
}

// The mean of a triangle's colours, lit from above the camera.
static uint16_t shade(const ossicle_triangle *triangle) {
    const uint16_t *corners = triangle->corners, *colors = triangle->colors;
    console_point a = in_space[corners[0]], b = in_space[corners[1]], c = in_space[corners[2]];
    int32_t normal[] = {(b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
                        (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z),
                        (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)};
    int32_t facing = 0, red = 0, green = 0, blue = 0;
    for (int index = 0; index < 3; index++) {
        facing -= normal[index] * ((camera.m[1][index] + camera.m[2][index]) >> 8);
        red += colors[index] >> 11;
        green += colors[index] >> 6 & 31;
        blue += colors[index] & 31;
    }
    int32_t light = 40 + (facing > 0 ? 2 * facing / (length(normal) + 1) : 0);
    if (light > 85) light = 85; // A third, in 256ths.
    return (uint16_t)(blue * light >> 8 << 10 | green * light >> 8 << 5 | red * light >> 8);
}

static int is_on_screen(console_point point) {
    return point.x >= 0 && point.x < console_width && point.y >= 0 && point.y < console_height &&
           point.z > camera.t[2] / 2 && point.z < 2 * camera.t[2];
}

void game_draw(void) {
    for (int vertex = 0; vertex < HERO_VERTEX_COUNT; vertex++) {
        in_space[vertex].x = (int16_t)((vertices[vertex][0] >> shift) - (target[0] >> shift));
        in_space[vertex].y = (int16_t)((vertices[vertex][1] >> shift) - (target[1] >> shift));
        in_space[vertex].z = (int16_t)((vertices[vertex][2] >> shift) - (target[2] >> shift));
        on_screen[vertex] = in_space[vertex];
    }
    console_project(&camera, console_height * 4 / 3, on_screen, HERO_VERTEX_COUNT);

    // No console has a depth buffer. So each depth has a list of triangles, numbered from 1.
    static uint32_t first[DEPTHS], next[TRIANGLE_COUNT];
    int32_t depth_scale = (DEPTHS << 16) / (6 * camera.t[2]);
    for (uint32_t index = 0; index < TRIANGLE_COUNT; index++) {
        const uint16_t *corners = hero_triangles[index].corners;
        console_point a = on_screen[corners[0]], b = on_screen[corners[1]], c = on_screen[corners[2]];
        if (!is_on_screen(a) || !is_on_screen(b) || !is_on_screen(c)) continue;
        if ((b.x - a.x) * (c.y - a.y) >= (b.y - a.y) * (c.x - a.x)) continue; // It faces away.
        int32_t depth = (a.z + b.z + c.z) * depth_scale >> 16;
        next[index] = first[depth];
        first[depth] = index + 1;
    }

    console_clear(BACKGROUND);
    for (int depth = DEPTHS - 1; depth >= 0; depth--)
        for (; first[depth]; first[depth] = next[first[depth] - 1]) {
            const ossicle_triangle *triangle = &hero_triangles[first[depth] - 1];
            console_triangle(on_screen[triangle->corners[0]], on_screen[triangle->corners[1]],
                             on_screen[triangle->corners[2]], shade(triangle));
        }
}
