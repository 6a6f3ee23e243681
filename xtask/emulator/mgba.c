// Runs a Game Boy Advance ROM with A held down, and writes each frame's RGBX bytes to stdout.
#include <mgba/flags.h>

#include <mgba/core/core.h>
#include <mgba/core/log.h>

enum { WIDTH = 240, HEIGHT = 160, KEY_A = 1, MOST_FRAMES = 3600 };

static void ignore(struct mLogger *logger, int category, enum mLogLevel level, const char *format,
                   va_list values) {}

int main(int count, char **arguments) {
    static color_t pixels[WIDTH * HEIGHT];
    static struct mLogger logger = {.log = ignore};
    mLogSetDefaultLogger(&logger);
    struct mCore *core = mCoreCreate(mPLATFORM_GBA);
    core->init(core);
    mCoreInitConfig(core, NULL);
    core->setVideoBuffer(core, pixels, WIDTH);
    if (count != 2 || !mCoreLoadFile(core, arguments[1])) return 1;
    core->reset(core);
    core->setKeys(core, KEY_A);
    for (int frame = 0; frame < MOST_FRAMES; frame++) {
        core->runFrame(core);
        fwrite(pixels, sizeof pixels, 1, stdout);
    }
    return 0;
}
