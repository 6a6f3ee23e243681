// Fades a robot from a walk into a wave, turns its head, and skins its mesh.
// Make robot.h with: ossicle embed robot.glb --to acl --mesh --lang c -o robot.h
#include <stdio.h>

#include "ossicle.h"
#include "robot.h"

static ossicle_animator robot;
static uint32_t memory[ROBOT_ANIMATOR_WORDS];
static int32_t vertices[ROBOT_VERTEX_COUNT][3];

int main(void) {
    uint32_t checksum = 0;
    ossicle_animator_open(&robot, sizeof robot, &robot_character, memory, ROBOT_ANIMATOR_WORDS);
    ossicle_animator_fade_to(&robot, ROBOT_WALK, 0, 0);
    for (int tick = 0; tick < 60; tick++) {
        if (tick == 30) ossicle_animator_fade_to(&robot, ROBOT_WAVE, 250000, OSSICLE_KEEP_PHASE);
        if (ossicle_animator_advance(&robot, 16667) < 0) return 1;
        ossicle_rotate(&ossicle_animator_pose(&robot)[ROBOT_HEAD], OSSICLE_AXIS_Y, tick * 100);
        if (ossicle_animator_skin(&robot, &robot_mesh, *vertices, ROBOT_VERTEX_COUNT) < 0) return 1;

        // A game would draw each of robot_mesh.triangles here.
        for (int vertex = 0; vertex < ROBOT_VERTEX_COUNT; vertex++)
            for (int axis = 0; axis < 3; axis++)
                checksum = checksum * 31 + (uint32_t)vertices[vertex][axis];
    }
    printf("vertices: %u\n", (unsigned)checksum);
    return 0;
}
