/* Interning and demangling the names of functions. */
#ifndef SYMBOLS_NAMES_H
#define SYMBOLS_NAMES_H

#include "base/strpool.h"

struct names {
	struct strpool pool;
	struct table demangled; /* by interned linkage name */
	unsigned int slow_ms;	/* CPU time spent on names that took suspiciously long */
	bool no_demangle;
};

/* These return an escaped, interned string, or NULL when out of memory. */
const char *names_add(struct names *names, const char *text);
/* Takes an interned linkage name, and returns it unchanged unless it is C++ or Rust. */
const char *names_demangle(struct names *names, const char *linkage_name);

void names_free(struct names *names);

#endif
