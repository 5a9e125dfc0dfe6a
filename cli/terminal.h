/* The screen on standard input and output. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <sonde/browser.h>

/* Returns NULL if a screen can be opened, or else why not. Call it before the others. */
const char *terminal_problem(void);
bool terminal_is_ascii(void);

/* Returns false if that failed after all. */
bool terminal_open(void);
/* Leaves the terminal as it was found. */
void terminal_close(void);
/* The same, for a while: the next drawing takes it back. */
void terminal_leave(void);

/* Makes the next drawing start from scratch, at the terminal's present size. */
void terminal_reset(void);
void terminal_draw(struct sonde_browser *browser);
/* Returns false if no key is waiting. */
bool terminal_read_key(uint32_t *key);

#endif
