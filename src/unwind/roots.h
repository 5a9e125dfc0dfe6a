/* The first frames of threads that their rules do not mark as such. */
#ifndef UNWIND_ROOTS_H
#define UNWIND_ROOTS_H

#include "unwind/cfi.h"

enum root {
	ROOT_NO = 1,
	ROOT_YES,
	ROOT_IF_FP_ZERO, /* in a runtime whose every function keeps a frame pointer */
};

/* Judges a site where unwinding could not go on. This may load the image's symbols. */
enum root root_judge(struct cfi *cfi, const struct abi *abi, const struct site *site);

#endif
