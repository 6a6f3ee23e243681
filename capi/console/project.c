// What the PlayStation's GTE does, for the consoles that have none.
#include "console.h"

void console_project(const ossicle_psx_matrix *camera, int focus, console_point *points, int count) {
    for (console_point *point = points; point < points + count; point++) {
        int32_t seen[3];
        for (int row = 0; row < 3; row++) {
            const int16_t *m = camera->m[row];
            seen[row] = camera->t[row] + ((m[0] * point->x + m[1] * point->y + m[2] * point->z) >> 12);
        }
        int32_t scale = seen[2] > focus ? (focus << 15) / seen[2] : 0;
        point->x = (int16_t)(console_width / 2 + (seen[0] * scale >> 15));
        point->y = (int16_t)(console_height / 2 + (seen[1] * scale >> 15));
        point->z = (int16_t)seen[2];
    }
}
