// Frames come in, and simulation.gif goes out, by way of giflib.
#pragma once
#include "files.h"
#include "picture.h"

#ifdef WITHOUT_LIBRARIES

struct Animation {
  Animation(int, int, int) {
    quit(FAILED, "this was built without giflib, so it cannot write an animation. Install giflib "
                 "(libgif-dev on Debian and Ubuntu) and build again, or give --no-gif");
  }
  void add(const Cell *) {}
  void finish() {}
};

#else
#include <gif_lib.h>

class Animation {
public:
  Animation(int width, int height, int steps)
      : picture(width, height), pixel_columns(width * picture.cell_pixels),
        pixel_rows(height * picture.cell_pixels), last_frame(steps) {
    if (pixel_columns > LONGEST_GIF_SIDE || pixel_rows > LONGEST_GIF_SIDE)
      quit(WRONG_USAGE, "a GIF is at most %d pixels across; give --no-gif", LONGEST_GIF_SIDE);
    file = begin_file(NAME);
    int error = 0;
    gif = EGifOpen(file, write_bytes, &error);
    if (!gif) quit(FAILED, "cannot write %s: %s", NAME, GifErrorString(error));
    EGifSetGifVersion(gif, true);
    write_palette();
    write_loop();
  }

  void add(const Cell *world) {
    GraphicsControlBlock control = {DISPOSE_DO_NOT, false, frames == last_frame ? 150 : 25,
                                    NO_TRANSPARENT_COLOR}; // the delay is in 1/100 s
    GifByteType bytes[4];
    int length = (int)EGifGCBToExtension(&control, bytes);
    check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, length, bytes));
    check(EGifPutImageDesc(gif, 0, 0, pixel_columns, pixel_rows, false, nullptr));
    for (int row = 0; row < pixel_rows; row++) {
      picture.paint_row(pixels, world, row, frames);
      check(EGifPutLine(gif, pixels, pixel_columns));
    }
    frames++;
  }

  void finish() {
    int error = 0;
    if (EGifCloseFile(gif, &error) != GIF_OK)
      quit(FAILED, "cannot write %s: %s", NAME, GifErrorString(error));
    finish_file(file, NAME);
  }

private:
  static constexpr const char *NAME = "simulation.gif";
  static constexpr int LONGEST_GIF_SIDE = 65535;

  Picture picture;
  int pixel_columns, pixel_rows, last_frame, frames = 0;
  FILE *file;
  GifFileType *gif;
  GifPixelType pixels[LONGEST_GIF_SIDE];

  static int write_bytes(GifFileType *to, const GifByteType *bytes, int count) {
    return (int)fwrite(bytes, 1, count, (FILE *)to->UserData);
  }

  void check(int status) const {
    if (status == GIF_OK) return;
    quit(FAILED, "cannot write %s: %s", NAME,
         ferror(file) ? strerror(errno) : GifErrorString(gif->Error));
  }

  void write_palette() {
    GifColorType colours[16];
    for (int i = 0; i < 16; i++)
      colours[i] = {GifByteType(PALETTE[i] >> 16), GifByteType(PALETTE[i] >> 8),
                    GifByteType(PALETTE[i])};
    ColorMapObject map = {16, 4, false, colours};
    check(EGifPutScreenDesc(gif, pixel_columns, pixel_rows, 8, 0, &map));
  }

  // Viewers start again at the end if they find this block, with 0 repeats for "forever".
  void write_loop() {
    const GifByteType forever[3] = {1, 0, 0};
    check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif, 3, forever));
    check(EGifPutExtensionTrailer(gif));
  }
};
#endif
