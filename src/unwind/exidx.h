/* The unwinding tables of the Exception Handling ABI for the Arm Architecture. */
#ifndef UNWIND_EXIDX_H
#define UNWIND_EXIDX_H

#include "unwind/abi.h"

enum {
	ARM_SP = 13,
	ARM_LR,
	ARM_PC
};

/* Compiles the entry of .ARM.exidx for a site. Returns false if there is none that unwinds. */
bool exidx_rule(const struct site *site, struct rule *rule);

#endif
