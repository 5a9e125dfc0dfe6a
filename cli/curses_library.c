#include "curses_library.h"

#include <dlfcn.h>

#define TEXT_OF(value) #value
#define LIBRARY_NAME(major) "libncursesw.so." TEXT_OF(major)
#define FIND_AS(member, name) missing += !(library.member = dlsym(handle, name));
#define FIND(name) FIND_AS(name, #name)

const struct curses_library *curses_library_load(void)
{
	static struct curses_library library;
	void *handle = dlopen(LIBRARY_NAME(NCURSES_VERSION_MAJOR), RTLD_NOW | RTLD_LOCAL);
	int missing = 0;

	if (!handle)
		return NULL;
	CURSES_FUNCTIONS(FIND)
	FIND(setupterm)
	FIND(del_curterm)
	FIND(cur_term)
	FIND_AS(window, "stdscr")
	FIND_AS(colours, "COLORS")
	return missing ? NULL : &library;
}
