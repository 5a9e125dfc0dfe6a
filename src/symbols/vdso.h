/* The vdso has no file, so it is copied from memory. These leave the binary closed if they fail. */
#ifndef SYMBOLS_VDSO_H
#define SYMBOLS_VDSO_H

#include "symbols/binary.h"

bool vdso_copy_own(struct binary *binary);
/* For a 32-bit task under a 64-bit sonde, whose own vdso is another. */
bool vdso_copy_narrow(struct binary *binary, pid_t pid, uint64_t start, uint64_t size_bytes);

#endif
