/* From a sample's registers and copy of the stack to its user call chain, for any architecture. */
#ifndef UNWIND_UNWIND_H
#define UNWIND_UNWIND_H

#include "symbols/machine.h"
#include "wire/callchain.h"

struct unwinder;

#define UNWIND_FRAMES_MAX 4096

/* `arch` is the recorded kernel's; 32-bit tasks are told by their samples. The unwinder keeps the
 * rules of the images that it meets, so it serves one machine. Returns 0 or -ENOMEM. */
int unwinder_new(enum arch arch, bool swap, struct unwinder **unwinder);
void unwinder_free(struct unwinder *unwinder);

/* Returns the sample_regs_user that unwinding needs, or 0 for an unknown architecture. */
uint64_t unwind_register_mask(enum arch arch);
/* Returns those that complete a chain of frame pointers: the link register, or none. */
uint64_t unwind_leaf_register_mask(enum arch arch);

/* For a thread of which only the stack pointer and the address are known. The first gives all the
 * registers of unwind_register_mask(), so that they can be stored; the second then takes away those
 * that were made up. Both keep the values in the array that they are given. */
void unwind_make_registers(enum arch arch, uint64_t sp, uint64_t pc, uint64_t values[64],
			   struct sonde_registers *registers);
void unwind_keep_place(enum arch arch, struct sonde_registers *registers, uint64_t values[2]);

/* Replaces the sample's call chain by its kernel frames followed by the unwound user frames, as
 * wire/callchain.h describes. User frames that the kernel found by frame pointers are used only to
 * go on past the end of the copy. A sample without user registers is left as it is; one without
 * a copy of the stack keeps its chain, completed from the link register where there is one.
 * The new chain is borrowed until the next call. Returns 0 or -ENOMEM. */
int unwind_sample(struct unwinder *unwinder, struct space *space, struct sonde_sample *sample);

#endif
