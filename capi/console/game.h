// The part of the example that is the same on every console.
#include "ossicle.h"

extern ossicle_animator game_animator;
// The number of the clip that plays.
extern unsigned game_clip;

ossicle_status game_start(void);
ossicle_status game_advance(uint32_t micros);
void game_draw(void);
