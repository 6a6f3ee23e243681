#include "console.h"
#include "game.h"

int main(void) {
    console_open();
    ossicle_status status = game_start();
    while (status >= 0) {
        game_draw();
        status = game_advance(console_show());
    }
    return 1;
}
