/* The symbols that a recording carries. docs/symbols.md describes their format. */
#ifndef SYMBOLS_SAVED_H
#define SYMBOLS_SAVED_H

#include "symbols/internal.h"

#define SAVED_MAGIC "SONDESYM"
#define SAVED_MAGIC_BYTES 8
#define SAVED_VERSION 1

#define SAVED_FLAG_LATER_WINS 1

#endif
