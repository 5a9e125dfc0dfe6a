/* Files for targets whose input names paths. The linker sends the library's file_open_regular()
 * here, and it opens only what is in two folders of the current one. */
#ifndef FUZZ_SANDBOX_H
#define FUZZ_SANDBOX_H

#include <stddef.h>
#include <stdint.h>

/* Programs that the seeds refer to. It need not exist. */
#define SANDBOX_SYMFS "symfs"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

/* This process's own folder, which is removed when it exits. */
const char *sandbox_folder(void);
/* Replaces a file of that folder, and returns its path, which is borrowed until the next call. */
const char *sandbox_write(const char *name, const void *data, size_t size_bytes);

#endif
