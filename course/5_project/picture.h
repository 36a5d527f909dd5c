// A world comes in, and the rows of its picture go out, as indices into PALETTE.
#pragma once
#include "life.h"
#include <string.h>

// A letter of the drawings below stands for the colour at its place in this string.
static const char INKS[] = ".,gGyowspkdfcb";
static const unsigned PALETTE[16] = {
    0x7cbf5a, 0x77b956, 0x5a9e45, 0x9bd46f, // two lawns, and dark and light blades
    0xffdf5e,                               // a flower's heart
    0x56624f, 0xffffff, 0xd9dce6, 0xf7a8b8, // a rabbit's outline, fur, shade and pink
    0x2b2024,                               // eyes
    0x7d3514, 0xf07f26, 0xfff0d6,           // a fox's outline, fur and cheeks
    0x2f5d34};                              // the ground behind plain cells

enum { TILE = 12 };
using Drawing = char[TILE][TILE + 1];

// clang-format off
static const Drawing RABBITS[2] = {
    {"..oo....oo..",
     ".owwo..owwo.",
     ".owpo..opwo.",
     ".owpo..opwo.",
     ".owwoooowwo.",
     ".owwwwwwwwo.",
     "owwwwwwwwwwo",
     "owwkwwwwkwwo",
     "owpwwppwwpwo",
     "owwwwsswwwwo",
     ".oswwwwwwso.",
     "..oooooooo.."},
    {"..oo........",
     ".owwo...ooo.",
     ".owpo..owwwo",
     ".owpo..opoww",
     ".owwoooowwo.",
     ".owwwwwwwwo.",
     "owwwwwwwwwwo",
     "owwkwwwwkwwo",
     "owpwwppwwpwo",
     "owwwwsswwwwo",
     ".oswwwwwwso.",
     "..oooooooo.."}};
static const Drawing FOXES[2] = {
    {".d........d.",
     "dfd......dfd",
     "dcfd....dfcd",
     "dcffddddffcd",
     "dffffffffffd",
     "dffffffffffd",
     "dffkffffkffd",
     "dccffffffccd",
     "dcccffffcccd",
     ".dcccffcccd.",
     "..ddckkcdd..",
     "....dddd...."},
    {".d........d.",
     "dfd......dfd",
     "dcfd....dfcd",
     "dcffddddffcd",
     "dffffffffffd",
     "dffffffffffd",
     "dfkkffffkkfd",
     "dccffffffccd",
     "dcccffffcccd",
     ".dcccffcccd.",
     "..ddckkcdd..",
     "....dppd...."}};
static const Drawing GRASSES[4] = {
    {"............",
     "............",
     "............",
     "........G...",
     "............",
     "............",
     "............",
     "...g........",
     "............",
     "............",
     "............",
     "............"},
    {"............",
     "............",
     "...G........",
     ".g.g.G......",
     "..ggg.......",
     "............",
     "............",
     "............",
     "........g.G.",
     ".........g..",
     "............",
     "............"},
    {"............",
     "............",
     "............",
     "............",
     "............",
     "......G.....",
     "....G.g..G..",
     "....g.g.g...",
     ".....ggg....",
     "............",
     "............",
     "............"},
    {"............",
     "............",
     "............",
     ".....y......",
     "....ycy.....",
     ".....y......",
     ".....g.g....",
     ".....gg.....",
     ".....g......",
     "............",
     "............",
     "............"}};
// clang-format on

static unsigned char ink(char letter) { return (unsigned char)(strchr(INKS, letter) - INKS); }

static unsigned scatter(unsigned x, unsigned y, unsigned z) {
  unsigned mixed = x * 0x9e3779b1U + y * 0x85ebca77U + z * 0xc2b2ae3dU;
  return (mixed ^ mixed >> 15) * 0x2c1b3c6dU >> 16;
}

// The grass stays put. An animal now and then drops an ear or licks its lips.
static const Drawing &drawing(Cell cell, int x, int y, int frame) {
  if (cell.state == PREY) return RABBITS[scatter(x, y, frame) % 5 == 0];
  if (cell.state == PREDATOR) return FOXES[scatter(x, y, frame) % 5 == 0];
  unsigned choice = scatter(x, y, 0) % 16;
  return GRASSES[choice == 15 ? 3 : choice % 3];
}

struct Picture {
  int columns;
  bool has_drawings;
  int cell_pixels;
  unsigned char inks[128] = {}; // by letter

  Picture(int width, int height) : columns(width) {
    int side = width > height ? width : height;
    has_drawings = side <= 128;
    cell_pixels = side <= 32 ? 2 * TILE : has_drawings ? TILE : side <= 512 ? 1024 / side : 1;
    for (const char *letter = INKS; *letter; letter++) inks[(unsigned char)*letter] = ink(*letter);
  }

  void paint_row(unsigned char *pixels, const Cell *world, int pixel_row, int frame) const {
    int y = pixel_row / cell_pixels;
    if (has_drawings) return paint_drawings(pixels, world + y * columns, y, pixel_row, frame);
    const unsigned char by_state[3] = {ink('b'), ink('f'), ink('w')};
    for (int x = 0; x < columns; x++)
      for (int i = 0; i < cell_pixels; i++) *pixels++ = by_state[world[y * columns + x].state % 3];
  }

  void paint_drawings(unsigned char *pixels, const Cell *row, int y, int pixel_row,
                      int frame) const {
    int zoom = cell_pixels / TILE;
    for (int x = 0; x < columns; x++) {
      const char *letters = drawing(row[x], x, y, frame)[pixel_row / zoom % TILE];
      char lawn = (x + y) % 2 ? ',' : '.';
      for (int i = 0; i < TILE; i++) {
        unsigned char letter = letters[i] == '.' ? lawn : letters[i];
        for (int z = 0; z < zoom; z++) *pixels++ = inks[letter];
      }
    }
  }
};
